package io.podstall.features.imagecache;

import io.podstall.core.detect.Suspicion;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.RepairSettings;
import io.podstall.features.termination.ForceDelete;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Signal;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The findings, repairs and signal of one cache. */
public record CacheFaults(CacheView view, CacheSettings settings) {
    private static final int MAX_LINES = 5;
    private static final int MAX_NAMES = 5;
    private static final int MAX_BLOCKED_NAMED = 100;

    public List<Suspicion> suspicions() {
        return Stream.of(
                        wedged(),
                        operationFailed(),
                        imageMissing(),
                        unresponsive(),
                        purgeLost(),
                        purgeIncomplete(),
                        imageLeftBehind())
                .flatMap(Optional::stream)
                .toList();
    }

    public List<Repair> repairs(RepairSettings repair, Instant now) {
        List<Repair> repairs = new ArrayList<>(RetryCache.allFor(view, repair, settings));
        if (isWedged(now)) {
            boolean mayForce = repair.mode(ForceDelete.TYPE).compareTo(repair.mode(UnwedgeCache.TYPE)) >= 0;
            repairs.add(UnwedgeCache.of(view, settings, mayForce));
        }
        return repairs;
    }

    public Signal.OfCache signal(Instant now) {
        Set<String> blocked = new TreeSet<>(view.spread().down());
        Set<String> causes = new TreeSet<>();
        blocked.addAll(view.troubles().keySet());
        view.troubles().values().forEach(troubles -> troubles.forEach(trouble -> causes.add(trouble.cause())));
        for (CacheView.Fault fault : view.faults()) {
            blocked.add(fault.failure().hostname());
            causes.add(fault.diagnosis().cause());
        }
        Stream.of(unresponsive(), purgeLost(), purgeIncomplete(), imageLeftBehind())
                .flatMap(Optional::stream)
                .filter(suspicion -> suspicion.holdsAt(now))
                .forEach(suspicion -> causes.add(suspicion.finding().cause()));
        return new Signal.OfCache(
                view.cache().subject().qualifiedName(),
                state(now),
                view.spread().coverage(),
                blocked.size(),
                blocked.stream().limit(MAX_BLOCKED_NAMED).toList(),
                List.copyOf(causes));
    }

    private Signal.State state(Instant now) {
        ImageCache.Operation operation = view.cache().operation();
        if (operation.isProcessing()) {
            return isWedged(now) ? Signal.State.WEDGED : Signal.State.PROCESSING;
        }
        if (view.hasUnpurgedNodes()
                || purgeLost().filter(suspicion -> suspicion.holdsAt(now)).isPresent()) {
            return Signal.State.FAILED;
        }
        if (!operation.hasSucceeded()) {
            return operation.hasFailed() ? Signal.State.FAILED : Signal.State.PENDING;
        }
        if (operation.isPurge()) {
            return Signal.State.PURGED;
        }
        return view.spread().coverage().missing() > 0 ? Signal.State.INCOMPLETE : Signal.State.READY;
    }

    boolean isWedged(Instant now) {
        return wedged().filter(suspicion -> suspicion.holdsAt(now)).isPresent();
    }

    private Optional<Suspicion> wedged() {
        ImageCache.Operation operation = view.cache().operation();
        if (!operation.isProcessing() || view.memory().controller().isHeldBySurge()) {
            return Optional.empty();
        }
        UnwedgeCache wedge = UnwedgeCache.of(view, settings, false);
        String over = wedge.hasEnded()
                ? "its jobs have finished and been deleted"
                : "its deadline of " + Times.format(settings.pullDeadline()) + " has passed";
        List<Evidence> evidence = new ArrayList<>(List.of(
                Evidence.seen(operation.reason() + " has been Processing since " + Times.format(operation.startedAt())),
                Evidence.inferred(over + ", the controller has had time to finish, and periodic refresh skips it")));
        wedge.surplusPods().stream()
                .limit(MAX_LINES)
                .forEach(pod -> evidence.add(Evidence.seen(
                        "pod " + pod.name() + " is a second one for its job, which stops the controller")));
        return Optional.of(
                new Suspicion(finding(CacheCause.WEDGED, wedge.overdueAt(), evidence, Map.of()), wedge.dueAt()));
    }

