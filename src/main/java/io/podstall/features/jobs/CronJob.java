package io.podstall.features.jobs;

import io.podstall.model.objects.Job;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * @param keepsFailuresFor how long a Job that has failed stays unless somebody deletes it; null if until the next fails
 * @param noticesSuccess its Jobs stay for long enough that the controller records their success
 * @param running it has a Job that has not ended
 */
record CronJob(
        Subject subject,
        Instant createdAt,
        String schedule,
        String zone,
        boolean suspended,
        @Nullable Duration keepsFailuresFor,
        boolean noticesSuccess,
        boolean running,
        Instant scheduledAt,
        Instant succeededAt)
        implements Resource {
    @Override
    public ResourceKind kind() {
        return ResourceKind.CRON_JOB;
    }

    @Override
    public Instant latestTime() {
        return Times.latest(scheduledAt, succeededAt);
    }

    /** Whether nobody need have asked for the deletion of a Job that failed then. */
    boolean hasDiscarded(Instant failedAt, Instant now) {
        return keepsFailuresFor != null
                && !now.isBefore(failedAt.plus(keepsFailuresFor).minus(CronSchedule.PUNCTUAL));
    }

    /** Whether its schedule has another run between its last success and the run that began then. By default it keeps only one failed Job. */
    boolean ranInVainBefore(Instant began, Instant lastSuccess) {
        // A run that begins late was held up, as by a suspension, and so were those before it.
        if (began.isAfter(scheduledAt.plus(CronSchedule.PUNCTUAL))) {
            return false;
        }
        Instant since = Times.latest(createdAt, succeededAt, lastSuccess);
        return CronSchedule.of(schedule, zone, scheduledAt)
                .filter(times -> times.runsBetween(since, began, 2) == 2)
                .isPresent();
    }

    /** Its last run, if only its own status is left to show that this failed. */
    Optional<Job> discardedFailure() {
        if (keepsFailuresFor == null
                || !noticesSuccess
                || running
                || !succeededAt.isBefore(scheduledAt)
                || !ranInVainBefore(scheduledAt, succeededAt)) {
            return Optional.empty();
        }
        String name = subject.name() + "-" + scheduledAt.getEpochSecond() / 60;
        return Optional.of(new Job(
                new Subject(ResourceKind.JOB.kind(), subject.namespace(), name, ""),
                scheduledAt,
                subject,
                false,
                false,
                new Job.Failure("", "it has since been deleted", scheduledAt),
                Map.of()));
    }
}
