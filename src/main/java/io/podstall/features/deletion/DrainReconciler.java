package io.podstall.features.deletion;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.Suspicion;
import io.podstall.core.engine.Index;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Reconciler;
import io.podstall.core.engine.Store;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the nodes that are cordoned, by name. Nothing in the cluster says that one is being drained, but what is left on it shows that. */
final class DrainReconciler extends Reconciler<String> {
    /** A drain changes many pods at once, and each judgement visits them all. */
    private static final Duration SETTLE = Duration.ofSeconds(1);

    private final Function<String, Duration> tolerances;
    private final Store<Budget> budgets;
    private final Index<String> budgetsByNamespace;

    /** Has an entry for each cordoned node: when it was seen to be cordoned, or to lose a pod. */
    private final Map<String, Instant> progressAt = new HashMap<>();

    /** Made only once a drain is overdue. */
    private @Nullable Index<String> unreadyByNamespace;

    DrainReconciler(ModuleContext context, Function<String, Duration> tolerances) {
        super(context, ResourceKind.BUDGET);
        this.tolerances = tolerances;
        budgets = cluster.store(DeletionModule.BUDGETS);
        budgetsByNamespace = Index.ofNames(budgets, budget -> budget.subject().namespace());
        budgets.onChange((before, after) -> progressAt.keySet().forEach(this::enqueueSoon));
        cluster.nodes.onChange(this::nodeChanged);
        cluster.pods.onChange(this::podChanged);
    }

    private void nodeChanged(@Nullable Node before, @Nullable Node after) {
        String name = requireNonNullElse(after, before).name();
        if (after != null && after.isCordoned()) {
            progressAt.putIfAbsent(name, before == null ? Times.UNKNOWN : time.now());
            enqueueSoon(name);
        } else if (progressAt.remove(name) != null) {
            forget(name);
        }
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod after) {
        String node = requireNonNullElse(after, before).node();
        if (node != null && !progressAt.isEmpty() && progressAt.containsKey(node)) {
            if (before != null
                    && BlockedEviction.mustBeEvicted(before)
                    && (after == null || !BlockedEviction.mustBeEvicted(after))) {
                progressAt.put(node, time.now());
            }
            enqueueSoon(node);
        }
    }

    private void enqueueSoon(String node) {
        enqueueBy(node, time.now().plus(SETTLE));
    }

    @Override
    protected Result reconcile(String name) {
        Node node = requireNonNull(cluster.nodes.get(name));
        List<Pod> left = cluster.pods
                .streamOn(name)
                .filter(BlockedEviction::mustBeEvicted)
                .toList();
        List<BlockedEviction> blocked = left.stream()
                .flatMap(pod -> BlockedEviction.of(pod, budgetsIn(pod.namespace())).stream())
                .toList();
        // A lost node's pods have a finding already.
        if (node.ready() == Truth.UNKNOWN || !isBeingDrained(node, left, blocked)) {

            return Result.NONE;
        }
        Instant drainedUntil = Times.latest(node.cordonedAt(), requireNonNull(progressAt.get(name)));
        List<Suspicion> suspicions = new ArrayList<>();
        for (BlockedEviction eviction : blocked) {
            Instant since = Times.latest(
                    drainedUntil, eviction.budget().spentAt(), eviction.pod().createdAt());
            Instant due = since.plus(tolerances.apply(eviction.pod().namespace()));
            List<Pod> unready = time.now().isBefore(due) ? List.of() : unreadyUnder(eviction.budget());
            suspicions.add(new Suspicion(eviction.finding(since, unready), due));
        }
        return new Result(suspicions);
    }

    /** A pod that could have been evicted shows that nobody is trying. But Karpenter, which deletes the Node first, keeps critical pods for last. */
    private static boolean isBeingDrained(Node node, List<Pod> left, List<BlockedEviction> blocked) {
        List<Pod> refused = blocked.stream().map(BlockedEviction::pod).toList();
        Instant cordonedAt = Times.orElse(node.cordonedAt(), Times.NEVER);
        return node.deleting()
                || left.stream()
                        .allMatch(
                                pod -> refused.contains(pod) || pod.createdAt().isAfter(cordonedAt));
    }

    private Stream<Budget> budgetsIn(String namespace) {
        return budgetsByNamespace.get(namespace).stream().map(name -> requireNonNull(budgets.get(name)));
    }

    private List<Pod> unreadyUnder(Budget budget) {
        if (unreadyByNamespace == null) {
            unreadyByNamespace = Index.ofPods(
                    cluster.pods,
                    pod -> pod.isReady() || pod.phase().isTerminal() ? List.of() : List.of(pod.namespace()));
        }
        return unreadyByNamespace.get(budget.subject().namespace()).stream()
                .map(uid -> requireNonNull(cluster.pods.find(uid)))
                .filter(budget::covers)
                .toList();
    }
}