    private Optional<Suspicion> unresponsive() {
        ImageCache.Operation operation = view.cache().operation();
        Requests requests = view.memory().requests();
        ControllerView controller = view.memory().controller();
        if (operation.status().isEmpty()) {
            return unanswered(
                    Times.orElse(view.cache().createdAt(), view.memory().firstSeenAt()),
                    Times.NEVER,
                    "it has had no status since it was created");
        }
        if (Times.isKnown(requests.pending().unansweredSince())) {
            Instant until = Times.isKnown(requests.pending().withdrawnAt())
                    ? requests.pending().withdrawnAt().plus(Requests.SETTLE)
                    : Times.NEVER;
            return unanswered(
                    requests.pending().unansweredSince(),
                    until,
                    "no operation has begun since it was annotated or edited");
        }
        // A controller that restarts refreshes at once, so if this was the last operation, the next refresh is still
        // due.
        boolean periodic = operation.isRefresh()
                && operation.isOver()
                && Duration.between(controller.refreshedAt(), operation.startedAt())
                                .abs()
                                .compareTo(ControllerHistory.SAME_REFRESH)
                        <= 0;
        return periodic && controller.refreshesOnTime(settings)
                ? unanswered(
                        controller.refreshFrom(
                                operation
                                        .endedAt()
                                        .plus(ControllerHistory.SAME_REFRESH)
                                        .plusSeconds(1),
                                settings),
                        Times.NEVER,
                        "the periodic refresh has not come")
                : Optional.empty();
    }

    private Optional<Suspicion> unanswered(Instant since, Instant until, String seen) {
        List<Evidence> evidence = List.of(
                Evidence.seen(seen),
                Evidence.inferred("kube-fledged's controller is down, or cannot write to the cache"));
        return Times.isKnown(since)
                ? Optional.of(new Suspicion(
                        finding(CacheCause.CONTROLLER_UNRESPONSIVE, since, evidence, Map.of()),
                        since.plus(Requests.PICK_UP),
                        until))
                : Optional.empty();
    }

    private Optional<Suspicion> purgeLost() {
        ImageCache.Operation operation = view.cache().operation();
        if (view.hasOvertakenPurge()) {
            List<Evidence> evidence = List.of(
                    Evidence.seen("its purge began while images were being pulled"),
                    Evidence.inferred("some pulls may have ended after the deletions"));
            return Optional.of(new Suspicion(
                    finding(CacheCause.PURGE_LOST, operation.endedAt(), evidence, Map.of()),
                    operation.endedAt().plus(CacheHistory.IMAGE_LIST_LAG)));
        }
        List<Evidence> evidence = List.of(
                Evidence.seen("it is annotated for a purge, but its latest operation is " + operation.reason()),
                Evidence.inferred("the controller was down or restarted, and it keeps the images"));
        return view.hasUnservedPurge()
                ? Optional.of(new Suspicion(
                        finding(CacheCause.PURGE_LOST, operation.startedAt(), evidence, Map.of()), Instant.MIN))
                : Optional.empty();
    }

    private Optional<Suspicion> purgeIncomplete() {
        if (!view.hasUnpurgedNodes()) {
            return Optional.empty();
        }
        List<String> nodes = view.leftovers().unpurged();
        List<Evidence> evidence = List.of(
                Evidence.seen("its latest operation is a purge, but its images may still be on "
                        + Text.some(nodes, MAX_NAMES)),
                Evidence.inferred(
                        "the purge passed over them, as they lacked the label " + Names.CACHE_READY + "=true"));
        Instant since = view.cache().operation().endedAt();
        return Optional.of(new Suspicion(
                finding(CacheCause.PURGE_INCOMPLETE, since, evidence, Map.of("nodes", Integer.toString(nodes.size()))),
                Instant.MIN));
    }

