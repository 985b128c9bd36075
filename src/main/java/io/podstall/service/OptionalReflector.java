package io.podstall.service;

import io.podstall.kube.Feed;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The feed of a kind that detection can do without. It makes the service blind only briefly, and never by failing. */
final class OptionalReflector {
    private static final Logger LOG = LoggerFactory.getLogger(OptionalReflector.class);

    /** How long a list or a replay is waited for. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    final Feed feed;
    private long currentAt = System.nanoTime();
    private @Nullable String staleBecause;

    OptionalReflector(Feed feed) {
        this.feed = feed;
    }

    /** Why the service should wait for it, or null. */
    @Nullable
    String blindness() {
        String reason = feed.blindness();
        if (reason == null) {
            if (staleBecause != null) {
                LOG.info("{} can be read again", feed.kind().plural());
            }
            currentAt = System.nanoTime();
            staleBecause = null;
        } else if (staleBecause != null || feed.isFailing() || System.nanoTime() - currentAt > PATIENCE.toNanos()) {
            if (staleBecause == null) {
                LOG.warn("going on without {}: {}", feed.kind().plural(), reason);
            }
            staleBecause = reason;
        }
        return staleBecause == null ? reason : null;
    }

    /** As of the last call of {@link #blindness}. */
    @Nullable
    String staleBecause() {
        return staleBecause;
    }
}
