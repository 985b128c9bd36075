package io.podstall.features.imagecache;

import io.podstall.core.repair.Plan;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** When the controller can be given another operation for a cache. Its status alone does not say. */
record RetryTiming(CacheView view, CacheSettings settings) {
    /** After a node's return, which includes the wait for further nodes. */
    private static final Duration REFRESHES_BEGIN_WITHIN = Duration.ofSeconds(15);

    /** A controller that is seldom idle would otherwise never get to it. */
    private static final Duration PURGE_WAITS_AT_MOST = Duration.ofHours(1);

    /** Two operations of one cache count each other's jobs, and the result of either can replace the other's. */
    Optional<Plan> objectionToOverlap(Instant now) {
        ImageCache.Operation operation = view.cache().operation();
        CacheView.Memory memory = view.memory();
        if (!operation.isOver()) {
            return Plan.decline(
                    RefusalReason.OPERATION_IN_PROGRESS,
                    "a second operation would hide the failures of the one that runs");
        }
        Instant settled = Times.latest(
                        memory.changedAt(),
                        memory.workedAt(),
                        memory.requests().pending().triggeredAt().plus(Requests.PICK_UP))
                .plus(Requests.SETTLE);
        if (now.isBefore(settled)) {
            return Optional.of(Plan.Decline.until(settled, "when the controller has settled"));
        }
        return now.isBefore(unseenUntil())
                ? Plan.decline(
                        RefusalReason.OPERATION_IN_PROGRESS, "an operation may still run that its status does not show")
                : Optional.empty();
    }

    private Instant unseenUntil() {
        ImageCache.Operation operation = view.cache().operation();
        ControllerView controller = view.memory().controller();
        // The controller deletes an operation's Jobs before it writes the result, unless it is set to keep them.
        Instant newestJob = view.pods().stream()
                .filter(pod -> pod.deletion() == null && pod.createdAt().isAfter(operation.endedAt()))
                .map(Pod::createdAt)
                .reduce(Times.UNKNOWN, Times::latest);
        Instant jobsEnd = newestJob
                .plus(settings.pullDeadline())
                .plus(Backlog.timeFor(2L * view.pods().size()))
                .plus(Requests.PICK_UP);
        if (!view.memory().requests().latest().overlapped() || operation.isAborted()) {
            return jobsEnd;
        }
        // The later of the two may wait in the queue yet, with no job to show for it.
        Instant queued = Times.latest(operation.endedAt(), controller.others().queuedUntil())
                .plus(Backlog.timeInQueue(view.spread().pairs()));
        return Times.latest(jobsEnd, Times.latest(queued, controller.workedAt()).plus(ControllerHistory.SAME_REFRESH));
    }

    /** The periodic refresh looks at the status only before it queues a cache, so the two could both begin. */
    Optional<Plan> objectionToRefreshWithin(Duration span, Instant now) {
        return waitForRefreshWithin(span, now, "as the periodic refresh is about to do the same");
    }

    private Optional<Plan> waitForRefreshWithin(Duration span, Instant now, String why) {
        Instant refresh = view.memory().controller().refreshFrom(now.minus(ControllerHistory.SAME_REFRESH), settings);
        return refresh.isBefore(now.plus(span).plus(ControllerHistory.SAME_REFRESH))
                ? Optional.of(Plan.Decline.until(refresh.plus(ControllerHistory.SAME_REFRESH), why))
                : Optional.empty();
    }

    /**
     * A retry waits while other caches have much work left, or have any and the retry would be large itself. It is also left
     * to a periodic refresh that would come while it runs.
     *
     * @param mayGiveWay podstall can end its operation early, by failing the pods
     */
    Optional<Plan> objectionToLoad(boolean purges, boolean mayGiveWay, Instant now) {
        ControllerView controller = view.memory().controller();
        Spread spread = view.spread();
        long jobs = purges
                ? spread.pairs()
                : Math.max(view.faults().size(), spread.coverage().missing())
                        + view.memory().alwaysPulled();
        Duration cost = Backlog.cost(spread.pairs(), jobs);
        if (now.isBefore(controller.reservedUntil())) {
            return Optional.of(Plan.Decline.until(controller.reservedUntil(), "as a dropped edit goes first"));
        }
        if (controller.isTooBusyFor(cost, now)) {
            return Plan.decline(
                    RefusalReason.CONTROLLER_BUSY, "the controller is at work on other caches, which share its queue");
        }
        // The periodic refresh skips a cache that is Processing, as one that fails again is until its deadline.
        boolean endsInTime =
                view.faults().stream().allMatch(CacheView.Fault::moot) || (mayGiveWay && !Backlog.isLarge(cost));
        return purges
                ? objectionToHoldingUpPulls(cost, now)
                : objectionToRefreshWithin(endsInTime ? cost : cost.plus(settings.pullDeadline()), now);
    }

    /** Pods wait for pulls and not for deletions, so a purge lets the other caches' refreshes go first. */
    private Optional<Plan> objectionToHoldingUpPulls(Duration cost, Instant now) {
        ControllerView controller = view.memory().controller();
        if (controller.caches() == 1) {
            return Optional.empty();
        }
        Instant nodesServed = view.faults().stream()
                .flatMap(fault -> Stream.ofNullable(fault.node()))
                .map(Node::readyChangedAt)
                .reduce(Times.UNKNOWN, Times::latest)
                .plus(REFRESHES_BEGIN_WITHIN);
        if (now.isBefore(nodesServed)) {
            return Optional.of(Plan.Decline.until(nodesServed, "as a node that is back gets its images first"));
        }
        Instant givesWayUntil = Times.orElse(
                        view.memory().purgeStartedAt(), view.memory().firstSeenAt())
                .plus(PURGE_WAITS_AT_MOST);
        if (!Backlog.isLarge(cost) || now.isAfter(givesWayUntil)) {
            return Optional.empty();
        }
        // One that is longer than the period runs into a refresh whenever it begins.
        Duration span =
                Collections.min(List.of(cost, settings.refreshFrequency().dividedBy(2)));
        return waitForRefreshWithin(span, now, "as it would hold up the periodic refresh");
    }
}
