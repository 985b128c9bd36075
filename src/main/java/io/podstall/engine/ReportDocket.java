package io.podstall.engine;

import static java.util.Objects.requireNonNullElse;

import io.podstall.detect.Orphans;
import io.podstall.detect.Suspicion;
import io.podstall.model.NodeReport;
import io.podstall.model.ResourceKind;
import java.util.List;

/** Follows the agents' reports, by node. */
final class ReportDocket extends Docket<String> {
    ReportDocket(Workspace shared) {
        super(shared, ResourceKind.NODE_REPORT);
        cluster.reports.onChange(
                (before, after) -> reconsider(requireNonNullElse(before, after).node()));
        cluster.nodes.onCompleteness(() -> cluster.reports.names().forEach(this::reconsider));
        cluster.nodes.onChange((before, after) -> {
            if (before == null || after == null) {
                reconsider(requireNonNullElse(before, after).name());
            }
        });
    }

    @Override
    List<Suspicion> inspect(String node) {
        NodeReport report = cluster.reports.get(node);
        if (report == null || cluster.isGone(node)) {
            return List.of();
        }
        return Orphans.inspect(report).stream()
                .filter(suspicion -> cluster.pods.getAsKubeletKnowsIt(
                                suspicion.finding().subject().uid())
                        == null)
                .toList();
    }
}
