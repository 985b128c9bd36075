package io.podstall.core.engine;

import static java.util.Objects.requireNonNull;

import io.podstall.core.detect.Detector;
import io.podstall.core.detect.PodView;
import io.podstall.core.detect.Suspicion;
import io.podstall.core.repair.Repair;
import io.podstall.model.findings.Fact;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.PodDetails;
import io.podstall.model.findings.Signal;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What one engine offers its modules, and what they have added to it. */
public final class ModuleContext {
    /** Adds to the repairs that earlier modules have proposed for a pod, or replaces them. */
    public interface PodRepairs {
        List<Repair> revise(PodView view, List<Suspicion> suspicions, List<Repair> proposed);
    }

    public final Engine.Settings settings;
    public final Observer observer;
    public final ClusterState cluster;
    public final EngineClock time = new EngineClock();

    /** Run on each pod that concerns some module, whenever it, its Events or its node change. */
    public final List<Detector> detectors = new ArrayList<>();

    public final List<PodRepairs> podRepairs = new ArrayList<>();

    /** For subjects other than a pod's present state. They take turns in this order, after the pods. */
    public final List<Reconciler<?>> reconcilers = new ArrayList<>();

    /** Shown every update of every pod, before and after, and also its last state. */
    public final List<BiConsumer<Pod, Pod>> podUpdates = new ArrayList<>();

    /** Shown each Event that some module needs, whatever it is about. */
    public final List<Consumer<Event>> events = new ArrayList<>();

    /** Each gives the drivers of a pod's volumes, by the volume's name; a claim that has none yet has the empty name. */
    public final List<Function<Pod, Map<String, String>>> storageDrivers = new ArrayList<>();

    /** Told whenever the nodes' health has been worked out again. */
    public final List<Consumer<Map<String, Signal.OfNode>>> nodeHealth = new ArrayList<>();

    /** May relate open findings to each other, before they are grouped into incidents. */
    public final List<UnaryOperator<Collection<Finding>>> links = new ArrayList<>();

    public final List<UnaryOperator<Snapshot>> snapshotParts = new ArrayList<>();
    public final List<BiFunction<PodDetails, Reconciler.Result, PodDetails>> detailsParts = new ArrayList<>();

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
        reconcilers.add(pods);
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

    public void addDetector(Function<Overrides.Thresholds, Detector> make) {
        Function<String, Detector> byNamespace = byNamespace(make);
        detectors.add(view -> byNamespace.apply(view.pod().namespace()).inspect(view));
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
