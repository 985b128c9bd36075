package io.podstall.features.volumes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.Suspicion;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Reconciler;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.NodeReport;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Follows the agents' reports, by node. */
final class OrphanReconciler extends Reconciler<String> {
    /** By node and then by directory, the last findings of stuck pods that were removed while their volumes were still held. */
    private final Map<String, Map<String, Finding>> forced = new HashMap<>();

    OrphanReconciler(ModuleContext context) {
        super(context, ResourceKind.NODE_REPORT);
        cluster.reports.onChange(
                (before, after) -> enqueue(requireNonNullElse(before, after).node()));
        cluster.pods.onChange((before, after) -> {
            if (after == null) {
                removed(requireNonNull(before));
            }
        });
        cluster.nodes.onCompleteness(() -> cluster.reports.names().forEach(this::enqueue));
        cluster.nodes.onChange((before, after) -> {
            if (before == null || after == null) {
                enqueue(requireNonNullElse(before, after).name());
            }
        });
    }

    private void removed(Pod pod) {
        NodeReport report = cluster.reports.get(pod.node());
        if (report == null || !isMounted(pod.uidOnNode(), report.stuckPods().stream())) {
            return;
        }
        context.openFinding(pod, AwaitsTeardown.class).ifPresent(stuck -> {
            Evidence removal =
                    Evidence.seen("the pod has been removed, but the mount was still there at the agent's last report");
            forced.computeIfAbsent(report.node(), node -> new HashMap<>())
                    .put(
                            pod.uidOnNode(),
                            stuck.adding(List.of(removal), Map.of()).withVerdict(null));
            enqueue(report.node());
        });
    }

    private static boolean isMounted(String uid, Stream<NodeReport.Remains> among) {
        return among.anyMatch(
                remains -> remains.uid().equals(uid) && !remains.mounts().isEmpty());
    }

    @Override
    protected Result reconcile(String node) {
        NodeReport report = cluster.reports.get(node);
        if (report == null || cluster.isGone(node)) {
            forced.remove(node);
            return Result.NONE;
        }
        // The mount is the same fault as before, so it keeps its finding, and does not become an orphan's.
        Map<String, Finding> held = forced.getOrDefault(node, new HashMap<>());
        held.keySet()
                .removeIf(uid -> !isMounted(uid, report.stuckPods().stream())
                        && !isMounted(uid, report.orphans().stream().map(NodeReport.Orphan::remains)));
        if (held.isEmpty()) {
            forced.remove(node);
        }
        Stream<Suspicion> orphans = Orphans.inspect(report).stream().filter(suspicion -> {
            String uid = suspicion.finding().subject().uid();
            return cluster.pods.find(uid) == null && !held.containsKey(uid);
        });
        return new Result(Stream.concat(orphans, held.values().stream().map(stuck -> new Suspicion(stuck, Instant.MIN)))
                .toList());
    }
}
