package io.podstall.core.engine;

import com.github.benmanes.caffeine.cache.Ticker;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** The engine's time, which only its caller moves. */
public final class EngineClock implements Ticker {
    private Instant now = Times.UNKNOWN;

    private Instant arrival = Times.UNKNOWN;

    public Instant now() {
        return now;
    }

    /** When the changes that are being judged arrived. Unknown in a one-shot scan, which saw nothing happen. */
    public Instant arrival() {
        return arrival;
    }

    void advanceTo(Instant instant) {
        arrival = now;
        now = instant;
    }

    @Override
    public long read() {
        return TimeUnit.SECONDS.toNanos(now.getEpochSecond());
    }
}
