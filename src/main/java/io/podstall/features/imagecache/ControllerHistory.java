package io.podstall.features.imagecache;

import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What watching all caches has shown of the one controller that serves them. */
final class ControllerHistory {
    /** The caches of one periodic refresh begin within this of each other. */
    static final Duration SAME_REFRESH = Duration.ofSeconds(10);

    private static final Comparator<Backlog> QUEUE_ORDER =
            Comparator.comparing(Backlog::startedAt).thenComparing(Backlog::endedAt);

    private final Map<String, Backlog> backlogs = new HashMap<>();
    private final Set<String> wedged = new HashSet<>();
    private Instant workedAt = Times.UNKNOWN;
    private Instant refreshedAt = Times.UNKNOWN;
    private Instant controllerStartedAt = Times.UNKNOWN;
    private Duration refreshGap = Duration.ZERO;
    private Instant surgeHeldUntil = Times.UNKNOWN;
    private Instant reservedUntil = Times.UNKNOWN;
    private long revision;

    /** Grows whenever what one cache is told of the others may have changed. */
    long revision() {
        return revision;
    }

    void worked(Instant at) {
        workedAt = Times.latest(workedAt, at);
    }

    void forget(String cache) {
        wedged.remove(cache);
        revision += backlogs.remove(cache) == null ? 0 : 1;
    }

    /** A wedged cache gives the controller nothing to do. */
    void setWedged(String cache, boolean isWedged) {
        boolean changed = isWedged ? wedged.add(cache) : wedged.remove(cache);
        if (changed) {
            revision++;
        }
    }

    void set(String cache, Backlog backlog) {
        worked(backlog.workedAt());
        revision += backlog.equals(backlogs.put(cache, backlog)) ? 0 : 1;
    }

    /** From version 0.11, the controller can be set to stop its queue while so many jobs are unfinished. */
    void noteSurge(int maxSurge, Instant now) {
        boolean isHeld = maxSurge > 0
                && backlogs.values().stream().mapToInt(Backlog::unfinished).sum() >= maxSurge;
        if (isHeld != surgeHeldUntil.equals(Times.NEVER)) {
            surgeHeldUntil = isHeld ? Times.NEVER : now;
            revision++;
        }
    }

    /** Keeps the next turn for a cache whose edit was dropped for podstall's sake, and whose refresh has yet to settle. */
    void reserveAfter(Instant endedAt) {
        Instant until = endedAt.plus(Requests.SETTLE.multipliedBy(2));
        if (until.isAfter(reservedUntil)) {
            reservedUntil = until;
            revision++;
        }
    }

    /** It refreshes as it starts, so its start gives the times of the periodic refresh until the next is seen. */
    void started(Instant at) {
        if (at.isAfter(controllerStartedAt)) {
            controllerStartedAt = at;
            revision++;
        }
    }

    /** An operation that nobody asked for is the periodic refresh, which also comes at once after a restart. */
    void refreshedUnasked(Instant at) {
        if (at.isAfter(refreshedAt.plus(SAME_REFRESH))) {
            refreshGap = Duration.between(refreshedAt, at);
            refreshedAt = at;
            revision++;
        }
    }

    /** @param queuedAtLeastUntil what was worked out earlier for the cache's operation */
    ControllerView viewFor(String cache, Instant startedAt, Instant queuedAtLeastUntil) {
        Instant queuedUntil = Times.UNKNOWN;
        Instant aheadWorkedAt = Times.UNKNOWN;
        Instant othersQueuedUntil = Times.UNKNOWN;
        int requests = 0;
        int othersRequests = 0;
        int pairs = 0;
        boolean othersRun = false;
        Instant queue = Times.UNKNOWN;
        for (Map.Entry<String, Backlog> entry : backlogs.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(QUEUE_ORDER))
                .toList()) {
            Backlog backlog = entry.getValue();
            pairs += backlog.pairs();
            // One that has ended still kept those behind it waiting, and they may have no job to show for that.
            queue = Times.latest(
                    queue,
                    Times.earliest(
                            Times.latest(queue, backlog.startedAt()).plus(Backlog.timeInQueue(backlog.pairs())),
                            backlog.endedAt()));
            if (!backlog.isOpen()) {
                continue;
            }
            requests += backlog.requests();
            boolean own = entry.getKey().equals(cache);
            if (!backlog.startedAt().isAfter(startedAt)) {
                queuedUntil = queue;
                aheadWorkedAt = own ? aheadWorkedAt : Times.latest(aheadWorkedAt, backlog.workedAt());
            }
            if (!own && !wedged.contains(entry.getKey())) {
                othersRun = true;
                othersRequests += backlog.requests();
                othersQueuedUntil = queue;
            }
        }
        return new ControllerView(
                Times.latest(queuedAtLeastUntil, queuedUntil, aheadWorkedAt),
                workedAt,
                requests,
                backlogs.size(),
                pairs,
                new ControllerView.Others(othersRun, othersRequests, othersQueuedUntil),
                reservedUntil,
                Times.latest(refreshedAt, controllerStartedAt),
                refreshGap,
                surgeHeldUntil);
    }
}
