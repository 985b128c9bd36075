package io.podstall.features.jobs;

import io.podstall.model.objects.Job;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.Optional;

/** @param discardsFailures a Job that has failed is deleted without anybody asking, by a time to live or a history limit of 0 */
record CronJob(
        Subject subject,
        Instant createdAt,
        String schedule,
        String zone,
        boolean suspended,
        boolean discardsFailures,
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

    /** Whether its schedule has another run between its last success and this one. By default it keeps only one failed Job. */
    boolean ranInVainBefore(Job run) {
        Optional<CronSchedule> times = CronSchedule.of(schedule, zone, scheduledAt);
        if (times.isEmpty()) {
            return false;
        }
        Instant first = times.get().nextAfter(Times.latest(createdAt, succeededAt));
        return first.isBefore(run.createdAt()) && !times.get().nextAfter(first).isAfter(run.createdAt());
    }
}
