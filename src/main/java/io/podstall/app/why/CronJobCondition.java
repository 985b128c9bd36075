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

/** What a CronJob's status shows beside its schedule. */
record CronJobCondition(Tree cronJob, Instant now) {
    /** Where the schedule is not understood, one that has been silent for longer may be overdue. */
    private static final Duration RECENT_RUN = Duration.ofHours(25);

    private static final int MAX_COUNTED = 100;

    /** The advice is for a run that failed. */
    Condition judge(String readLog) {
        Instant scheduled = cronJob.time("status", "lastScheduleTime");
        if (cronJob.isTrue("spec", "suspend")) {
            return condition(Health.UNDECIDED, "is suspended", "");
        }
        Optional<CronSchedule> schedule =
                CronSchedule.of(cronJob.text("spec", "schedule"), cronJob.text("spec", "timeZone"), scheduled);
        long missed = runsDueSince(schedule, scheduled);
        if (!Times.isKnown(scheduled)) {
            return missed > 0
                    ? missing("has never run, and has", missed)
                    : condition(Health.UNDECIDED, "has not run yet", "");
        }

        List<Tree> active = cronJob.list("status", "active");
        if (!active.isEmpty()) {
            return switch (cronJob.text("spec", "concurrencyPolicy")) {
                case "Forbid" -> missed > 0 ? skipping(active.get(0).text("name"), scheduled, missed) : running();
                case "Replace" -> replacing(runsDueSince(schedule, cronJob.time("status", "lastSuccessfulTime")) - 1);
                default -> running();
            };
        }

        if (cronJob.time("status", "lastSuccessfulTime").isBefore(scheduled)) {
            return condition(Health.IN_TROUBLE, "did not succeed in its last run", readLog);
        }
        String succeeded = "succeeded in its last run, " + ago(scheduled);
        if (missed > 0) {
            return missing(succeeded + ", but has since", missed);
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

    /** With a starting deadline, it may have been suspended until a moment ago. Without one, it would have caught up at once. */
    private Condition missing(String lead, long missed) {
        return condition(
                missed > 1 && !cronJob.has("spec", "startingDeadlineSeconds") ? Health.IN_TROUBLE : Health.UNDECIDED,
                lead + " missed " + runs(missed),
                "Read its Events, and check startingDeadlineSeconds and kube-controller-manager.");
    }

    private Condition replacing(long inVain) {
        return inVain > 1
                ? condition(
                        Health.IN_TROUBLE,
                        "is running a Job, after " + runs(inVain) + " that did not succeed",
                        "Its concurrencyPolicy is Replace, so a run that has not ended is deleted when the next is due. Find what its Jobs wait for.")
                : running();
    }

    private Condition running() {
        return condition(Health.UNDECIDED, "is running a Job", "");
    }

    /** Since its creation, if that is later. */
    private long runsDueSince(Optional<CronSchedule> schedule, Instant time) {
        Instant since = Times.latest(time, cronJob.time("metadata", "creationTimestamp"));
        return Times.isKnown(since)
                ? schedule.map(times -> times.runsDueSince(since, now, MAX_COUNTED))
                        .orElse(0L)
                : 0;
    }

    private static String runs(long count) {
        return (count >= MAX_COUNTED - 1 ? "at least " : "") + Text.count(count, "run");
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
