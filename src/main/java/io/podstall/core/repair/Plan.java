package io.podstall.core.repair;

import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RepairType;
import io.podstall.model.findings.Verdict;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a repair or a guard concludes. */
public sealed interface Plan {
    static Optional<Plan> decline(RefusalReason reason, String detail) {
        return Optional.of(new Decline(reason, detail));
    }

    /**
     * Holds a repair back until its fault has lasted for long enough.
     *
     * @param state completes "not before 10:00, when … for 5m"
     */
    static Optional<Plan> waitFor(Duration wait, Instant since, Instant now, String state) {
        Instant due = since.plus(wait);
        return now.isBefore(due)
                ? Optional.of(Decline.until(due, "when " + state + " for " + Times.format(wait)))
                : Optional.empty();
    }

    record Decline(RefusalReason reason, String detail) implements Plan {
        public static Decline until(Instant time, String why) {
            return new Decline(RefusalReason.TOO_EARLY, "not before " + Times.format(time) + ", " + why);
        }

        public Verdict verdict(RepairType repairType) {
            return Verdict.because(repairType, reason, detail);
        }
    }

    /**
     * A repair that may go on to the next step.
     *
     * @param description completes "podstall would …"
     * @param occasion plans with equal occasions are the same repair
     * @param pace how often it may be made, across restarts
     */
    record Act(
            String description,
            String occasion,
            List<Write> writes,
            boolean heedsBreaker,
            @Nullable Pace pace) implements Plan {}
}
