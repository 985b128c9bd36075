package io.podstall.model.objects;

/** The status of a condition. */
public enum Truth {
    TRUE,
    FALSE,
    UNKNOWN,
    /** The object does not have the condition. */
    UNREPORTED;

    public static Truth of(String status) {
        return switch (status) {
            case "True", "true" -> TRUE;
            case "False", "false" -> FALSE;
            case "Unknown" -> UNKNOWN;
            default -> UNREPORTED;
        };
    }
}
