package io.podstall.features.scheduling;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.podstall.core.engine.ClusterState;
import io.podstall.core.engine.EngineClock;
import io.podstall.core.engine.Index;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Siblings;
import io.podstall.core.engine.Store;
import io.podstall.features.volumes.Claim;
import io.podstall.features.volumes.VolumesModule;
import io.podstall.model.findings.Subcause;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Placement;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Resources;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

final class ClusterSurroundings implements Surroundings {
    private static final long MAX_CLAIM_BYTES = 8 << 20;
    private static final int EVENT_BYTES = 400;
    private static final int MAX_CACHED = 2000;

    /** The pods of one scale-up are created over about this long. */
    private static final Duration BURST = Duration.ofMinutes(1);

    /** Working it out visits every pod. */
    private static final Duration ROOM_LASTS = Duration.ofSeconds(30);

    private final ClusterState cluster;
    private final EngineClock time;
    private final Store<Volume> volumes;
    private final Store<StorageClass> classes;
    private final Store<Claim> claims;
    private final Siblings<Instant> siblings;

    /** The latest promise of a node to any pod of each revision. */
    private final Cache<Workload, Event> promises = Caffeine.newBuilder()
            .maximumSize(MAX_CACHED)
            .executor(Runnable::run)
            .build();

    /** By the claim's qualified name. The controller repeats them for as long as they hold. */
    private final Cache<String, Event> claimEvents;

    /** The pods of a backlog have few placements between them. */
    private final Cache<Placement, NodeFit> fits = Caffeine.newBuilder()
            .maximumSize(MAX_CACHED)
            .executor(Runnable::run)
            .build();

    private final Cache<Placement, Room> rooms = Caffeine.newBuilder()
            .maximumSize(MAX_CACHED)
            .executor(Runnable::run)
            .build();
    private final Map<String, Resources> taken = new HashMap<>();
    private Instant roomsUntil = Times.UNKNOWN;

    ClusterSurroundings(ModuleContext context) {
        cluster = context.cluster;
        time = context.time;
        volumes = cluster.store(SchedulingModule.VOLUMES);
        classes = cluster.store(SchedulingModule.CLASSES);
        claims = cluster.store(VolumesModule.CLAIMS);
        siblings = Siblings.ofRevision(
                context,
                pods -> pods.stream().map(ClusterSurroundings::ranUntil).reduce(Times.UNKNOWN, Times::latest),
                Unschedulable::awaitsNode);
        claimEvents = Caffeine.newBuilder()
                .maximumWeight(MAX_CLAIM_BYTES)
                .<String, Event>weigher((claim, event) -> EVENT_BYTES + Text.bytesHeld(event.message()))
                .executor(Runnable::run)
                .build();
        Index<String> waiting = Index.ofPods(
                cluster.pods,
                pod -> Unschedulable.awaitsNode(pod)
                        ? VolumesModule.claimsOf(pod).toList()
                        : List.of());
        context.onEvent(event -> {
            if (SchedulingModule.isOfAClaim(event)) {
                claimEvents.asMap().merge(event.about().qualifiedName(), event, SchedulingModule::moreTelling);
                context.enqueuePods(waiting.get(event.about().qualifiedName()));
            } else if (Autoscaler.isPromise(event)) {
                notePromise(event);
            }
        });
        cluster.nodes.onCompleteness(fits::invalidateAll);
        cluster.nodes.onChange((before, after) -> {
            if (before == null
                    || after == null
                    || !before.looksLike(after)
                    || !before.taints().equals(after.taints())) {
                fits.invalidateAll();
            }
        });

        claims.onChange((before, after) -> {
            if (after == null || !after.volume().isEmpty()) {
                String name = requireNonNullElse(after, before).subject().qualifiedName();
                claimEvents.invalidate(name);
                context.enqueuePods(waiting.get(name));
            }
        });
    }

    private void notePromise(Event event) {
        Pod pod = cluster.pods.find(event.about().uid());
        if (pod != null) {
            promises.asMap()
                    .merge(
                            pod.workload(),
                            event,
                            (held, other) -> held.lastSeen().isAfter(other.lastSeen()) ? held : other);
        }
    }

    private static Instant ranUntil(Pod pod) {
        if (!pod.isScheduled()) {
            return Times.UNKNOWN;
        }
        return pod.phase().isTerminal() ? pod.lastChangeAt() : Times.NEVER;
    }

    @Override
    public List<Event> claimEvents(Pod pod) {
        return VolumesModule.claimsOf(pod)
                .filter(this::mayBeUnbound)
                .flatMap(name -> Stream.ofNullable(claimEvents.getIfPresent(name)))
                .toList();
    }

    private boolean mayBeUnbound(String name) {
        Claim claim = claims.get(name);
        return claim == null ? !claims.covers(name) : claim.volume().isEmpty();
    }

    @Override
    public Instant vacatedAt(String node) {
        return cluster.pods
                .streamOn(node)
                .flatMap(pod -> Stream.ofNullable(pod.deletion()))
                .map(Pod.Deletion::deadline)
                .reduce(Times.UNKNOWN, Times::latest);
    }

    @Override
    public Instant siblingsRanUntil(Pod pod) {
        return siblings.of(pod);
    }

    @Override
    public boolean siblingIsPromisedANode(Pod pod) {
        Event promise = promises.getIfPresent(pod.workload());
        return promise != null && !promise.lastSeen().isBefore(pod.createdAt().minus(BURST));
    }

    @Override
    public NodeFit fitOf(Placement placement) {
        return fits.get(placement, absent -> NodeFit.of(placement, cluster.nodes.all(), cluster.nodes.isComplete()));
    }

    @Override
    public Room roomFor(Placement placement) {
        if (!time.now().isBefore(roomsUntil)) {
            rooms.invalidateAll();
            taken.clear();
            roomsUntil = time.now().plus(ROOM_LASTS);
        }
        return rooms.get(placement, absent -> Room.of(placement, cluster.nodes.all(), this::takenOn));
    }

    private Resources takenOn(Node node) {
        return taken.computeIfAbsent(
                node.name(),
                name -> cluster.pods
                        .streamOn(name)
                        .map(pod -> pod.traits().requests())
                        .reduce(Resources.NONE, Resources::plus));
    }

    @Override
    public Optional<Subcause> whyUnbound(Pod pod) {
        Storage storage = new Storage(classes.all(), classes.isComplete(), volumes.all(), volumes.isComplete());
        return pod.traits().claims().stream()
                .map(name -> new Subject(ResourceKind.CLAIM.kind(), pod.namespace(), name, ""))
                .filter(claim -> mayBeUnbound(claim.qualifiedName()))
                .flatMap(claim -> {
                    Claim known = claims.get(claim.qualifiedName());
                    return storage
                            .whyUnbound(
                                    claim,
                                    known == null ? null : known.request(),
                                    Optional.ofNullable(claimEvents.getIfPresent(claim.qualifiedName())))
                            .stream();
                })
                .findFirst();
    }
}
