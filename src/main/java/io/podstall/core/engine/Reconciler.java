package io.podstall.core.engine;

import io.podstall.core.detect.Suspicion;
import io.podstall.core.repair.Repair;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Quiet;
import io.podstall.model.findings.StaysOpen;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Subjects of one sort, each judged when something that bears on it changes or a deadline of its own passes. */
public abstract class Reconciler<K> {
    /** All that may be wrong with a subject, now or later, and what could be done about it. */
    public record Result(List<Suspicion> suspicions, List<Repair> repairs) {
        public static final Result NONE = new Result(List.of());

        public Result(List<Suspicion> suspicions) {
            this(suspicions, List.of());
        }
    }

    /** What an open finding has turned into, and is not believed yet. */
    private record Pending(String cause, Instant since) {}

    protected final ModuleContext context;
    protected final ClusterState cluster;
    protected final EngineClock time;

    private final OpenFindings findings;
    private final Set<ResourceKind> needs;
    /** Those that changed, in order, each with when it first did. */
    private final Map<K, Instant> changed = new LinkedHashMap<>();

    private final DeadlineQueue<K> deadlines = new DeadlineQueue<>();
    private final Map<K, Set<Finding.Key>> open = new HashMap<>();

    private final Map<K, List<Repair>> proposed = new HashMap<>();
    private final Map<Finding.Key, Pending> pending = new HashMap<>();
    private final Set<K> excluded = new HashSet<>();
    private boolean deadlineIsNext;
    private Instant pausedUntil = Instant.MIN;

    /** It pauses while any of the kinds that it needs is stale. */
    protected Reconciler(ModuleContext context, ResourceKind... needs) {
        this.needs = Set.of(needs);
        this.context = context;
        this.cluster = context.cluster;
        this.time = context.time;
        this.findings = context.findings;
    }

    protected abstract Result reconcile(K subject);

    /** False if its findings rest on changes that were seen, and so stay true while the watches are out of sync. */
    protected boolean needsCurrentState() {
        return true;
    }

    protected final void enqueue(K subject) {
        changed.putIfAbsent(subject, time.now());
    }

    /** Lets changes that come in a burst share one judgement. */
    protected final void enqueueBy(K subject, Instant latest) {
        deadlines.scheduleBy(subject, latest);
    }

    /** Resolves its findings without waiting for its turn. */
    protected final void forget(K subject) {
        changed.remove(subject);
        deadlines.cancel(subject);
        proposed.remove(subject);
        excluded.remove(subject);
        settle(subject, Set.of());
    }

    /** For when an annotation that leaves findings out has changed. */
    final void enqueueAffected() {
        Stream.concat(open.keySet().stream(), excluded.stream()).forEach(this::enqueue);
    }

    /** Deadlines that were set by a clock that was ahead would otherwise wait for it to get there again. */
    final void clockWasSetBack() {
        pending.clear();
        deadlines.keys().forEach(this::enqueue);
    }

    final boolean hasDue() {
        return !isPaused() && (!changed.isEmpty() || deadlines.hasDue(time.now()));
    }

    /** Since when its oldest work has waited, or the present. Time spent paused does not count. */
    final Instant judgedUntil() {
        if (isPaused()) {
            pausedUntil = time.now();
        }
        Instant oldest = Times.earliest(
                deadlines.earliest(),
                changed.isEmpty() ? time.now() : changed.values().iterator().next());
        return Times.latest(oldest, pausedUntil);
    }

    private boolean isPaused() {
        return !cluster.stale.isEmpty() && !Collections.disjoint(needs, cluster.stale.keySet());
    }

    /** Deadlines and changes take turns, so that a flood of either cannot keep the other waiting. */
    private K next() {
        deadlineIsNext = !deadlineIsNext;
        return changed.isEmpty() || (deadlineIsNext && deadlines.hasDue(time.now()))
                ? deadlines.take()
                : changed.keySet().iterator().next();
    }

    final void addRepairsTo(List<Repair> all) {
        proposed.values().forEach(all::addAll);
    }

    final void reconcileNext() {
        reconcileNow(next());
    }

