package io.podstall.features.imagecache;

import io.podstall.model.objects.Names;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;

/** What has been asked of the controller for one cache, and what became of it. Only watching shows this. */
record Requests(Pending pending, Latest latest, Owed owed) {
    /** The controller begins an operation at once, however full its queue, so this is ample. */
    static final Duration PICK_UP = Duration.ofMinutes(1);
    /** The controller removes its annotation just after it writes a result, and takes a moment to see a new one. */
    static final Duration SETTLE = Duration.ofSeconds(3);

    /**
     * A request that has not begun an operation yet.
     *
     * @param triggeredAt when it was last made
     * @param unansweredSince when it was first made
     * @param withdrawnAt when its annotation was removed, which also happens just before it is added again
     */
    record Pending(Instant triggeredAt, Instant unansweredSince, Instant withdrawnAt) {
        static final Pending NONE = new Pending(Times.UNKNOWN, Times.UNKNOWN, Times.UNKNOWN);

        Pending edited(Instant now) {
            return new Pending(now, Times.orElse(unansweredSince, now), Times.UNKNOWN);
        }

        /** An annotation that comes back at once is still the same request. */
        Pending annotated(Instant now) {
            boolean wasGivenUp = Times.isKnown(withdrawnAt) && !now.isBefore(withdrawnAt.plus(SETTLE));
            return (wasGivenUp ? NONE : this).edited(now);
        }

        Pending withdrawn(Instant now) {
            return new Pending(triggeredAt, unansweredSince, now);
        }

        boolean isRecent(Instant now) {
            return now.isBefore(triggeredAt.plus(SETTLE.multipliedBy(3)));
        }
    }

    /**
     * How the latest operation began.
     *
     * @param annotated an annotation asked for it
     * @param own podstall asked for it
     * @param overlapped another was still Processing, which spoils the results of both
     */
    record Latest(boolean annotated, boolean own, boolean overlapped) {}

    /** What the user last asked for, where the cache's status may not show it. */
    enum Owed {
        NOTHING,
        /** The spec was edited while the cache was Processing, and the controller ignores such edits. */
        EDIT,
        PURGE,
        EDIT_THEN_PURGE;

        boolean editDropped() {
            return this == EDIT || this == EDIT_THEN_PURGE;
        }

        boolean purgeWanted() {
            return this == PURGE || this == EDIT_THEN_PURGE;
        }

        Owed withPurge() {
            return editDropped() ? EDIT_THEN_PURGE : PURGE;
        }

        Owed withoutPurge() {
            return editDropped() ? EDIT : NOTHING;
        }

        Owed withoutEdit() {
            return purgeWanted() ? PURGE : NOTHING;
        }
    }

    /** The annotation stays until the result is written, so podstall recognises its own retry after a restart. */
    static Requests first(ImageCache cache) {
        ImageCache.Operation operation = cache.operation();
        boolean own = operation.isProcessing()
                && (operation.isRefresh() || operation.isPurge())
                && cache.ownTriggers().contains(triggerOf(operation));
        Latest latest = new Latest(/* annotated= */ own, own, /* overlapped= */ false);
        boolean purgeWanted = operation.isPurge() && !has(cache, Names.REFRESH_CACHE);
        return new Requests(Pending.NONE, latest, purgeWanted ? Owed.PURGE : Owed.NOTHING);
    }

    private static String triggerOf(ImageCache.Operation operation) {
        return Trigger.of(operation.isPurge()).annotation;
    }

    static boolean begins(ImageCache before, ImageCache after) {
        return !after.operation().startedAt().equals(before.operation().startedAt())
                || (after.operation().isProcessing()
                        && !after.operation().reason().equals(before.operation().reason()));
    }

    /** The controller ignored an edit because podstall's own operation was running. */
    boolean hasDisplacedEdit() {
        return latest.own() && owed.editDropped();
    }

    /** @param jobsClearedAway every job of the latest operation has finished and been deleted */
    Requests after(ImageCache before, ImageCache after, boolean jobsClearedAway, Instant now) {
        Requests asked = afterEdit(before, after, now).afterAnnotations(before, after, now);
        return begins(before, after) ? asked.afterBeginning(before, after, jobsClearedAway, now) : asked;
    }

    private Requests afterEdit(ImageCache before, ImageCache after, Instant now) {
        ImageCache.Operation operation = before.operation();
        if (after.groups().equals(before.groups())) {
            return this;
        }
        if (!operation.isProcessing()) {
            return new Requests(pending.edited(now), latest, Owed.NOTHING);
        }
        // A purge that the user began wins over the edit. One that podstall began must not.
        boolean usersPurgeRuns = operation.isPurge() && !latest.own();
        return new Requests(pending, latest, usersPurgeRuns ? owed.withoutEdit() : Owed.EDIT);
    }

    private Requests afterAnnotations(ImageCache before, ImageCache after, Instant now) {
        boolean purgeRenewed = has(before, Names.PURGE_PENDING) && !has(after, Names.PURGE_PENDING);
        if (has(after, Names.PURGE_CACHE) && (!has(before, Names.PURGE_CACHE) || purgeRenewed)) {
            return new Requests(pending.annotated(now), latest, owed.withPurge());
        }
        if (has(after, Names.REFRESH_CACHE) && !has(before, Names.REFRESH_CACHE)) {
            return new Requests(pending.annotated(now), latest, owed.withoutPurge());
        }
        if (after.triggers().containsAll(before.triggers())) {
            return this;
        }
        boolean purgeCancelled = has(before, Names.PURGE_CACHE)
                && !has(after, Names.PURGE_CACHE)
                && !after.operation().isPurge();
        return new Requests(pending.withdrawn(now), latest, purgeCancelled ? owed.withoutPurge() : owed);
    }

    private Requests afterBeginning(ImageCache before, ImageCache after, boolean jobsClearedAway, Instant now) {
        ImageCache.Operation operation = after.operation();
        String trigger = triggerOf(operation);
        // An old annotation is not what began it: the controller also refreshes unasked, and updates after an edit.
        boolean annotated = !operation.isUpdate() && pending.isRecent(now) && has(after, trigger);
        boolean own = (annotated || operation.isPurge()) && after.ownTriggers().contains(trigger);
        // podstall waits for a result that may be on its way, so what it unwedges once the jobs have gone is over.
        boolean followsLostResult = own && jobsClearedAway && !latest.overlapped();
        boolean overlapped = before.operation().isProcessing() && operation.isProcessing() && !followsLostResult;
        boolean purgeWanted = operation.isPurge() || (owed.purgeWanted() && !operation.isUpdate());
        return new Requests(
                Pending.NONE, new Latest(annotated, own, overlapped), purgeWanted ? Owed.PURGE : Owed.NOTHING);
    }

    private static boolean has(ImageCache cache, String annotation) {
        return cache.triggers().contains(annotation);
    }
}