    private Optional<Suspicion> imageLeftBehind() {
        Leftovers.View leftovers = view.leftovers();
        if (leftovers.leftBehind().isEmpty()) {
            return Optional.empty();
        }
        List<Evidence> evidence = new ArrayList<>();
        leftovers.leftBehind().entrySet().stream()
                .limit(MAX_LINES)
                .forEach(image ->
                        evidence.add(Evidence.seen(image.getKey() + " was removed from the cache, but may still be on "
                                + Text.some(image.getValue(), MAX_NAMES))));
        evidence.add(Evidence.inferred(
                "the controller ignored that edit, because an operation that podstall had begun was running"));
        Finding finding = finding(CacheCause.IMAGE_LEFT_BEHIND, leftovers.editedAt(), evidence, Map.of())
                .withAdvice(CacheCause.adviceToRemove(leftovers.leftBehind().keySet()));
        return Optional.of(new Suspicion(finding, Instant.MIN, leftovers.reportedUntil()));
    }

    private Optional<Suspicion> operationFailed() {
        ImageCache.Operation last = view.last();
        if (last == null || !last.hasFailed()) {
            return Optional.empty();
        }
        List<Evidence> evidence = new ArrayList<>(
                List.of(Evidence.seen(last.reason() + " ended " + last.status() + " at " + Times.format(last.endedAt())
                        + (view.faults().isEmpty() ? Evidence.detail(last.message()) : ""))));
        Map<String, List<CacheView.Fault>> byCause = view.faults().stream()
                .collect(Collectors.groupingBy(fault -> fault.diagnosis().cause(), TreeMap::new, Collectors.toList()));
        byCause.values().stream().limit(MAX_LINES).forEach(faults -> evidence.add(Evidence.seen(describe(faults))));
        Map<String, String> details = Map.of("operation", last.reason(), "causes", String.join(",", byCause.keySet()));
        String annotation = Trigger.of(view.lastWasPurge()).annotation;
        Finding failed = finding(CacheCause.OPERATION_FAILED, view.memory().failingSince(), evidence, details)
                .withAdvice(CacheCause.adviceToRunAgain(annotation));
        return Optional.of(new Suspicion(failed, Instant.MIN));
    }

    private static String describe(List<CacheView.Fault> faults) {
        JobFailure first = faults.get(0).diagnosis();
        return first.cause() + " in " + Text.count(faults.size(), "job") + ", for "
                + some(faults, ImageCache.Failure::image) + " on " + some(faults, ImageCache.Failure::hostname)
                + Evidence.detail(first.evidence());
    }

    private static String some(List<CacheView.Fault> faults, Function<ImageCache.Failure, String> name) {
        return Text.some(
                faults.stream()
                        .map(CacheView.Fault::failure)
                        .map(name)
                        .distinct()
                        .sorted()
                        .toList(),
                MAX_NAMES);
    }

    private Optional<Suspicion> imageMissing() {
        ImageCache.Operation last = view.last();
        if (last == null || view.spread().overdue().isEmpty()) {
            return Optional.empty();
        }
        List<Evidence> evidence = new ArrayList<>();
        view.spread().overdue().entrySet().stream()
                .limit(MAX_LINES)
                .forEach(image -> evidence.add(
                        Evidence.seen(image.getKey() + " is not listed by " + Text.some(image.getValue(), MAX_NAMES))));
        evidence.add(Evidence.inferred(
                "the cache reported success, so the kubelet has removed the image, or no job pulled it"));
        int missing =
                view.spread().overdue().values().stream().mapToInt(List::size).sum();
        Map<String, String> details = Map.of("missing", Integer.toString(missing), "severity", "info");
        return Optional.of(
                new Suspicion(finding(CacheCause.IMAGE_MISSING, last.endedAt(), evidence, details), Instant.MIN));
    }

    private Finding finding(CacheCause cause, Instant since, List<Evidence> evidence, Map<String, String> details) {
        Subject cache = view.cache().subject();
        Workload owner = new Workload(cache.namespace(), cache.kind(), cache.name(), "", cache.name());
        return Finding.of(
                ImageCacheModule.KIND,
                cause,
                cache,
                null,
                since,
                List.copyOf(evidence),
                Collections.unmodifiableMap(new TreeMap<>(details)),
                new Suspects(Blame.Kind.CACHE, false, owner, null));
    }
}
