package io.podstall.core.engine;

import static java.util.Objects.requireNonNull;

import io.podstall.core.detect.Detector;
import io.podstall.core.detect.PodView;
import io.podstall.core.detect.Suspicion;
import io.podstall.core.repair.Repair;
import io.podstall.model.findings.Fact;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.PodDetails;
import io.podstall.model.findings.Signal;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What one engine offers its modules, and what they have added to it. */
public final class ModuleContext {
    /** Adds to the repairs that earlier modules have proposed for a pod, or replaces them. */
    public interface PodRepairs {
        List<Repair> revise(PodView view, List<Suspicion> suspicions, List<Repair> proposed);
    }

    /**
     * The disks that could not be examined.
     *
     * @param notes say so to the reader
     */
    public record DiskGaps(List<String> nodes, List<String> notes) {}

    public final Engine.Settings settings;
    public final Observer observer;
    public final ClusterState cluster;
    public final EngineClock time = new EngineClock();

    final Hooks hooks = new Hooks();
    final Exclusions exclusions;
    final OpenFindings findings;
    final PodReconciler pods;

    ModuleContext(Engine.Settings settings, Observer observer) {
        this.settings = settings;
        this.observer = observer;

        this.cluster = new ClusterState(settings.modules().resources());
        this.exclusions = new Exclusions(settings.modules(), cluster, observer);
        this.findings = new OpenFindings(observer);
        this.pods = new PodReconciler(this);
        addReconciler(pods);
    }

    public <T> T get(Setting<T> setting) {
        return settings.modules().get(setting);
    }

    /** Has these pods judged again. */
    public void enqueuePods(Collection<String> uids) {
        pods.enqueueAll(
                uids.stream().map(uid -> requireNonNull(cluster.pods.get(uid))).toList());
    }

    /** Makes one of something for each namespace that has thresholds of its own, and one for all the others. */
    public <T> Function<String, T> byNamespace(Function<Overrides.Thresholds, T> make) {
        ModuleSet modules = settings.modules();
        T usual = make.apply(new Overrides.Thresholds(modules, Map.of()));
        Map<String, T> special = new HashMap<>();
        modules.get(Overrides.SETTING)
                .byNamespace()
                .forEach(
                        (namespace, own) -> special.put(namespace, make.apply(new Overrides.Thresholds(modules, own))));
        return namespace -> special.getOrDefault(namespace, usual);
    }

    /** It runs on each pod that concerns some module, whenever the pod, its Events or its node change. */
    public void addDetector(Function<Overrides.Thresholds, Detector> make) {
        Function<String, Detector> byNamespace = byNamespace(make);
        addSharedDetector(view -> byNamespace.apply(view.pod().namespace()).inspect(view));
    }

    /** The same, for a detector that is one for all namespaces. */
    public void addSharedDetector(Detector detector) {
        hooks.detectors.add(detector);
    }

    /** It may add to what any module's detector says of a pod. */
    public void addRefiner(BiFunction<Pod, Suspicion, Suspicion> refiner) {
        hooks.refiners.add(refiner);
    }

    /** It is asked after the detectors have run on a pod. */
    public void addPodRepairs(PodRepairs repairs) {
        hooks.podRepairs.add(repairs);
    }

    /** For subjects other than a pod's present state. Reconcilers take turns in the order in which they were added. */
    public void addReconciler(Reconciler<?> reconciler) {
        hooks.reconcilers.add(reconciler);
    }

    /** The listener gets the pod before and after every update, and also the pod's last state. */
    public void onPodUpdate(BiConsumer<Pod, Pod> listener) {
        hooks.podUpdates.add(listener);
    }

    /** The listener gets each Event that some module needs, whatever it is about. */
    public void onEvent(Consumer<Event> listener) {
        hooks.events.add(listener);
    }

    /** The listener is told whenever the nodes' health has been worked out again. */
    public void onNodeHealth(Consumer<Map<String, Signal.OfNode>> listener) {
        hooks.nodeHealth.add(listener);
    }

    /** The listener gets the open incidents whenever they or the nodes have changed, before the next snapshot. */
    public void onIncidents(Consumer<List<Incident>> listener) {
        hooks.incidents.add(listener);
    }

    /** The source gives the drivers of a pod's volumes by volume name. A claim that has no volume yet has the empty name. */
    public void addStorageDrivers(Function<Pod, Map<String, String>> source) {
        hooks.storageDrivers.add(source);
    }

    /** The link may relate open findings to each other, before they are grouped into incidents. */
    public void addLink(UnaryOperator<Collection<Finding>> link) {
        hooks.links.add(link);
    }

    /** The signals of all sources are published together. */
    public void addCacheSignals(Supplier<Map<String, Signal.OfCache>> source) {
        hooks.cacheSignals.add(source);
    }

    /** They outlast a restart, as long as some repair is enforced. */
    public void addNotes(Notes notes) {
        hooks.notes.add(notes);
    }

    /** The source is asked for each snapshot. */
    public void addDiskGaps(Function<Instant, DiskGaps> source) {
        hooks.diskGaps.add(source);
    }

    /** The part adds to what {@code why} says of a pod. */
    public void addPodDetails(BiFunction<PodDetails, Reconciler.Result, PodDetails> part) {
        hooks.podDetails.add(part);
    }

    public boolean ignores(Pod pod, Kind kind) {
        return exclusions.ignore(pod, kind);
    }

    /** The pod's open finding that has this fact, of whichever kind. */
    public Optional<Finding> openFinding(Pod pod, Class<? extends Fact> fact) {
        return settings.modules().kinds().stream()
                .flatMap(kind -> Stream.ofNullable(findings.get(new Finding.Key(kind, pod.uid()))))
                .filter(finding -> finding.fact(fact).isPresent())
                .findFirst();
    }
}
