package io.podstall.features.scheduling;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.podstall.core.engine.ClusterState;
import io.podstall.core.engine.Index;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Siblings;
import io.podstall.core.engine.Store;
import io.podstall.features.volumes.Claim;
import io.podstall.features.volumes.VolumesModule;
import io.podstall.model.findings.Evidence;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Truth;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class ClusterSurroundings implements Surroundings {
    private static final long MAX_CLAIM_BYTES = 8 << 20;
    private static final int EVENT_BYTES = 400;
    private static final int MAX_CACHED = 2000;

    /** The pods of one scale-up are created over about this long. */
    private static final Duration BURST = Duration.ofMinutes(1);

    private final ClusterState cluster;
    private final Store<Claim> claims;
    private final Siblings<Instant> siblings;

    /** The latest promise of a node to any pod of each revision. */
    private final Cache<Workload, Event> promises = Caffeine.newBuilder()
            .maximumSize(MAX_CACHED)
            .executor(Runnable::run)
            .build();

    private @Nullable List<Evidence> unreadyNodes;

    /** By the claim's qualified name. The controller repeats them for as long as they hold. */
    private final Cache<String, Event> claimEvents;

    /** Whether some node matches each. The pods of a backlog have few selectors between them. */
    private final Cache<Map<String, String>, Boolean> selectors = Caffeine.newBuilder()
            .maximumSize(MAX_CACHED)
            .executor(Runnable::run)
            .build();

    ClusterSurroundings(ModuleContext context) {
        cluster = context.cluster;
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
        cluster.nodes.onChange((before, after) -> {
            if (before == null || after == null || !before.labels().equals(after.labels())) {
                selectors.invalidateAll();
            }
            if (before == null || after == null || !before.readiness().equals(after.readiness())) {
                unreadyNodes = null;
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
    public List<Evidence> whyNoNodeIsReady() {
        if (unreadyNodes == null) {
            boolean noneIsReady = cluster.nodes.all().stream()
                    .allMatch(node -> node.ready() == Truth.FALSE || node.ready() == Truth.UNKNOWN);
            unreadyNodes = cluster.nodes.all().stream()
                    .filter(node -> noneIsReady)
                    .min(Comparator.comparing(Node::name))
                    .map(node -> List.of(Evidence.seen("no node that was examined is Ready; " + node.name() + " says"
                            + Evidence.detail(node.readiness().detail()))))
                    .orElse(List.of());
        }
        return unreadyNodes;
    }

    @Override
    public Truth anyNodeHas(Map<String, String> labels) {
        if (selectors.get(labels, wanted -> cluster.nodes.all().stream().anyMatch(node -> hasAll(node, wanted)))) {
            return Truth.TRUE;
        }
        return cluster.nodes.isComplete() ? Truth.FALSE : Truth.UNKNOWN;
    }

    private static boolean hasAll(Node node, Map<String, String> labels) {
        for (Map.Entry<String, String> label : labels.entrySet()) {
            if (!label.getValue().equals(node.labels().get(label.getKey()))) {
                return false;
            }
        }
        return true;
    }
}
