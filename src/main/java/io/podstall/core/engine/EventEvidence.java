package io.podstall.core.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import io.podstall.core.detect.PodEvents;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Holds each pod's Events: with the pod while it is in doubt, and otherwise only briefly. */
final class EventEvidence {
    /** Past this, the Events of the pods that have been longest in doubt are folded, and if that is not enough clipped. */
    static final long MAX_HELD_BYTES = 48 << 20;

    private static final long MAX_SPARE_BYTES = 16 << 20;
    private static final Duration SPARE_RETENTION = Duration.ofMinutes(5);

    /** Events and pods come on separate streams, so an Event can precede the pod, or the update, that needs it. */
    private final Cache<String, PodEvents> spare;

    private final Set<TrackedPod> unfolded = new LinkedHashSet<>();
    private final Set<TrackedPod> unclipped = new LinkedHashSet<>();
    private final Consumer<TrackedPod> onChange;
    private final Predicate<Pod> inDoubt;
    private long heldBytes;

    /** The listener is told of each pod that must be judged again. */
    EventEvidence(Ticker ticker, Predicate<Pod> inDoubt, Consumer<TrackedPod> onChange) {
        this.inDoubt = inDoubt;
        this.onChange = onChange;
        spare = Caffeine.newBuilder()
                .maximumWeight(MAX_SPARE_BYTES)
                .<String, PodEvents>weigher((uid, events) -> events.weight())
                .expireAfterWrite(SPARE_RETENTION)
                .ticker(ticker)
                .executor(Runnable::run)
                .build();
    }

    /** A pod that a list lacks, though it had an Event well before, has gone. The time of that list may be unknown. */
    void add(Event event, @Nullable TrackedPod tracked, Instant podsListedAt, Instant now) {
        if (tracked != null && inDoubt.test(tracked.pod)) {
            hold(tracked, event);
            return;
        }
        // Progress matters only after a failure, or as a pull that may be slow, and most Events are a healthy pod's
        // progress.
        boolean routine = PodEvents.isProgress(event)
                && !event.reason().equals("Pulling")
                && spare.getIfPresent(event.about().uid()) == null;
        Instant keptUntil = event.lastSeen().plus(SPARE_RETENTION);
        if (tracked == null ? keptUntil.isAfter(podsListedAt) : keptUntil.isAfter(now) && !routine) {
            spare.asMap()
                    .compute(
                            event.about().uid(),
                            (uid, held) -> Objects.requireNonNullElse(held, PodEvents.NONE)
                                    .with(event));
        }
    }

    void forget(TrackedPod tracked) {
        spare.invalidate(tracked.pod.uidOnNode());
    }

    /** Gives a pod that is in doubt the Events that came ahead of it. */
    void claim(TrackedPod tracked) {
        PodEvents early = spare.asMap().remove(tracked.pod.uidOnNode());
        if (early != null) {
            early.all().forEach(event -> hold(tracked, event));
        }
    }

    /** For a pod that may soon be in doubt again. */
    void setAside(TrackedPod tracked) {
        spare.put(tracked.pod.uidOnNode(), tracked.events);
        release(tracked);
    }

    /** For a pod that is no longer in doubt. */
    void release(TrackedPod tracked) {
        unfolded.remove(tracked);
        unclipped.remove(tracked);
        replace(tracked, PodEvents.NONE);
    }

    private void hold(TrackedPod tracked, Event event) {
        replace(tracked, tracked.events.with(event));
        onChange.accept(tracked);
        unfolded.add(tracked);
        unclipped.add(tracked);
        shrink(unfolded, PodEvents::folded);
        shrink(unclipped, PodEvents::clipped);
    }

    private void shrink(Set<TrackedPod> candidates, UnaryOperator<PodEvents> smaller) {
        Iterator<TrackedPod> oldest = candidates.iterator();
        while (heldBytes > MAX_HELD_BYTES && oldest.hasNext()) {
            TrackedPod tracked = oldest.next();
            long before = heldBytes;
            replace(tracked, smaller.apply(tracked.events));
            if (heldBytes < before) {
                onChange.accept(tracked);
            }
            oldest.remove();
        }
    }

    private void replace(TrackedPod tracked, PodEvents events) {
        heldBytes += events.weight() - tracked.events.weight();
        tracked.events = events;
    }
}
