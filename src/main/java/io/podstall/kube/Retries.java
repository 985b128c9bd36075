package io.podstall.kube;

import io.podstall.model.Backoff;
import java.time.Duration;

/** How long a one-shot command goes on asking a server that is busy. */
final class Retries {
    private static final int ATTEMPTS = 4;
    /** As many as kubectl makes. */
    private static final int ATTEMPTS_WHEN_THROTTLED = 10;

    private static final Duration MAX_WAIT = Duration.ofSeconds(20);

    private final Backoff backoff = new Backoff(Duration.ofMillis(250), Duration.ofSeconds(2));

    /** Waits until the next attempt, or throws the failure if there is to be none. */
    void await(KubeException e) throws KubeException, InterruptedException {
        Duration delay = backoff.next(e.retryAfter());
        boolean mayPass = e.isExpired() || e.code() == 429 || e.code() >= 500;
        if (!mayPass
                || backoff.failures() >= (e.code() == 429 ? ATTEMPTS_WHEN_THROTTLED : ATTEMPTS)
                || delay.compareTo(MAX_WAIT) > 0) {
            throw e;
        }
        Thread.sleep(delay.toMillis());
    }

    void reset() {
        backoff.reset();
    }
}
