package io.podstall.model.findings;

import io.podstall.model.util.Text;
import org.jspecify.annotations.Nullable;

/**
 * What became, or would become, of a repair.
 *
 * @param reason null unless it was refused, is waiting or failed
 * @param detail what was done, or what stands in the way
 */
public record Verdict(
        RepairType repairType, Outcome outcome, @Nullable RefusalReason reason, String detail) {

    public enum Outcome {
        DONE,
        DRY_RUN,
        REFUSED,
        FAILED,
        /** What an earlier repair had left on the cluster was taken back. */
        UNDONE,
        /** Nothing but time stands in its way. */
        WAITING,
        /** From a one-shot scan: the service would go on to the fresh read and the budget. */
        ELIGIBLE;

        private final String label = Text.camelCase(this);

        public boolean wasMade() {
            return this == DONE || this == UNDONE;
        }

        @Override
        public String toString() {
            return label;
        }
    }

    public static Verdict of(RepairType repairType, Outcome outcome, String detail) {
        return new Verdict(repairType, outcome, null, detail);
    }

    public static Verdict because(RepairType repairType, RefusalReason reason, String detail) {
        return new Verdict(repairType, reason.outcome(), reason, detail);
    }

    /** As in "forceDeletePod Refused (Paused): …". */
    public String summary() {
        return repairType + " " + outcome + (reason == null ? "" : " (" + reason + ")") + ": " + detail;
    }
}
