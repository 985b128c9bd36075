package io.podstall.cluster.kube;

import io.podstall.codec.MalformedException;
import io.podstall.codec.WatchEvent;
import io.podstall.codec.Wire;
import io.podstall.model.objects.Absence;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Backoff;
import io.podstall.model.util.Versions;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists and then watches one collection on a thread of its own, passes each change to a sink, and retries on failure. */
public final class Reflector implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Reflector.class);

    /**
     * How long to wait for what.
     *
     * @param watchTimeout the server ends each watch after this, so a stream that is silent for longer is dead
     */
    record Timing(Duration watchTimeout, Duration silenceLimit, Duration firstRetry, Duration longestRetry) {
        static final Timing DEFAULT = new Timing(
                Duration.ofSeconds(30), Duration.ofSeconds(40), Duration.ofMillis(200), Duration.ofSeconds(10));
    }

    /** A watch that lasts this long shows that the server is well again. */
    private static final Duration HEALTHY_WATCH = Duration.ofSeconds(1);

    private static final Duration RELIST_AT_MOST_EVERY = Duration.ofMinutes(5);

    private final Query query;
    private final Timing timing;
    private final Lister lister;
    private final Consumer<Change> sink;
    private final WatchSyncState syncState;
    private final Backoff backoff;
    private final Thread thread;
    private final CompletableFuture<Boolean> firstList = new CompletableFuture<>();
    private final AtomicLong lists = new AtomicLong();
    private final AtomicLong failures = new AtomicLong();
    private final AtomicLong updates = new AtomicLong();
    private final AtomicBoolean distrusted = new AtomicBoolean();
    private volatile boolean closed;
    private volatile boolean failing;
    private volatile @Nullable Absence absence;

    /** The version to watch from; empty when a list must come first. */
    private String cursor = "";

    /** A frame could not be decoded as far as its object's name, so only a list can show what it said. */
    private boolean missedAChange;

    private boolean hasWatched;
    /** The version of a list whose watch was forbidden, or empty. */
    private String unwatchable = "";

    private long relistAfter = System.nanoTime();

    /** The sink may block, which holds the server back. */
    public Reflector(Connection connection, Query query, Consumer<Change> sink) {
        this(connection, query, sink, Timing.DEFAULT);
    }

    /**
     * For one of thousands of clients. Its watches last between the timeout and twice that, as client-go's do, so that they
     * are few and do not all end together. A connection that dies is noticed by its pings.
     */
    public static Reflector withLongWatches(
            Connection connection, Query query, Consumer<Change> sink, Duration timeout) {
        Duration watch = timeout.plusSeconds(ThreadLocalRandom.current().nextLong(timeout.toSeconds()));
        return new Reflector(
                connection,
                query,
                sink,
                new Timing(watch, watch.plusSeconds(10), Duration.ofSeconds(1), Duration.ofSeconds(30)));
    }

    Reflector(Connection connection, Query query, Consumer<Change> sink, Timing timing) {
        this.query = query;
        this.timing = timing;
        this.lister = new Lister(connection, query);
        this.sink = sink;
        this.syncState = new WatchSyncState(query.kind().plural(), System::nanoTime);
        this.backoff = new Backoff(timing.firstRetry(), timing.longestRetry());
        this.thread = new Thread(this::run, "podstall-" + query.kind().plural());
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    /** Starts once the other has listed everything. */
    public void startAfter(Reflector other) {
        var unused = other.firstList.thenRun(this::start);
    }

    public ResourceKind kind() {
        return query.kind();
    }

    /** Why what has been delivered may be stale, or null if it is current. */
    public @Nullable String notSynced() {
        return absence == null ? syncState.notSynced() : null;
    }

    /** False too while an optional collection is forbidden, since nothing rests on it. */
    public boolean isSynced() {
        return notSynced() == null && absence != Absence.FORBIDDEN;
    }

    /** Whether it is out of sync because of a failure, and not because a list or a replay is under way. */
    public boolean isFailing() {
        return failing;
    }

    public long lists() {
        return lists.get();
    }

    public long failures() {
        return failures.get();
    }

    public long updates() {
        return updates.get();
    }

    /** Drops the stream and resumes it, for when this process was suspended and cannot know what it missed. */
    public void distrust() {
        distrusted.set(true);
        syncState.lost(syncState.catchingUp());
        lister.cancel();
    }

    @Override
    public void close() {
        closed = true;
        lister.cancel();
        thread.interrupt();
    }

    private void run() {
        while (!closed) {
            try {
                follow();
            } catch (KubeException e) {
                recover(e);
            } catch (RuntimeException e) {
                if (!closed) {
                    LOG.error(
                            "unexpected failure while reading {}", query.kind().plural(), e);
                }
                cursor = "";
                recover(Connection.failure(query.action("watch"), e));
            }
        }
    }

    private void follow() throws KubeException {
        if (!unwatchable.isEmpty()) {
            // A role that allows only the list must not cause one at every try.
            lister.watch(unwatchable, HEALTHY_WATCH, timing.silenceLimit(), wire -> true);
            unwatchable = "";
        }
        // After an outage the server's storage may have been restored, and a watch from its future would just wait.
        if (!cursor.isEmpty() && backoff.failures() > 1 && Versions.isOlder(lister.presentVersion(), cursor)) {
            cursor = "";
        }
        if (missedAChange && System.nanoTime() - relistAfter >= 0) {
            relistAfter = System.nanoTime() + RELIST_AT_MOST_EVERY.toNanos();
            cursor = "";
        }
        if (cursor.isEmpty()) {
            if (!lister.isInterrupted()) {
                syncState.listing();
            }
            missedAChange = false;
            cursor = lister.resumeList(sink);
            absence = null;
            lists.incrementAndGet();
            firstList.complete(true);
        }
        boolean progressed = lister.watch(cursor, timing.watchTimeout(), timing.silenceLimit(), this::read);
        if (!progressed) {
            throw Connection.failure(query.action("watch"), new IOException("the stream ends at once"));
        }
        syncState.watchEnded();
    }

    /** Reads a watch to its end, and returns whether it lasted or moved the cursor. */
    private boolean read(Wire wire) throws IOException {
        String from = cursor;
        long began = System.nanoTime();
        hasWatched = true;
        failing = false;
        syncState.watchBegan();
        try {
            for (WatchEvent event = wire.nextEvent(); event != null && !closed; event = wire.nextEvent()) {
                syncState.delivering();
                accept(event);
                syncState.delivered();
            }
        } catch (MalformedException e) {
            // The framing is lost, and a watch from the same version would lose it at the same place.
            cursor = "";
            throw e;
        } finally {
            if (hasLasted(began)) {
                backoff.reset();
            }
        }
        return hasLasted(began) || !cursor.equals(from);
    }

    private static boolean hasLasted(long began) {
        return System.nanoTime() - began >= HEALTHY_WATCH.toNanos();
    }

    private void accept(WatchEvent event) throws KubeException {
        if (event instanceof WatchEvent.Changed changed) {
            sink.accept(changed.object().change());
            updates.incrementAndGet();
            missedAChange |= kind() != ResourceKind.EVENT
                    && changed.object().change() instanceof Change.Unreadable object
                    && object.isAnonymous();
            moveCursor(changed.object().version());
        } else if (event instanceof WatchEvent.Bookmark bookmark) {
            moveCursor(bookmark.version());
        } else if (event instanceof WatchEvent.Failed failed) {
            throw KubeException.refused(query.action("watch"), failed.status());
        }
    }

    private void moveCursor(String version) {
        if (!version.isEmpty()) {
            cursor = version;
        }
    }

    private void recover(KubeException e) {
        if (closed || distrusted.getAndSet(false)) {
            // The request was cancelled from this side.
            syncState.lost(syncState.catchingUp());
            return;
        }
        if (isOptional(e)) {
            doWithout(e);
            return;
        }
        // Expiry is routine on a quiet collection, unless it goes on.
        boolean routine = e.isExpired() && backoff.failures() < 2;
        if (e.isExpired()) {
            cursor = "";
        }
        if (!routine) {
            failures.incrementAndGet();
        }
        if (lister.hasAdvanced()) {
            backoff.reset();
        }
        failing = !routine;
        syncState.lost(routine ? "still listing " + query.kind().plural() : e.getMessage());
        absence = null;
        pause(backoff.next(e.retryAfter()));
    }

    /** A permission that is lost later is a failure, since findings may rest on what it showed. */
    private boolean isOptional(KubeException e) {
        return ResourceKind.optional().contains(kind())
                && e.absence()
                        .filter(why -> why == Absence.UNDEFINED || !hasWatched)
                        .isPresent();
    }

    private void doWithout(KubeException e) {
        Absence why = e.absence().orElseThrow();
        if (why != absence && why == Absence.FORBIDDEN) {
            LOG.warn("going on without {}: {}", kind().plural(), e.getMessage());
        }
        if (why == Absence.FORBIDDEN && !cursor.isEmpty()) {
            unwatchable = cursor;
        }
        cursor = "";
        sink.accept(new Change.Unavailable(kind(), why));
        absence = why;
        pause(timing.longestRetry());
    }

    private void pause(Duration duration) {
        try {
            Thread.sleep(duration.toMillis());
        } catch (InterruptedException stopping) {
            closed = true;
        }
    }
}
