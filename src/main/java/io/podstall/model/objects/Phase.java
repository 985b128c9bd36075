package io.podstall.model.objects;

public enum Phase {
    PENDING("Pending"),
    RUNNING("Running"),
    SUCCEEDED("Succeeded"),
    FAILED("Failed"),
    UNKNOWN("Unknown"),
    /** The object has no phase, or one that this version does not know. */
    UNREPORTED("");

    private final String label;

    Phase(String label) {
        this.label = label;
    }

    public static Phase of(String label) {
        for (Phase phase : values()) {
            if (phase.label.equals(label)) {
                return phase;
            }
        }
        return UNREPORTED;
    }

    public boolean isTerminal() {
        return this == SUCCEEDED || this == FAILED;
    }

    @Override
    public String toString() {
        return label;
    }
}
