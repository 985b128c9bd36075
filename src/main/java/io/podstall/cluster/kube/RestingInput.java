package io.podstall.cluster.kube;

import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Rests whenever it has emptied its socket, so that updates gather there and are read together. Waking threads whose caches
 * have gone cold costs several times what an update itself does. Read it through a {@link BufferedInputStream}.
 */
final class RestingInput extends FilterInputStream {
    /** No byte waits for longer. A finding is due within 250 ms of its write, and the API server may take the rest of that. */
    static final Duration REST = Duration.ofMillis(150);

    /** How long it goes without rest once a batch has come near to filling the socket, which would hold the server back. */
    static final Duration BURST = Duration.ofSeconds(1);

    interface Capacity {
        int bytes() throws IOException;
    }

    interface Sleeper {
        void sleep(long nanos) throws IOException;
    }

    private final Capacity capacity;
    private final Sleeper sleeper;
    private final LongSupplier nanoClock;
    private long batchBytes;
    private long restEndsAt;
    private long burstEndsAt;

    RestingInput(InputStream socket, Capacity capacity, Sleeper sleeper, LongSupplier nanoClock) {
        super(socket);
        this.capacity = capacity;
        this.sleeper = sleeper;
        this.nanoClock = nanoClock;
        this.restEndsAt = nanoClock.getAsLong();
        this.burstEndsAt = restEndsAt;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        long rest = restEndsAt - nanoClock.getAsLong();
        if (rest > 0) {
            sleeper.sleep(rest);
        }
        int count = in.read(into, offset, length);
        batchBytes += count;
        if (count > 0 && count < length) {
            endBatch(nanoClock.getAsLong());
        }
        return count;
    }

    /** Told of more, a buffer would read on, and hold back what it already has for a rest. */
    @Override
    public int available() {
        return 0;
    }

    private void endBatch(long now) throws IOException {
        if (batchBytes >= capacity.bytes() / 2) {
            burstEndsAt = now + BURST.toNanos();
        }
        restEndsAt = now - burstEndsAt < 0 ? now : now + REST.toNanos();
        batchBytes = 0;
    }
}
