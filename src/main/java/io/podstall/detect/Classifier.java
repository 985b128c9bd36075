package io.podstall.detect;

import java.util.Optional;

/** Names the cause behind a failure. */
public interface Classifier {
    Match classify(Stage stage, String reason, String message);

    Optional<Cause> named(String cause);

    /** Whether the cause is one for which a pull can fail. */
    default boolean failsPulls(String cause) {
        return false;
    }

    /**
     * A cause, with the weight of the entry that gave it.
     *
     * @param generic the entry names the step that failed rather than the root of the failure
     * @param position the entry's place in the catalogue
     */
    record Match(Cause cause, boolean generic, int position) {
        public static final Match NONE = new Match(Cause.UNKNOWN, false, Integer.MAX_VALUE);

        public boolean isKnown() {
            return !cause.name().equals(Cause.UNKNOWN.name());
        }
    }
}
