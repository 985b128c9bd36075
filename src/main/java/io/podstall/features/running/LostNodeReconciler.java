package io.podstall.features.running;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Reconciler;
import io.podstall.model.findings.Evidence;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Follows the nodes that are lost, by name. */
final class LostNodeReconciler extends Reconciler<String> {
    /** The pods of a lost node are marked, and later evicted, all at once. */
    private static final Duration SETTLE = Duration.ofSeconds(1);

    /** How often it is worked out again which workloads have come up elsewhere. */
    private static final Duration REFRESH = Duration.ofMinutes(1);

    private final Function<String, LostNode> detectors;
    private final Set<String> lost = new HashSet<>();

    /** Nodes that are lost together would each go through all the pods of every DaemonSet. */
    private final Map<Workload, Boolean> served = new HashMap<>();

    private Instant servedUntil = Times.UNKNOWN;

    LostNodeReconciler(ModuleContext context, Function<String, LostNode> detectors) {
        super(context);
        this.detectors = detectors;
        cluster.nodes.onChange((before, after) -> {
            String name = requireNonNullElse(after, before).name();
            if (after != null && LostNode.isLost(after)) {
                lost.add(name);
                served.clear();
                enqueue(name);
            } else if (lost.remove(name)) {
                forget(name);
            }
        });
        cluster.pods.onChange((before, after) -> {
            String node = requireNonNullElse(after, before).node();
            if (node != null && !lost.isEmpty() && lost.contains(node)) {
                enqueueBy(node, time.now().plus(SETTLE));
            }
        });
    }

    @Override
    protected Result reconcile(String name) {
        Node node = requireNonNull(cluster.nodes.get(name));
        List<Pod> held = LostNode.heldBy(node, cluster.pods.streamOn(name).toList());
        if (held.isEmpty()) {
            return Result.NONE;
        }
        enqueueBy(name, time.now().plus(REFRESH));
        List<Evidence> evidence = LostNode.evidence(node, held, this::isServed);
        return new Result(LostNode.reported(held).stream()
                .map(pod -> detectors.apply(pod.namespace()).inspect(node, pod, evidence))
                .toList());
    }

    private boolean isServed(Workload workload) {
        if (!time.now().isBefore(servedUntil)) {
            served.clear();
            servedUntil = time.now().plus(SETTLE);
        }
        return served.computeIfAbsent(
                workload,
                absent -> cluster.pods
                        .streamOf(workload)
                        .anyMatch(pod -> pod.isReady() && pod.deletion() == null && !lost.contains(pod.node())));
    }
}
