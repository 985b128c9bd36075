package io.podstall.core.engine;

import io.podstall.core.detect.Detector;
import io.podstall.core.detect.Suspicion;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.PodDetails;
import io.podstall.model.findings.Signal;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** What the modules have registered with one engine, in the order in which they did. {@link ModuleContext} explains each. */
final class Hooks {
    final List<Detector> detectors = new ArrayList<>();
    final List<BiFunction<Pod, Suspicion, Suspicion>> refiners = new ArrayList<>();
    final List<ModuleContext.PodRepairs> podRepairs = new ArrayList<>();
    final List<Reconciler<?>> reconcilers = new ArrayList<>();
    final List<BiConsumer<Pod, Pod>> podUpdates = new ArrayList<>();
    final List<Consumer<Event>> events = new ArrayList<>();
    final List<Function<Pod, Map<String, String>>> storageDrivers = new ArrayList<>();
    final List<Consumer<Map<String, Signal.OfNode>>> nodeHealth = new ArrayList<>();
    final List<Consumer<List<Incident>>> incidents = new ArrayList<>();
    final List<UnaryOperator<Collection<Finding>>> links = new ArrayList<>();
    final List<Supplier<Map<String, Signal.OfCache>>> cacheSignals = new ArrayList<>();
    final List<Notes> notes = new ArrayList<>();
    final List<Function<Instant, ModuleContext.DiskGaps>> diskGaps = new ArrayList<>();
    final List<BiFunction<PodDetails, Reconciler.Result, PodDetails>> podDetails = new ArrayList<>();
}
