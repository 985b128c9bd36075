package io.podstall.features.scheduling;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.podstall.core.engine.ClusterState;
import io.podstall.core.engine.Index;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.SiblingActivity;
import io.podstall.core.engine.Store;
import io.podstall.features.volumes.Claim;
import io.podstall.features.volumes.VolumesModule;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Truth;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

final class ClusterSurroundings implements Surroundings {
    private static final long MAX_CLAIM_BYTES = 8 << 20;
    private static final int EVENT_BYTES = 400;
    private static final int MAX_SELECTORS = 2000;

    private final ClusterState cluster;
    private final Store<Claim> claims;
    private final SiblingActivity siblings;

    /** By the claim's qualified name. The controller repeats them for as long as they hold. */
    private final Cache<String, Event> claimEvents;

    /** Whether some node matches each. The pods of a backlog have few selectors between them. */
    private final Cache<Map<String, String>, Boolean> selectors = Caffeine.newBuilder()
            .maximumSize(MAX_SELECTORS)
            .executor(Runnable::run)
            .build();

    ClusterSurroundings(ModuleContext context) {
        cluster = context.cluster;
        claims = cluster.store(VolumesModule.CLAIMS);
        siblings = new SiblingActivity(context, ClusterSurroundings::ranUntil, Unschedulable::awaitsNode);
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
            }
        });
        cluster.nodes.onChange((before, after) -> {
            if (before == null || after == null || !before.labels().equals(after.labels())) {
                selectors.invalidateAll();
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

    private static Instant ranUntil(Pod pod) {
        if (!pod.isScheduled()) {
            return Times.UNKNOWN;
        }
        return pod.phase().isTerminal() ? pod.latestTime() : Times.NEVER;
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
    public Instant siblingsRanUntil(Workload workload) {
        return siblings.of(workload);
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
