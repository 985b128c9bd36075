package io.podstall.features.nodes;

import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Reconciler;
import io.podstall.features.creation.Controller;
import io.podstall.features.creation.CreationModule;
import io.podstall.model.findings.Incident;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeMarks;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows the nodes that fail or that podstall has put something on. They are judged together, since they share a cap. */
final class NodeRepairReconciler extends Reconciler<ResourceKind> {
    /** Pods that start are a steady stream, so they share a round. */
    private static final Duration AFTER_A_START = Duration.ofSeconds(1);

    private static final Duration EVERY = Duration.ofSeconds(10);

    /** An empty node that is not tainted gets pods again well within this time. */
    private static final Duration REMEMBERED_FOR = Duration.ofHours(1);

    /** @param seenAt when pods last showed it, or a taint kept them from doing so */
    private record Unfit(Instant since, Instant seenAt) {}

    private final NodeStarts starts = new NodeStarts();

    /** By the node's UID. Its pods may have been moved, but nothing has shown that it works. */
    private Map<String, Unfit> unfit = Map.of();

    private List<Incident> incidents = List.of();
    private Instant watchedSince = Times.NEVER;
    private boolean hasCases;

    NodeRepairReconciler(ModuleContext context) {
        super(context);
        cluster.store(CreationModule.REPLICA_SETS).keep(Controller::namesANode);
        cluster.pods.onChange((before, after) -> {
            if (starts.note(before, after, time.now()) && hasCases) {
                enqueueBy(ResourceKind.NODE, time.now().plus(AFTER_A_START));
            }
        });
        cluster.nodes.onChange((before, after) -> {
            if (hasCases && before != null && after != null && !before.taints().equals(after.taints())) {
                enqueue(ResourceKind.NODE);
            }
        });
        context.onIncidents(open -> {
            incidents = open;
            reconcileNow(ResourceKind.NODE);
        });
    }

    @Override
    protected Result reconcile(ResourceKind nodes) {
        if (!cluster.nodes.isListed()) {
            return Result.NONE;
        }
        watchedSince = Times.earliest(watchedSince, time.now());
        StartFailures failures = new StartFailures(incidents, cluster, starts);
        List<NodeCase> cases = casesGiven(failures);
        hasCases = !cases.isEmpty();
        if (!hasCases) {
            return Result.NONE;
        }
        enqueueBy(nodes, time.now().plus(EVERY));
        NodeRepairs round = new NodeRepairs(context, failures, watchedSince);
        return new Result(
                List.of(),
                cases.stream().flatMap(known -> round.of(known).stream()).toList());
    }

    /** The oldest fault comes first. */
    private List<NodeCase> casesGiven(StartFailures failures) {
        Map<String, Unfit> stillUnfit = new HashMap<>();
        List<NodeCase> cases = new ArrayList<>();
        for (Node node : cluster.nodes.all()) {
            String uid = node.subject().uid();
            if (failures.on(node).isEmpty() && node.marks().equals(NodeMarks.NONE) && !unfit.containsKey(uid)) {
                continue;
            }
            NodeFault fault = failures.faultOf(node).orElse(null);
            NodeCase present =
                    new NodeCase(node, fault, Times.NEVER, starts.startedAt(node.name()), failures.isInOutage(node));
            Optional<Unfit> next = follow(unfit.get(uid), present);
            next.ifPresent(state -> stillUnfit.put(uid, state));
            cases.add(next.map(state -> present.withUnfitSince(state.since())).orElse(present));
        }
        unfit = stillUnfit;
        cases.sort(Comparator.comparing(NodeCase::unfitSince)
                .thenComparing(known -> known.node().name()));
        return cases;
    }

    private Optional<Unfit> follow(@Nullable Unfit before, NodeCase present) {
        Instant now = time.now();
        Optional<Unfit> holding = Optional.ofNullable(before)
                .filter(earlier -> present.whyClearedSince(earlier.since()).isEmpty())
                .filter(earlier -> !Times.hasElapsed(REMEMBERED_FOR, earlier.seenAt(), now));
        NodeFault fault = present.fault();
        if (fault != null && fault.objection().isEmpty()) {
            return Optional.of(new Unfit(holding.map(Unfit::since).orElse(fault.since()), now));
        }
        return holding.map(earlier -> present.node().marks().isTainted() ? new Unfit(earlier.since(), now) : earlier);
    }
}
