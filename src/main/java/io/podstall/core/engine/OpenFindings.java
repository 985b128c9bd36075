package io.podstall.core.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import io.podstall.core.blame.IncidentTracker;
import io.podstall.model.findings.Alert;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.RestoredState;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The findings that are open, and those of the recent past. */
final class OpenFindings {
    private static final int MAX_RESOLVED = 5000;
    private static final Duration RESOLVED_RETENTION = Duration.ofHours(6);

    private final Map<Finding.Key, Finding> open = new HashMap<>();
    private final Deque<Finding> resolved = new ArrayDeque<>();
    private final Map<Finding.Key, Instant> openElsewhereUntil = new HashMap<>();
    private final Observer observer;
    private @Nullable List<Finding> resolvedCopy;
    private long revision;

    OpenFindings(Observer observer) {
        this.observer = observer;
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
            openElsewhereUntil.remove(key);
            Finding past = finding.resolved(now);
            resolved.addLast(past);
            resolvedCopy = null;
            if (resolved.size() > MAX_RESOLVED) {
                resolved.removeFirst();
            }
            observer.resolved(past);
        }
    }

    /** Takes those that the leader, or an earlier run, had open. They need not pass their thresholds again. */
    void recall(RestoredState earlier, Instant now) {
        openElsewhereUntil.clear();
        earlier.alerts().stream()
                .filter(Alert::isCurrent)
                .flatMap(alert -> alert.audience().sample().stream())
                .forEach(key -> openElsewhereUntil.put(key, now.plus(IncidentTracker.LONGEST_CARRY)));
    }

    boolean isOpenElsewhere(Finding.Key key, Instant now) {
        return now.isBefore(openElsewhereUntil.getOrDefault(key, Instant.MIN));
    }

    /** Grows whenever the open findings may have changed. */
    long revision() {
        return revision;
    }

    @Nullable
    Finding get(Finding.Key key) {
        return open.get(key);
    }

    Collection<Finding> open() {
        return open.values();
    }

    List<Finding> resolved(Instant now) {
        while (!resolved.isEmpty()
                && !now.isBefore(
                        requireNonNull(resolved.getFirst().resolvedAt()).plus(RESOLVED_RETENTION))) {
            resolved.removeFirst();
            resolvedCopy = null;
        }
        resolvedCopy = requireNonNullElseGet(resolvedCopy, () -> List.copyOf(resolved));
        return resolvedCopy;
    }
}
