package io.podstall.features.imagecache;

import io.podstall.model.objects.Names;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;

/**
 * What has been asked of the controller for one cache, and what became of it. Only watching shows this.
 *
 * @param triggeredAt when an annotation last appeared that has not begun an operation
 * @param unansweredSince when it was first asked for something that it has not begun
 * @param withdrawnAt when the annotation of that request was removed, as it is just before it is added again
 * @param annotated the latest operation was asked for by an annotation
 * @param overlapped it began while another was Processing, which spoils the results of both
 * @param editDropped the spec was edited while it was Processing, which the controller ignores
 * @param purgeWanted the last thing that was asked for is a purge
 * @param own podstall asked for it
 */
record Requests(
        Instant triggeredAt,
        Instant unansweredSince,
        Instant withdrawnAt,
        boolean annotated,
        boolean overlapped,
        boolean editDropped,
        boolean purgeWanted,
        boolean own) {
    /** The controller begins an operation at once, however full its queue, so this is ample. */
    static final Duration PICK_UP = Duration.ofMinutes(1);

    /** The controller removes its annotation just after it writes a result, and takes a moment to see a new one. */
    static final Duration SETTLE = Duration.ofSeconds(3);

    /** The annotation stays until the result is written, so a retry is still known for podstall's after it restarts. */
    static Requests first(ImageCache cache) {
        ImageCache.Operation operation = cache.operation();
        boolean own = operation.isProcessing()
                && (operation.isRefresh() || operation.isPurge())
                && cache.ownTriggers().contains(triggerOf(operation));
        return new Requests(Times.UNKNOWN, Times.UNKNOWN, Times.UNKNOWN, own, false, false, operation.isPurge(), own);
    }

    private static String triggerOf(ImageCache.Operation operation) {
        return operation.isPurge() ? Names.PURGE_CACHE : Names.REFRESH_CACHE;
    }

    static boolean begins(ImageCache before, ImageCache after) {
        return !after.operation().startedAt().equals(before.operation().startedAt())
                || (after.operation().isProcessing()
                        && !after.operation().reason().equals(before.operation().reason()));
    }

    Requests after(ImageCache before, ImageCache after, Instant now) {
        Requests asked = edited(before, after, now).annotated(before, after, now);
        return begins(before, after) ? asked.begun(before, after, now) : asked;
    }

    private Requests edited(ImageCache before, ImageCache after, Instant now) {
        ImageCache.Operation operation = before.operation();
        if (after.groups().equals(before.groups())) {
            return this;
        }
        if (!operation.isProcessing()) {
            return new Requests(
                    now, Times.orElse(unansweredSince, now), Times.UNKNOWN, annotated, overlapped, false, false, own);
        }
        // The user's purge stands. Without podstall's, the edit would have counted.
        boolean counts = !operation.isPurge() || own;
        return new Requests(
                triggeredAt, unansweredSince, withdrawnAt, annotated, overlapped, counts, purgeWanted && !counts, own);
    }

    private Requests annotated(ImageCache before, ImageCache after, Instant now) {
        boolean purges = appears(Names.PURGE_CACHE, before, after)
                || (appears(Names.PURGE_PENDING, after, before)
                        && after.triggers().contains(Names.PURGE_CACHE));
        if (purges || appears(Names.REFRESH_CACHE, before, after)) {
            boolean stands = Times.isKnown(unansweredSince)
                    && (!Times.isKnown(withdrawnAt) || now.isBefore(withdrawnAt.plus(SETTLE)));
            return new Requests(
                    now,
                    stands ? unansweredSince : now,
                    Times.UNKNOWN,
                    annotated,
                    overlapped,
                    editDropped,
                    purges,
                    own);
        }
        if (!after.triggers().containsAll(before.triggers())) {
            boolean cancelled = appears(Names.PURGE_CACHE, after, before)
                    && !after.operation().isPurge();
            return new Requests(
                    triggeredAt,
                    unansweredSince,
                    now,
                    annotated,
                    overlapped,
                    editDropped,
                    purgeWanted && !cancelled,
                    own);
        }
        return this;
    }

    private Requests begun(ImageCache before, ImageCache after, Instant now) {
        ImageCache.Operation operation = after.operation();
        String trigger = triggerOf(operation);
        // A controller that has been away refreshes unasked, whatever annotations it finds.
        // A leftover annotation does not ask for an edit's operation.
        boolean asked = !operation.isUpdate()
                && now.isBefore(triggeredAt.plus(SETTLE.multipliedBy(3)))
                && after.triggers().contains(trigger);
        return new Requests(
                Times.UNKNOWN,
                Times.UNKNOWN,
                Times.UNKNOWN,
                asked,
                before.operation().isProcessing() && operation.isProcessing(),
                false,
                operation.isPurge() || (purgeWanted && !operation.isUpdate()),
                (asked || operation.isPurge()) && after.ownTriggers().contains(trigger));
    }

    private static boolean appears(String annotation, ImageCache before, ImageCache after) {
        return after.triggers().contains(annotation) && !before.triggers().contains(annotation);
    }
}
