package io.podstall.lifecycle.volumes;

import static java.util.Objects.requireNonNullElse;

import io.podstall.detect.Orphans;
import io.podstall.engine.ModuleContext;
import io.podstall.engine.Reconciler;
import io.podstall.model.NodeReport;
import io.podstall.model.ResourceKind;

/** Follows the agents' reports, by node. */
final class OrphanReconciler extends Reconciler<String> {
    OrphanReconciler(ModuleContext context) {
        super(context, ResourceKind.NODE_REPORT);
        cluster.reports.onChange(
                (before, after) -> enqueue(requireNonNullElse(before, after).node()));
        cluster.nodes.onCompleteness(() -> cluster.reports.names().forEach(this::enqueue));
        cluster.nodes.onChange((before, after) -> {
            if (before == null || after == null) {
                enqueue(requireNonNullElse(before, after).name());
            }
        });
    }

    @Override
    protected Result reconcile(String node) {
        NodeReport report = cluster.reports.get(node);
        if (report == null || cluster.isGone(node)) {
            return Result.NONE;
        }
        return new Result(Orphans.inspect(report).stream()
                .filter(suspicion ->
                        cluster.pods.find(suspicion.finding().subject().uid()) == null)
                .toList());
    }
}
