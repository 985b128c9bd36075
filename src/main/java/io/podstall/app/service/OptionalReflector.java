package io.podstall.app.service;

import io.podstall.cluster.kube.Reflector;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The reflector of a kind that detection can do without. The service waits for it only briefly, and stays ready if it fails. */
final class OptionalReflector {
    private static final Logger LOG = LoggerFactory.getLogger(OptionalReflector.class);

    /** How long a list or a replay is waited for. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    final Reflector reflector;
    private long currentAt = System.nanoTime();
    private @Nullable String staleBecause;

    OptionalReflector(Reflector reflector) {
        this.reflector = reflector;
    }

    /** Why the service should wait for it, or null. */
    @Nullable
    String notSynced() {
        String reason = reflector.notSynced();
        if (reason == null) {
            if (staleBecause != null) {
                LOG.info("{} can be read again", reflector.kind().plural());
            }
            currentAt = System.nanoTime();
            staleBecause = null;
        } else if (staleBecause != null
                || reflector.isFailing()
                || System.nanoTime() - currentAt > PATIENCE.toNanos()) {
            if (staleBecause == null) {
                LOG.warn("going on without {}: {}", reflector.kind().plural(), reason);
            }
            staleBecause = reason;
        }
        return staleBecause == null ? reason : null;
    }

    /** As of the last call of {@link #notSynced}. */
    @Nullable
    String staleBecause() {
        return staleBecause;
    }
}
