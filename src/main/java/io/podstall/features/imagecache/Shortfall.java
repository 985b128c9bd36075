package io.podstall.features.imagecache;

import io.podstall.core.repair.Pace;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Truth;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** What a cache's last operation left undone that the controller, left alone, would have done. */
enum Shortfall {
    EDIT_DROPPED("the controller dropped an edit of its spec"),
    FAILED_EARLY("jobs that were failed early may succeed by now"),
    OVERLAPPED("its last result mixes two operations"),
    REFRESH_SKIPPED("the periodic refresh skipped it");

    final String why;

    Shortfall(String why) {
        this.why = why;
    }

    static Optional<Shortfall> of(CacheView view, CacheSettings controller) {
        ImageCache.Operation operation = view.cache().operation();
        Requests requests = view.memory().requests();
        if (requests.owed().editDropped()) {
            return Optional.of(EDIT_DROPPED);
        }
        if (!operation.isOver()) {
            return Optional.empty();
        }
        boolean extraRefresh = requests.latest().annotated() && !view.lastWasPurge();
        Instant refreshAt = view.memory().controller().refreshAfter(operation, controller);
        // One that gave way to the refresh was also failed early, but only this kind has its retries counted.
        if (extraRefresh && operation.hasFailed() && !refreshAt.isAfter(operation.endedAt())) {
            return Optional.of(REFRESH_SKIPPED);
        }
        if (view.faults().stream().anyMatch(Shortfall::mayHavePassed)) {
            return Optional.of(FAILED_EARLY);
        }
        return extraRefresh && requests.latest().overlapped() ? Optional.of(OVERLAPPED) : Optional.empty();
    }

    private static boolean mayHavePassed(CacheView.Fault fault) {
        Node node = fault.node();
        return fault.failedFast()
                && fault.diagnosis().mayLift()
                && !fault.moot()
                && node != null
                && node.ready() == Truth.TRUE;
    }

    /** Left alone, the controller would be doing this work or have done it, so it does not wait for other caches. */
    boolean isOverdue(CacheView view, CacheSettings controller, Instant now) {
        return switch (this) {
            case EDIT_DROPPED -> view.memory().requests().hasDisplacedEdit();
            case FAILED_EARLY -> now.isBefore(view.cache().operation().endedAt().plus(controller.pullDeadline()));
            case REFRESH_SKIPPED -> true;
            case OVERLAPPED -> false;
        };
    }

    /** Of the retry that makes up for it. */
    Pace pace(CacheView view, CacheSettings controller) {
        String uid = view.cache().subject().uid();
        int attempts = controller.retryAttempts();
        Instant started = view.cache().operation().startedAt();
        Instant ended = view.cache().operation().endedAt();
        // Pods that hold up the queue are failed every time, so a pull that podstall's own retry saw refused is
        // counted.
        boolean refusedAgain = this == FAILED_EARLY
                && view.memory().requests().latest().own()
                && view.faults().stream()
                        .anyMatch(fault ->
                                fault.failedFast() && fault.diagnosis().nature() == JobFailure.Nature.PULL_REFUSED);
        if (refusedAgain) {
            return new Pace(
                    "refused/" + uid,
                    attempts,
                    controller.retryAfter(),
                    started,
                    view.memory().succeededAt());
        }
        return switch (this) {
            // Any backoff would put off what the controller, left alone, would be doing already.
            case FAILED_EARLY, EDIT_DROPPED -> new Pace("makeup/" + uid, attempts, Requests.SETTLE, ended, ended);
            case OVERLAPPED -> new Pace("makeup/" + uid, attempts, controller.retryAfter(), ended, ended);
            case REFRESH_SKIPPED -> {
                // A retry as long as the period makes every refresh skip, so those are counted until a success.
                boolean recurs = !ended.plus(Requests.PICK_UP).isBefore(started.plus(controller.refreshFrequency()));
                Instant resetAt = recurs ? view.memory().succeededAt() : ended;
                yield new Pace("skipped/" + uid, attempts, Duration.ZERO, ended, resetAt);
            }
        };
    }
}
