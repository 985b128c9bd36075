package io.podstall.engine;

import io.podstall.detect.Suspicion;
import io.podstall.model.Finding;
import io.podstall.model.ResourceKind;
import io.podstall.model.Times;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Subjects of one sort, each judged when something that bears on it changes or a deadline of its own passes. */
abstract class Docket<K> {
    final Workspace shared;
    final ClusterState cluster;
    final EngineClock time;

    private final OpenFindings findings;
    private final Set<ResourceKind> needs;
    /** Those that changed, in order, each with when it first did. */
    private final Map<K, Instant> changed = new LinkedHashMap<>();

    private final DeadlineQueue<K> agenda = new DeadlineQueue<>();
    private final Map<K, Set<Finding.Key>> open = new HashMap<>();

    private boolean deadlineIsNext;
    private Instant pausedUntil = Instant.MIN;

    /** It pauses while any of the kinds that it needs is stale. */
    Docket(Workspace shared, ResourceKind... needs) {
        this.needs = Set.of(needs);
        this.shared = shared;
        this.cluster = shared.cluster();
        this.time = shared.time();
        this.findings = shared.findings();
    }

    /** All that may be wrong with the subject, now or later. */
    abstract List<Suspicion> inspect(K subject);

    final void reconsider(K subject) {
        changed.putIfAbsent(subject, time.now);
    }

    /** Lets changes that come in a burst share one judgement. */
    final void reconsiderBy(K subject, Instant latest) {
        agenda.scheduleBy(subject, latest);
    }

    /** Closes the case without waiting for its turn. */
    final void acquit(K subject) {
        changed.remove(subject);
        agenda.cancel(subject);
        settle(subject, Set.of());
    }

    final boolean hasDue() {
        return !isPaused() && (!changed.isEmpty() || agenda.hasDue(time.now));
    }

    /** Since when its oldest work has waited, or the present. Time spent paused does not count. */
    final Instant judgedUntil() {
        if (isPaused()) {
            pausedUntil = time.now;
        }
        Instant oldest = Times.earliest(
                agenda.earliest(),
                changed.isEmpty() ? time.now : changed.values().iterator().next());
        return Times.latest(oldest, pausedUntil);
    }

    private boolean isPaused() {
        return !cluster.stale.isEmpty() && !Collections.disjoint(needs, cluster.stale.keySet());
    }

    /** Deadlines and changes take turns, so that a flood of either cannot keep the other waiting. */
    private K takeNext() {
        deadlineIsNext = !deadlineIsNext;
        K subject = changed.isEmpty() || (deadlineIsNext && agenda.hasDue(time.now))
                ? agenda.take()
                : changed.keySet().iterator().next();
        changed.remove(subject);
        agenda.cancel(subject);
        return subject;
    }

    final void judgeNext() {
        K subject = takeNext();
        Set<Finding.Key> holding = new HashSet<>();
        for (Suspicion suspicion : inspect(subject)) {
            if (suspicion.holdsAt(time.now)) {
                findings.put(suspicion.finding(), time.now);
                holding.add(suspicion.finding().key());
            }
            reconsiderBy(subject, suspicion.nextChangeAfter(time.now));
        }
        settle(subject, holding);
    }

    private void settle(K subject, Set<Finding.Key> holding) {
        Set<Finding.Key> held = holding.isEmpty() ? open.remove(subject) : open.put(subject, Set.copyOf(holding));
        if (held != null) {
            held.stream().filter(key -> !holding.contains(key)).forEach(key -> findings.resolve(key, time.now));
        }
    }
}
