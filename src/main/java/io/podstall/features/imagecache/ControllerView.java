package io.podstall.features.imagecache;

import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;

/**
 * The controller as one cache meets it.
 *
 * @param queuedUntil until when the cache's operation may have waited in the queue, behind those that began no later
 * @param workedAt the last sign of work on any cache
 * @param requests those left to make for all operations
 * @param pairs of an image and a node, in all caches
 * @param reservedUntil until when a retry leaves the next turn to a dropped edit
 * @param refreshedAt the last periodic refresh that was seen, {@code refreshGap} after the one before; or the controller's start, if that is later
 * @param surgeHeldUntil until when its limit on unfinished jobs stopped the queue; {@link Times#NEVER} while it does
 */
record ControllerView(
        Instant queuedUntil,
        Instant workedAt,
        int requests,
        int caches,
        int pairs,
        Others others,
        Instant reservedUntil,
        Instant refreshedAt,
        Duration refreshGap,
        Instant surgeHeldUntil) {
    /** No deadline of a waiting operation has begun, and only jobs that end can free the queue. */
    boolean isHeldBySurge() {
        return surgeHeldUntil.equals(Times.NEVER);
    }

    /** The operations of other caches that are not wedged. */
    record Others(boolean run, int requests, Instant queuedUntil) {}

    /** Whether work of this cost would wait long for theirs, or hold theirs up. */
    boolean isTooBusyFor(Duration cost, Instant now) {
        Duration theirs =
                Duration.between(now, Times.latest(now, others.queuedUntil)).plus(Backlog.timeFor(others.requests));
        return others.run && (Backlog.isLarge(theirs) || Backlog.isLarge(cost));
    }

    /** The first periodic refresh from then on, or {@link Times#NEVER} if its times are not known. */
    Instant refreshFrom(Instant from, CacheSettings settings) {
        long period = settings.refreshFrequency().toSeconds();
        if (period == 0 || !Times.isKnown(refreshedAt)) {
            return Times.NEVER;
        }
        return refreshedAt.plusSeconds(
                -Math.floorDiv(Duration.between(from, refreshedAt).toSeconds(), period) * period);
    }

    /** The first that would find the operation running. One that came as it began is that operation, or as good as it. */
    Instant refreshAfter(ImageCache.Operation operation, CacheSettings settings) {
        return refreshFrom(operation.startedAt().plus(ControllerHistory.SAME_REFRESH), settings);
    }

    /** Two refreshes were seen as far apart as the setting says, so a third can be counted on. */
    boolean refreshesOnTime(CacheSettings settings) {
        return !settings.refreshFrequency().isZero()
                && refreshGap.minus(settings.refreshFrequency()).abs().compareTo(ControllerHistory.SAME_REFRESH) <= 0;
    }
}
