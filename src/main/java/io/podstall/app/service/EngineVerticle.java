package io.podstall.app.service;

import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.PodEvents;
import io.podstall.core.engine.Engine;
import io.podstall.core.engine.Snapshot;
import io.podstall.model.findings.RestoredState;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Times;
import io.podstall.output.publish.Meters;
import io.podstall.output.publish.NotSyncedReason;
import io.podstall.output.publish.Readiness;
import io.podstall.output.publish.ReadinessTracker;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drives the engine on the event loop, in slices short enough for probes and requests to be answered between. */
final class EngineVerticle extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(EngineVerticle.class);
    private static final Duration TICK = Duration.ofMillis(250);
    static final Duration SLICE = Duration.ofMillis(10);

    /** Changes are read in batches. The first waits this long for the rest to be decoded, so that one turn applies them all. */
    private static final Duration LINGER = Duration.ofMillis(5);

    /** Readers see the engine's conclusions about this late, unless gathering them would take over a fifth of the time. */
    private static final Duration PUBLISH_EVERY = Duration.ofMillis(500);

    private static final int REST_PER_PUBLISHING = 4;

    /** If they are older than this, the event loop is behind or the process was suspended. */
    private static final Duration PUBLISHED_TOO_OLD = Duration.ofSeconds(5);

    /** A gap this long between turns means that the process was suspended, or the clock was set. */
    private static final Duration SUSPENSION = Duration.ofSeconds(5);

    /** How long the first conclusions wait for the history, once the cluster has been read. */
    private static final Duration RECALL_PATIENCE = Duration.ofSeconds(10);

    private final InstantSource clock;
    private final Engine engine;
    private final Source source;
    private final ChangeQueue changes;
    private final ReadinessTracker tracker = new ReadinessTracker(System::nanoTime);
    private final AtomicBoolean turnPending = new AtomicBoolean();
    private final AtomicBoolean lingering = new AtomicBoolean();
    private final Meters meters;
    private final Runnable countError;
    /** What the engine was last asked to recall, what it has recalled, and what the published snapshot rests on. */
    private volatile @Nullable RestoredState toRecall = RestoredState.NONE;

    private @Nullable RestoredState recalled;
    private volatile @Nullable RestoredState publishedState;

    /** While a snapshot is prepared over several turns. The loop serves requests between them, but the engine stands still. */
    private boolean preparing;

    private volatile @Nullable Map<String, String> storedNotes;
    private boolean clockWasSetBack;
    private long preparedForNanos;

    private Instant recallBy = Times.NEVER;
    private Instant lastTurn = Times.NEVER;
    private Runnable onPublished = () -> {};
    private Map<ResourceKind, String> stale = Map.of();
    private volatile long publishAt = System.nanoTime();
    private volatile Snapshot published;

    EngineVerticle(InstantSource clock, Engine engine, Source source, Meters meters) {
        this.clock = clock;
        this.engine = engine;
        this.source = source;
        this.meters = meters;
        engine.setCurrent(false);
        this.published = engine.snapshot();
        this.changes = new ChangeQueue(clock, this::wake, this::wakeSoon);
        this.countError = meters.counter("internal_errors", "Faults in podstall itself, each logged.");
        meters.gauge("ingest_queue_length", "Changes waiting for the event loop.", changes::size);
        meters.gauge(
                "lag_seconds",
                "How far the conclusions are behind the cluster; it grows while podstall cannot see the cluster.",
                () -> tracker.lag().toMillis() / 1000.0);
    }

    /** The listener runs on the event loop, each time that {@link #published} or readiness may have changed. */
    void onPublished(Runnable listener) {
        onPublished = listener;
    }

    /** Call it before the start. The first conclusions then wait a little for {@link #recall}. */
    void expectRestoredState() {
        toRecall = null;
    }

    /** May be called from any thread. */
    void recall(RestoredState earlier) {
        toRecall = earlier;
    }

    /** May be called from any thread. */
    void recallNotes(Map<String, String> stored) {
        storedNotes = stored;
    }

    /** Whether the published snapshot has taken in what was last given to {@link #recall}. May be called from any thread. */
    @SuppressWarnings("ReferenceEquality") // Comparing two histories would take far longer.
    boolean hasRecalled() {
        RestoredState wanted = toRecall;
        return wanted == null || wanted == publishedState;
    }

    /** On the event loop. */
    List<PodEvents> eventsOf(List<String> podUids) {
        return engine.eventsOf(podUids);
    }

    @Override
    public Future<?> start() {
        engine.advanceTo(clock.instant());
        source.start(changes, meters);
        vertx.setPeriodic(TICK.toMillis(), timer -> wake());
        return Future.succeededFuture();
    }

    /** May be called from any thread. */
    Readiness readiness() {
        return tracker.readinessUnlessFrozen(publishAt);
    }

    /** The latest snapshot, which is all that readers see: however many ask, the engine does no more. May be called from any thread. */
    Snapshot published() {
        return published;
    }

    /** Whether that snapshot is fit to act on. May be called from any thread. */
    boolean isSynced() {
        return readiness().isReady()
                && Duration.between(published.findingsView().at(), clock.instant())
                                .abs()
                                .compareTo(PUBLISHED_TOO_OLD)
                        < 0;
    }

    void countError() {
        countError.run();
    }

    private void wake() {
        if (turnPending.compareAndSet(false, true)) {
            context.runOnContext(ignored -> turn());
        }
    }

    private void wakeSoon() {
        if (lingering.compareAndSet(false, true)) {
            vertx.setTimer(LINGER.toMillis(), timer -> {
                lingering.set(false);
                wake();
            });
        }
    }

    private void turn() {
        long began = System.nanoTime();
        boolean finished = false;
        try {
            finished = work();
        } catch (RuntimeException e) {
            // The change or deadline at fault has been taken off its queue, so the rest can go on.
            countError.run();
            LOG.error("unexpected failure in the engine", e);
        }
        if (finished) {
            turnPending.set(false);
            // What came during this turn may have found the flag still set.
            if (changes.size() > 0) {
                wake();
            }
        } else {
            // A timer lets the sockets be served first, which a queued task would not.
            // A request takes several rounds of the loop, and must not wait for a long turn in each.
            vertx.setTimer(System.nanoTime() - began > 2 * SLICE.toNanos() ? SLICE.toMillis() : 1, timer -> turn());
        }
    }

    /** Returns whether nothing is left to do. */
    private boolean work() {
        Instant now = clock.instant();
        noteClockJumps(now);
        if (preparing) {
            continuePublishing();
            return false;
        }
        if (clockWasSetBack) {
            clockWasSetBack = false;
            engine.clockWasSetBack(now);
        }

        // Asked before the queue is drained, so that everything a synced source has delivered is applied by then.
        boolean wasSynced = source.notSynced().isEmpty();
        Map<ResourceKind, String> wasStale = source.stale();
        Drained drained = drain(now);
        boolean allApplied = wasSynced && drained.emptied();

        List<NotSyncedReason> notSynced = source.notSynced();
        // The first restore needs every pod. Later ones must not wait for an empty queue, which may never come.
        if (notSynced.isEmpty() && (recalled != null || allApplied)) {
            recallBy = Times.earliest(recallBy, now.plus(RECALL_PATIENCE));
            if (awaitsHistory(now)) {
                notSynced = List.of(new NotSyncedReason("still reading the history", false));
            } else {
                restoreHistory(now);
            }
        }
        boolean current = tracker.updateCurrent(notSynced.isEmpty(), allApplied);
        engine.setCurrent(current);
        noteStale(wasStale, drained.emptied());

        Optional.ofNullable(storedNotes).filter(stored -> current).ifPresent(engine::recallNotes);
        boolean judged = engine.advanceTo(drained.until(), slice());
        boolean turnsReady = current && tracker.updateProgress(engine.judgedUntil(), now);
        if (!turnsReady) {
            tracker.report(notSynced);
        }
        if (turnsReady || System.nanoTime() - publishAt >= 0) {
            publish(notSynced);
        }
        return drained.emptied() && judged && !preparing;
    }

    private void noteClockJumps(Instant now) {
        if (Duration.between(Times.earliest(lastTurn, now), now).compareTo(SUSPENSION) > 0) {
            source.distrust();
        }
        clockWasSetBack |= !lastTurn.equals(Times.NEVER) && now.isBefore(lastTurn.minus(SUSPENSION));
        lastTurn = now;
    }

    private void continuePublishing() {
        List<NotSyncedReason> lost = source.notSynced();
        if (!lost.isEmpty()) {
            tracker.updateCurrent(false, false);
            tracker.report(lost);
        }
        publish(lost);
    }

    /** The first snapshot waits a little for the history. Without it, findings would open under other causes and ids. */
    private boolean awaitsHistory(Instant now) {
        return toRecall == null && recalled == null && now.isBefore(recallBy);
    }

    @SuppressWarnings("ReferenceEquality") // As in hasRecalled.
    private void restoreHistory(Instant now) {
        RestoredState next = requireNonNullElse(toRecall, RestoredState.NONE);
        if (next != recalled) {
            engine.advanceTo(now, () -> false);
            engine.recall(next);
            recalled = next;
        }
    }

    /** A kind that has recovered stays stale until all that it has delivered is applied. */
    private void noteStale(Map<ResourceKind, String> beforeDraining, boolean drained) {
        Map<ResourceKind, String> next = new EnumMap<>(ResourceKind.class);
        next.putAll(drained ? beforeDraining : stale);
        next.putAll(source.stale());
        stale = next;
        engine.setStale(next);
    }

    /** The snapshot comes first, so that nobody finds the service ready with an older one. */
    private void publish(List<NotSyncedReason> notSynced) {
        long began = System.nanoTime() - (preparing ? preparedForNanos : 0);
        // Should a step fail, the next snapshot begins anew.
        preparing = false;
        if (!engine.prepareSnapshot(slice())) {
            preparing = true;
            preparedForNanos = System.nanoTime() - began;
            return;
        }
        published = engine.preparedSnapshot();
        publishedState = recalled;
        tracker.report(notSynced);
        onPublished.run();
        long ended = System.nanoTime();
        publishAt = ended + Math.max(PUBLISH_EVERY.toNanos(), REST_PER_PUBLISHING * (ended - began));
    }

    /** @param until the moment up to which the cluster's changes have been applied */
    private record Drained(boolean emptied, Instant until) {}

    /** Applies queued changes for one slice of time. */
    private Drained drain(Instant now) {
        BooleanSupplier inTime = slice();
        for (ChangeQueue.Received received = changes.poll(); received != null; received = changes.poll()) {
            engine.apply(received.change());
            if (!inTime.getAsBoolean()) {
                return new Drained(/* emptied= */ false, received.at());
            }
        }
        return new Drained(/* emptied= */ true, now);
    }

    private static BooleanSupplier slice() {
        long end = System.nanoTime() + SLICE.toNanos();
        return () -> System.nanoTime() - end < 0;
    }
}
