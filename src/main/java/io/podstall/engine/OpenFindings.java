package io.podstall.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import io.podstall.model.Finding;
import io.podstall.model.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The findings that are open, and those of the recent past. */
final class OpenFindings {
    private static final int MAX_RESOLVED = 5000;
    private static final Duration RESOLVED_RETENTION = Duration.ofHours(6);

    private final Map<Finding.Key, Finding> open = new HashMap<>();
    private final Cache<Long, Finding> resolved;
    private final Observer observer;
    private long resolutions;
    private long revision;

    OpenFindings(Observer observer, Ticker ticker) {
        this.observer = observer;
        this.resolved = Caffeine.newBuilder()
                .expireAfterWrite(RESOLVED_RETENTION)
                .ticker(ticker)
                .executor(Runnable::run)
                .build();
    }

    /** Opens the finding, or updates it. A new cause is a new finding. */
    void put(Finding finding, Instant now) {
        Finding before = open.get(finding.key());
        if (before != null && before.cause().equals(finding.cause())) {
            // Evidence comes and goes, but a fault does not get younger.
            Finding updated = finding.withSince(before.since());
            if (!updated.equals(before)) {
                revision++;
                open.put(finding.key(), updated);
            }
            return;
        }
        revision++;
        resolve(finding.key(), now);
        Finding opened = finding.withSince(Times.orElse(finding.since(), now));
        open.put(opened.key(), opened);
        observer.opened(opened);
    }

    void resolve(Finding.Key key, Instant now) {
        Finding finding = open.remove(key);
        if (finding != null) {
            revision++;
            Finding past = finding.resolved(now);
            // Bounded by hand, since eviction by size would favour the old over the new.
            resolved.invalidate(resolutions - MAX_RESOLVED);
            resolved.put(resolutions++, past);
            observer.resolved(past);
        }
    }

    /** Grows whenever the open findings may have changed. */
    long revision() {
        return revision;
    }

    Collection<Finding> open() {
        return open.values();
    }

    List<Finding> resolved() {
        return List.copyOf(resolved.asMap().values());
    }
}
