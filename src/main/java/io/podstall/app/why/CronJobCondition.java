package io.podstall.app.why;

import io.podstall.app.why.ObjectDetails.Condition;
import io.podstall.app.why.ObjectDetails.Health;
import io.podstall.codec.Tree;
import io.podstall.features.jobs.CronSchedule;
import io.podstall.model.findings.Evidence;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a CronJob's status shows beside its schedule. */
record CronJobCondition(Tree cronJob, Instant now) {
    /** Where the schedule is not understood, one that has been silent for longer may be overdue. */
    private static final Duration RECENT_RUN = Duration.ofHours(25);

    /** The controller starts a run within this long of its minute. */
    private static final Duration PUNCTUAL = Duration.ofMinutes(1);

    private static final int MAX_COUNTED = 100;

    /** The advice is for a run that failed. */
    Condition judge(String readLog) {
        Instant scheduled = cronJob.time("status", "lastScheduleTime");
        if (cronJob.isTrue("spec", "suspend")) {
            return condition(Health.UNDECIDED, "is suspended", "");
        }
        if (!Times.isKnown(scheduled)) {
            return condition(Health.UNDECIDED, "has not run yet", "");
        }
        Optional<CronSchedule> schedule =
                CronSchedule.of(cronJob.text("spec", "schedule"), cronJob.text("spec", "timeZone"), scheduled);
        long missed = schedule.map(times -> runsDueSince(times, scheduled)).orElse(0L);
        List<Tree> active = cronJob.list("status", "active");
        if (!active.isEmpty()) {
            return missed > 0 && cronJob.text("spec", "concurrencyPolicy").equals("Forbid")
                    ? skipping(active.get(0).text("name"), scheduled, missed)
                    : condition(Health.UNDECIDED, "is running a Job", "");
        }
        if (cronJob.time("status", "lastSuccessfulTime").isBefore(scheduled)) {
            return condition(Health.IN_TROUBLE, "did not succeed in its last run", readLog);
        }
        String succeeded = "succeeded in its last run, " + ago(scheduled);
        if (missed > 0) {
            // It may have been suspended, or kept waiting by that run, until a moment ago.
            return condition(
                    Health.UNDECIDED,
                    succeeded + ", but has since missed " + runs(missed),
                    "Read its Events, and check startingDeadlineSeconds and kube-controller-manager.");
        }
        return condition(
                schedule.isPresent() || scheduled.plus(RECENT_RUN).isAfter(now) ? Health.WELL : Health.UNDECIDED,
                succeeded,
                "");
    }

    /** A run that overlaps the next one may only be slow. */
    private Condition skipping(String job, Instant scheduled, long missed) {
        return condition(
                missed > 1 ? Health.IN_TROUBLE : Health.UNDECIDED,
                "is skipping its schedule: Job " + job + " began " + ago(scheduled)
                        + " and has not ended, so it has missed " + runs(missed),
                "Its concurrencyPolicy is Forbid. Find what that Job waits for, or delete it. Set activeDeadlineSeconds, so that a run which hangs is ended.");
    }

    private long runsDueSince(CronSchedule schedule, Instant last) {
        return Stream.iterate(schedule.nextAfter(last), due -> due.isBefore(now.minus(PUNCTUAL)), schedule::nextAfter)
                .limit(MAX_COUNTED)
                .count();
    }

    private static String runs(long count) {
        return (count == MAX_COUNTED ? "at least " : "") + Text.count(count, "run");
    }

    private Condition condition(Health health, String state, String advice) {
        Instant scheduled = cronJob.time("status", "lastScheduleTime");
        Instant succeeded = cronJob.time("status", "lastSuccessfulTime");
        List<Evidence> evidence = List.of(
                Evidence.seen(
                        Times.isKnown(scheduled)
                                ? "it last began a Job " + ago(scheduled)
                                : "it has never begun a Job"),
                Evidence.seen(
                        Times.isKnown(succeeded)
                                ? "a Job of it last succeeded " + ago(succeeded)
                                : "no Job of it has succeeded"));
        return new Condition(health, state, evidence, advice);
    }

    private String ago(Instant time) {
        return Times.format(Duration.between(time, now)) + " ago";
    }
}
