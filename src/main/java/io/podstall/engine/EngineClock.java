package io.podstall.engine;

import com.github.benmanes.caffeine.cache.Ticker;
import io.podstall.model.Times;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** The engine's time, which only its caller moves. */
final class EngineClock implements Ticker {
    Instant now = Times.UNKNOWN;

    /** When the changes that are being judged arrived. Unknown in a one-shot look, which saw nothing happen. */
    Instant arrival = Times.UNKNOWN;

    void advanceTo(Instant instant) {
        arrival = now;
        now = instant;
    }

    @Override
    public long read() {
        return TimeUnit.SECONDS.toNanos(now.getEpochSecond());
    }
}
