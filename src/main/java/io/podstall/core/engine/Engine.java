package io.podstall.core.engine;

import io.podstall.core.blame.BlameSettings;
import io.podstall.core.blame.IncidentTracker;
import io.podstall.core.blame.NodeHealthTracker;
import io.podstall.core.detect.Classifier;
import io.podstall.core.detect.PodEvents;
import io.podstall.core.repair.Guards;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.RepairSettings;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.PodDetails;
import io.podstall.model.findings.RestoredState;
import io.podstall.model.findings.Signal;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.SlicedTask;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Turns changes into findings, repairs and signals. {@link #apply} only records; findings open when time is advanced.
 * So a saved file can be read whole before it is judged, and a burst of updates to one pod is judged once.
 */
public final class Engine {
    public record Settings(Classifier classifier, RepairSettings repair, ModuleSet modules) {

        private Settings withCachedClassifier() {
            return new Settings(new CachedClassifier(classifier), repair, modules);
        }
    }

    /** How long a node must be better before it is believed. */
    public static final Setting<Duration> HEALTH_HYSTERESIS =
            Setting.duration("detect.healthHysteresis", Duration.ofMinutes(2));

    /** Read from {@code detect.nodeGroupLabels} and {@code publish.ownerLabels}. */
    public static final Setting<BlameSettings> BLAME =
            new Setting<>("detect.nodeGroupLabels", BlameSettings.class, BlameSettings.DEFAULTS);

    private final ModuleContext context;
    private final ClusterState cluster;
    private final EngineClock time;
    private final List<Reconciler<?>> reconcilers;
    private final NodeHealthTracker nodeHealth;
    private boolean current = true;
    private boolean hasRecalledEvents;
    private boolean hasRecalledNotes;
    private int firstReconciler;
    private final IncidentTracker incidents;
    private final SlicedTask preparation = new SlicedTask();
    private long findingsRevision;

    public Engine(Settings settings, Observer observer) {
        context = new ModuleContext(settings.withCachedClassifier(), observer);
        cluster = context.cluster;
        time = context.time;
        reconcilers = context.hooks.reconcilers;
        incidents = new IncidentTracker(
                new ClusterFleet(context), settings.modules().get(BLAME));
        cluster.nodes.onChange(incidents::nodeChanged);
        cluster.pods.onChange(incidents::podChanged);
        context.onEvent(incidents::eventSeen);
        nodeHealth = new NodeHealthTracker(context.get(HEALTH_HYSTERESIS), incidents);
        cluster.nodes.onChange(nodeHealth::changed);
        cluster.nodes.onCompleteness(nodeHealth::invalidate);
        settings.modules().all().forEach(module -> module.install(context));
    }

    public void apply(Change change) {
        if (change instanceof Change.Unreadable object) {
            context.observer.unreadable(object);
        }
        cluster.apply(change);
        context.pods.apply(change);
    }

    /** Call it once the pods are known and before the state is first called current, and then whenever there is news. */
    public void recall(RestoredState earlier) {
        // Later Events are watched as they come.
        if (!hasRecalledEvents) {
            earlier.events().forEach(context.pods::recall);
            hasRecalledEvents = !earlier.events().isEmpty();
        }
        context.findings.recall(earlier, time.now());
        incidents.recall(earlier, time.now());
    }

    /** Takes the {@link Notes} that are stored, once the state is current. Only the first call counts: from then on, this engine has seen as much itself. */
    public void recallNotes(Map<String, String> stored) {
        if (!hasRecalledNotes) {
            hasRecalledNotes = true;
            context.hooks.notes.forEach(notes -> notes.recall(stored));
        }
    }

    /** Has all that waits for a later time judged again. */
    public void clockWasSetBack(Instant now) {
        time.advanceTo(now);
        reconcilers.forEach(Reconciler::clockWasSetBack);
        incidents.clockWasSetBack();
        nodeHealth.invalidate();
    }

    /** Those that are held as evidence for these pods. */
    public List<PodEvents> eventsOf(List<String> podUids) {
        return podUids.stream()
                .flatMap(uid -> Stream.ofNullable(cluster.pods.get(uid)))
                .map(tracked -> tracked.events)
                .toList();
    }

    /** While the state may be stale, deadlines wait: open findings stay, and only regressions can open. */
    public void setCurrent(boolean current) {
        this.current = current;
    }

    /** The same for single kinds, each with the reason. Only what rests on them waits, and it calls for no repair. */
    public void setStale(Map<ResourceKind, String> stale) {
        cluster.setStale(stale);
    }

    /** Moves time on, and judges all that is due. */
    public void advanceTo(Instant instant) {
        advanceTo(instant, () -> true);
    }

    /** Moves time on, and judges what is due for as long as {@code mayGoOn} allows. Returns whether that was all. */
    public boolean advanceTo(Instant instant, BooleanSupplier mayGoOn) {
        time.advanceTo(instant);
        if (context.exclusions.takeChange()) {
            reconcilers.forEach(Reconciler::enqueueAffected);
        }

        // One reconciler may give work to an earlier one.
        do {
            if (!takeTurns(mayGoOn)) {
                return false;
            }
        } while (reconcilers.stream().anyMatch(this::mayRun));
        return true;
    }

    /** Gives each reconciler one turn. Returns false if time ran out. */
    private boolean takeTurns(BooleanSupplier mayGoOn) {
        // After a call that was cut short, the next reconciler goes first, so that none can starve another.
        int first = firstReconciler;
        firstReconciler = 0;
        for (int i = first; i < reconcilers.size(); i++) {
            while (mayRun(reconcilers.get(i))) {
                if (!mayGoOn.getAsBoolean()) {
                    firstReconciler = (i + 1) % reconcilers.size();
                    return false;
                }
                reconcilers.get(i).reconcileNext();
            }
        }
        return true;
    }

    private boolean mayRun(Reconciler<?> reconciler) {
        return (current || !reconciler.needsCurrentState()) && reconciler.hasDue();
    }

    /** All that was applied, or came due, before this instant has been judged. */
    public Instant judgedUntil() {
        Instant until = time.now();
        for (Reconciler<?> reconciler : reconcilers) {
            until = Times.earliest(until, reconciler.judgedUntil());
        }
        return until;
    }

    /**
     * Does the work of {@link #snapshot} for as long as {@code mayGoOn} allows, and returns whether that was all. Until it was,
     * nothing may be applied or advanced.
     */
    public boolean prepareSnapshot(BooleanSupplier mayGoOn) {
        if (preparation.isDone()) {
            preparation.next(
                    this::passOnFindings, () -> incidents.advanceTo(time.now(), preparation), this::updateNodeHealth);
        }
        preparation.run(mayGoOn);
        return preparation.isDone();
    }

    private void passOnFindings() {
        if (context.findings.revision() != findingsRevision) {
            findingsRevision = context.findings.revision();
            Collection<Finding> open = context.findings.open();
            for (UnaryOperator<Collection<Finding>> link : context.hooks.links) {
                open = link.apply(open);
            }
            incidents.setFindings(open, time.now());
        }
    }

    private void updateNodeHealth() {
        if (current
                && nodeHealth.update(
                        cluster.nodes.all(),
                        cluster.nodes.isListed(),
                        cluster.nodes.unreadable(),
                        incidents.open(),
                        time.now())) {
            context.hooks.nodeHealth.forEach(listener -> listener.accept(nodeHealth.signals()));
            context.hooks.incidents.forEach(listener -> listener.accept(incidents.open()));
        }
    }

    /** Costs in proportion to the open findings and the nodes, and next to nothing if none of them has changed. */
    public Snapshot snapshot() {
        prepareSnapshot(() -> true);
        return preparedSnapshot();
    }

    /** Call it once {@link #prepareSnapshot} has returned true. */
    public Snapshot preparedSnapshot() {
        return new Snapshot(findingsView(), signals(), repairs(), guards(), recentlyResolved(), notes());
    }

    private Optional<Map<String, String>> notes() {
        Map<String, String> all = new HashMap<>();
        context.hooks.notes.forEach(notes -> notes.addTo(all));
        return hasRecalledNotes ? Optional.of(Map.copyOf(all)) : Optional.empty();
    }

    private Signal.All signals() {
        Map<String, Signal.OfCache> caches = new TreeMap<>();
        context.hooks.cacheSignals.forEach(source -> caches.putAll(source.get()));
        return new Signal.All(nodeHealth.signals(), Collections.unmodifiableMap(caches));
    }

    private FindingsView findingsView() {
        List<String> staleDisks = new ArrayList<>();
        List<String> notExamined = new ArrayList<>(context.exclusions.notes());
        List<String> volumeNotes = new ArrayList<>();
        for (ClusterState.Gap gap : cluster.gaps()) {
            notExamined.add(gap.note());
            if (gap.kind().isAboutVolumes()) {
                volumeNotes.add(gap.note());
            }
        }
        for (Function<Instant, ModuleContext.DiskGaps> source : context.hooks.diskGaps) {
            ModuleContext.DiskGaps gaps = source.apply(time.now());
            staleDisks.addAll(gaps.nodes());
            notExamined.addAll(gaps.notes());
            volumeNotes.addAll(gaps.notes());
        }
        return new FindingsView(
                time.now(),
                incidents.open(),
                cluster.pods.all().size(),
                cluster.nodes.all().size(),
                new FindingsView.Disks(cluster.reports.all().size(), List.copyOf(staleDisks), List.copyOf(volumeNotes)),
                List.copyOf(notExamined),
                incidents.lingering(),
                incidents.alerts(),
                context.exclusions.ignoredPods());
    }

    private Guards guards() {
        return new Guards(
                context.settings.repair(), cluster.optedOutNamespaces(), nodeHealth.breaker(), Guards.Replica.IDEAL);
    }

    private List<Repair> repairs() {
        List<Repair> all = new ArrayList<>();
        for (Reconciler<?> reconciler : reconcilers) {
            reconciler.addRepairsTo(all);
        }
        if (!cluster.stale.isEmpty()) {
            all.removeIf(repair -> repair.lookups().stream().anyMatch(lookup -> cluster.isStale(lookup.kind())));
        }
        return Collections.unmodifiableList(all);
    }

    public List<Pod> pods(Predicate<Pod> wanted) {
        return cluster.pods.stream().filter(wanted).toList();
    }

    /** The pod is as it was last seen, and the Events are those of its name. */
    public PodDetails details(Pod pod, FindingsView findingsView, Collection<Event> events) {
        return new PodDetailsBuilder(context, cluster).of(pod, findingsView, events);
    }

    public List<Finding> recentlyResolved() {
        return context.findings.resolved(time.now());
    }
}
