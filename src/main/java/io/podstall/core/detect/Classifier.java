package io.podstall.core.detect;

import java.util.Optional;

/** Names the cause behind a failure. */
public interface Classifier {
    Match classify(StartStage stage, String reason, String message);

    Optional<StartCause> named(String cause);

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
    record Match(StartCause cause, boolean generic, int position) {
        public static final Match NONE = new Match(StartCause.UNKNOWN, false, Integer.MAX_VALUE);

        public boolean isKnown() {
            return cause.isKnown();
        }
    }
}
