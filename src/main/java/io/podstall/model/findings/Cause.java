package io.podstall.model.findings;

/** Why a finding is there. Most kinds list their causes in an enum. */
public interface Cause {
    /** The label of the cause that podstall cannot name. Every kind may have one. */
    String UNKNOWN_LABEL = "Unknown";

    enum Severity {
        WARNING,
        INFO
    }

    /** Its name in metrics, JSON and the configuration. */
    default String label() {
        return toString();
    }

    default boolean isKnown() {
        return !label().equals(UNKNOWN_LABEL);
    }

    /** What the reader should do. */
    String advice();

    /** The severity of its alert. */
    default Severity severity() {
        return Severity.WARNING;
    }

    /** A cause that stands alone, outside any enum. */
    record Named(String label, String advice) implements Cause {}
}
