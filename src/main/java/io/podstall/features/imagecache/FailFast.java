package io.podstall.features.imagecache;

import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Whether to end a running operation early by failing its pods, at the price of what waiting might have brought.
 *
 * @param heldUp it cannot end soon, however its jobs do
 * @param givesWay it is podstall's own, and has made the controller drop an edit or skip its periodic refresh; or its jobs
 *     hold up the queue of every cache
 * @param holdsUpOthers the controller would delete its many Jobs as it ends, and do nothing for other caches meanwhile
 * @param large it would take the controller long to repeat
 * @param old it could no longer end within {@link #MAX_DELAY} of its start
 * @param recheckAt when time alone may change this
 */
record FailFast(
        boolean heldUp, boolean givesWay, boolean holdsUpOthers, boolean large, boolean old, Instant recheckAt) {
    static final FailFast NO_OPERATION = new FailFast(false, false, false, false, false, Times.NEVER);

    /**
     * A retry's pods start the kubelet's backoff anew, which puts its pulls off by as long as the operation has run. This
     * leaves room for a pod to start, for the 20 s that a refusal must last, and for a few Jobs to be deleted.
     * With the wait before the retry, no pull is then put off by more than 30 s.
     */
    private static final Duration MAX_DELAY = Duration.ofSeconds(27);

    static FailFast of(CacheView view, JobHistory jobs, CacheSettings settings, Instant now) {
        ImageCache.Operation operation = view.cache().operation();
        if (!operation.isProcessing()) {
            return NO_OPERATION;
        }
        Requests requests = view.memory().requests();
        ControllerView controller = view.memory().controller();
        Instant dequeuedAt = controller.queuedUntil().minus(Backlog.BURST);
        Instant skipsRefreshAt = requests.latest().own() && !operation.isPurge()
                ? controller.refreshAfter(operation, settings)
                : Times.NEVER;
        boolean givesWay = requests.hasDisplacedEdit() || !now.isBefore(skipsRefreshAt) || controller.isHeldBySurge();
        long jobsToDelete = Math.max(jobs.all().size(), view.spread().coverage().missing());
        boolean othersMayWait = controller.others().run() || (controller.caches() > 1 && now.isBefore(dequeuedAt));
        Instant oldAt = operation
                .startedAt()
                .plus(MAX_DELAY)
                .minus(Backlog.cost(0, jobs.all().size()));
        return new FailFast(
                now.isBefore(dequeuedAt) || (!givesWay && controller.isTooBusyFor(Duration.ZERO, now)),
                givesWay,
                !givesWay && othersMayWait && Backlog.isLarge(Backlog.timeFor(jobsToDelete)),
                Backlog.isLarge(Backlog.cost(view.spread().pairs(), jobs.toRepeat())),
                !now.isBefore(oldAt),
                Stream.of(dequeuedAt, skipsRefreshAt, oldAt)
                        .filter(now::isBefore)
                        .reduce(Times.NEVER, Times::earliest));
    }

    /** Why a job whose failure may pass should be given its whole deadline, if it should. */
    Optional<String> reasonToWait(CachePod pod, JobHistory jobs) {
        if (!givesWay && !pod.node().isLost() && jobs.failedLastTime(pod.job())) {
            return Optional.of("the last operation has named this failure, so this one gets its whole deadline");
        }
        return reasonToWait(jobs);
    }

    /** The same for all of its jobs. */
    Optional<String> reasonToWait(JobHistory jobs) {
        if (heldUp || (givesWay ? jobs.anySound() : jobs.anyHopeful())) {
            return Optional.of("the operation waits for other jobs anyway");
        }
        if (givesWay) {
            return Optional.empty();
        }
        if (large) {
            return Optional.of("an operation this large would take too long to repeat");
        }
        // Once one pod is failed the rest must follow, or that one would lose its tries until the deadline.
        return old && jobs.anyRefused() && !jobs.anyFailed()
                ? Optional.of("a retry would put the kubelet's next pull off for too long")
                : Optional.empty();
    }
}