    protected final void reconcileNow(K subject) {
        changed.remove(subject);
        deadlines.cancel(subject);
        Result result = withoutExcluded(subject, reconcile(subject));
        proposed.compute(subject, (key, earlier) -> result.repairs().isEmpty() ? null : result.repairs());
        Set<Finding.Key> holding = new HashSet<>();
        for (Suspicion suspected : result.suspicions()) {
            Finding finding = suspected.finding();
            Suspicion suspicion =
                    staysOpen(subject, finding) ? new Suspicion(finding, Instant.MIN, suspected.until()) : suspected;
            if (suspicion.holdsAt(time.now())) {
                if (mayReplace(subject, finding)) {
                    findings.put(finding, time.now());
                }
                holding.add(finding.key());
            }
            enqueueBy(subject, suspicion.nextChangeAfter(time.now()));
        }
        for (Finding.Key key : open.getOrDefault(subject, Set.of())) {
            if (!holding.contains(key) && !mayEnd(subject, key)) {
                holding.add(key);
            }
        }
        settle(subject, holding);
    }

    /** Whether some finding of the subject outlasts its fault for a moment. */
    final boolean endsLate(K subject) {
        return open.getOrDefault(subject, Set.of()).stream()
                .flatMap(key -> Stream.ofNullable(findings.get(key)))
                .anyMatch(finding -> !steadiness(finding).endsAfter().isZero());
    }

    private boolean mayReplace(K subject, Finding finding) {
        Finding held = findings.get(finding.key());
        if (held == null || held.cause().equals(finding.cause())) {
            pending.remove(finding.key());
            return true;
        }
        Duration wait = Collections.max(
                List.of(steadiness(held).newCauseAfter(), steadiness(finding).newCauseAfter()));
        return hasLasted(subject, finding.key(), finding.cause(), wait);
    }

    private boolean mayEnd(K subject, Finding.Key key) {
        Finding held = findings.get(key);
        if (held == null || hasLasted(subject, key, "", steadiness(held).endsAfter())) {
            return true;
        }
        if (held.fact(Quiet.class).isEmpty()) {
            findings.put(held.with(new Quiet(time.now())), time.now());
        }
        return false;
    }

    /** Whether the finding has had this other cause, or if that is empty none, for long enough. If not, the subject is due then. */
    private boolean hasLasted(K subject, Finding.Key key, String cause, Duration wait) {
        Pending change = pending.merge(
                key,
                new Pending(cause, time.now()),
                (earlier, next) -> earlier.cause().equals(cause) ? earlier : next);
        Instant due = change.since().plus(wait);
        if (time.now().isBefore(due)) {
            enqueueBy(subject, due);
            return false;
        }
        pending.remove(key);
        return true;
    }

    private static StaysOpen steadiness(Finding finding) {
        return finding.fact(StaysOpen.class).orElse(StaysOpen.WHILE_SUSPECTED);
    }

    private boolean staysOpen(K subject, Finding finding) {
        return finding.fact(StaysOpen.class).isPresent()
                && (open.getOrDefault(subject, Set.of()).contains(finding.key())
                        || findings.isOpenElsewhere(finding.key(), time.now()));
    }

    /** A finding that is left out calls for no repair either. */
    private Result withoutExcluded(K subject, Result result) {
        excluded.remove(subject);
        if (context.exclusions.isEmpty()) {
            return result;
        }
        Set<Finding.Key> disabled = result.suspicions().stream()
                .map(Suspicion::finding)
                .filter(context.exclusions::cover)
                .map(Finding::key)
                .collect(Collectors.toCollection(HashSet::new));
        if (!disabled.isEmpty()) {
            excluded.add(subject);
        }
        return new Result(
                result.suspicions().stream()
                        .filter(suspicion ->
                                !disabled.contains(suspicion.finding().key()))
                        .toList(),
                result.repairs().stream()
                        .filter(repair -> !disabled.contains(repair.about().finding()))
                        .toList());
    }

    private void settle(K subject, Set<Finding.Key> holding) {
        Set<Finding.Key> held = holding.isEmpty() ? open.remove(subject) : open.put(subject, Set.copyOf(holding));
        if (held != null) {
            held.stream().filter(key -> !holding.contains(key)).forEach(key -> {
                pending.remove(key);
                findings.resolve(key, time.now());
            });
        }
    }
}
