package io.podstall.cluster.kube;

import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Whether a reflector is up to date. A resumed watch first replays what was missed, and marks no end to that; so it counts
 * as caught up at its first pause, or after a time in which any backlog that the server keeps has been read.
 */
final class WatchSyncState {
    /** A quarter of a second on the wire, since a frame can lie in the socket for one rest. */
    static final Duration PAUSE = Duration.ofMillis(250).plus(RestingInput.REST);

    static final Duration LONGEST_REPLAY = Duration.ofSeconds(5);

    /** A list or a routine renewal that takes no longer than this leaves nothing to catch up on. */
    static final Duration BRIEF = Duration.ofSeconds(2);

    private final String plural;
    private final LongSupplier nanoClock;
    private @Nullable String problem;
    private boolean streaming;
    private boolean caughtUp;
    private boolean delivering;
    private long changedAt;
    private long lastFrameAt;

    WatchSyncState(String plural, LongSupplier nanoClock) {
        this.plural = plural;
        this.nanoClock = nanoClock;
        this.problem = "still listing " + plural;
    }

    synchronized void lost(String reason) {
        problem = reason;
        streaming = false;
        caughtUp = false;
    }

    /** A list shows the moment at which it began, so it is as good as a watch that ended then. */
    synchronized void listing() {
        streaming = false;
        caughtUp = true;
        changedAt = nanoClock.getAsLong();
    }

    synchronized void watchBegan() {
        caughtUp &= !hasLasted(changedAt, BRIEF);
        problem = null;
        streaming = true;
        delivering = false;
        changedAt = nanoClock.getAsLong();
        lastFrameAt = changedAt;
    }

    synchronized void watchEnded() {
        streaming = false;
        changedAt = nanoClock.getAsLong();
    }

    /** Time spent waiting for room in the queue is no pause in the stream. */
    synchronized void delivering() {
        delivering = true;
    }

    synchronized void delivered() {
        delivering = false;
        lastFrameAt = nanoClock.getAsLong();
    }

    /** Why what the reflector has delivered may be stale, or null. */
    synchronized @Nullable String notSynced() {
        if (problem != null) {
            return problem;
        }
        if (streaming) {
            caughtUp = caughtUp
                    || (!delivering && (hasLasted(lastFrameAt, PAUSE) || hasLasted(changedAt, LONGEST_REPLAY)));
        }
        return caughtUp && (streaming || !hasLasted(changedAt, BRIEF)) ? null : catchingUp();
    }

    String catchingUp() {
        return "still catching up on " + plural;
    }

    private boolean hasLasted(long since, Duration duration) {
        return nanoClock.getAsLong() - since >= duration.toNanos();
    }
}
