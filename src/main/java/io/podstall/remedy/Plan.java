package io.podstall.remedy;

import io.podstall.model.Reason;
import io.podstall.model.Repair;
import io.podstall.model.Times;
import io.podstall.model.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a remedy or a guard concludes. */
public sealed interface Plan {
    static Optional<Plan> decline(Reason reason, String detail) {
        return Optional.of(new Decline(reason, detail));
    }

    record Decline(Reason reason, String detail) implements Plan {
        public static Decline until(Instant time, String why) {
            return new Decline(Reason.TOO_EARLY, "not before " + Times.format(time) + ", " + why);
        }

        public Verdict verdict(Repair repair) {
            return Verdict.because(repair, reason, detail);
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
