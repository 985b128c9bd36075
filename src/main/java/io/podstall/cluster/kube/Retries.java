package io.podstall.cluster.kube;

import io.podstall.model.util.Backoff;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** How long a one-shot command goes on asking a server that is busy. */
final class Retries {
    private static final int ATTEMPTS = 4;
    /** As many as kubectl makes. */
    private static final int ATTEMPTS_WHEN_THROTTLED = 10;

    private static final Duration MAX_WAIT = Duration.ofSeconds(20);

    private Retries() {}

    interface Request<T> {
        T send() throws KubeException;
    }

    /** Throws the last failure. The count of attempts starts again after one that made progress. */
    static <T> T run(Request<T> request, BooleanSupplier madeProgress) throws KubeException, InterruptedException {
        Backoff backoff = new Backoff(Duration.ofMillis(250), Duration.ofSeconds(2));
        while (true) {
            try {
                return request.send();
            } catch (KubeException e) {
                if (madeProgress.getAsBoolean()) {
                    backoff.reset();
                }
                Duration delay = backoff.next(e.retryAfter());
                boolean mayPass = e.isExpired() || e.code() == 429 || e.code() >= 500;
                int attempts = e.code() == 429 ? ATTEMPTS_WHEN_THROTTLED : ATTEMPTS;
                if (!mayPass || backoff.failures() >= attempts || delay.compareTo(MAX_WAIT) > 0) {
                    throw e;
                }
                Thread.sleep(delay.toMillis());
            }
        }
    }
}
