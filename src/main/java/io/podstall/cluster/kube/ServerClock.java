package io.podstall.cluster.kube;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** The API server's time, which is what the times in objects are to be compared with. */
public final class ServerClock implements InstantSource {
    /** A Date header has whole seconds, and a smaller difference cannot be told from the time on the wire. */
    private static final Duration NOISE = Duration.ofSeconds(3);

    private final InstantSource local;
    private volatile Duration lead = Duration.ZERO;

    ServerClock(InstantSource local) {
        this.local = local;
    }

    /** Takes the Date of a response, with the local times at which its request left and it arrived. */
    void observe(Instant date, Instant sent, Instant received) {
        Duration measured = Duration.between(received, date.plusMillis(500));
        boolean prompt = Duration.between(sent, received).abs().compareTo(NOISE) < 0;
        if (prompt && measured.minus(lead).abs().compareTo(NOISE) > 0) {
            lead = measured.abs().compareTo(NOISE) > 0 ? measured : Duration.ZERO;
        }
    }

    /** How far the server's clock is ahead of this machine's. */
    public Duration lead() {
        return lead;
    }

    @Override
    public Instant instant() {
        return local.instant().plus(lead);
    }
}
