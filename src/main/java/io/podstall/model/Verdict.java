package io.podstall.model;

import org.jspecify.annotations.Nullable;

/**
 * What became, or would become, of a repair.
 *
 * @param reason null unless it was refused, is waiting or failed
 * @param detail what was done, or what stands in the way
 */
public record Verdict(
        Repair repair, Outcome outcome, @Nullable Reason reason, String detail) {

    public enum Outcome {
        DONE,
        DRY_RUN,
        REFUSED,
        FAILED,
        /** Nothing but time stands in its way. */
        WAITING,
        /** From a one-shot scan: the service would go on to the fresh read and the budget. */
        ELIGIBLE;

        private final String label = Text.camelCase(this);

        @Override
        public String toString() {
            return label;
        }
    }

    public static Verdict of(Repair repair, Outcome outcome, String detail) {
        return new Verdict(repair, outcome, null, detail);
    }

    public static Verdict because(Repair repair, Reason reason, String detail) {
        return new Verdict(repair, reason.outcome(), reason, detail);
    }

    /** As in "forceDeletePod Refused (Paused): …". */
    public String summary() {
        return repair + " " + outcome + (reason == null ? "" : " (" + reason + ")") + ": " + detail;
    }
}
