package io.podstall.lifecycle.volumes;

import static java.util.Objects.requireNonNull;

import io.podstall.detect.Evidence;
import io.podstall.engine.ClusterState;
import io.podstall.engine.Survey;
import io.podstall.model.Assessment;
import io.podstall.model.Node;
import io.podstall.model.NodeReport;
import io.podstall.model.ResourceKind;
import io.podstall.model.Text;
import io.podstall.model.Times;
import io.podstall.model.Truth;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Says which disks could not be examined, for want of a fresh report. */
final class DiskCoverage {
    private static final int MAX_NODES_NAMED = 5;

    private DiskCoverage() {}

    static Survey addTo(Survey survey, ClusterState cluster) {
        Assessment all = survey.assessment();
        Assessment.Disks disks = disks(cluster, all.at());
        Assessment noted =
                new Assessment(all.at(), all.incidents(), all.pods(), all.nodes(), disks, gaps(cluster, disks));
        return survey.with(noted.noting(all.notExamined()), survey.signals());
    }

    /** A node that is down cannot report, and is no fault of its agent. */
    private static Assessment.Disks disks(ClusterState cluster, Instant now) {
        List<String> stale = new ArrayList<>();
        for (NodeReport report : cluster.reports.all()) {
            if (!now.isBefore(report.staleAt()) && !cluster.isStale(ResourceKind.NODE_REPORT)) {
                Node node = cluster.nodes.get(report.node());
                if (node == null ? !cluster.nodes.isComplete() : node.ready() != Truth.UNKNOWN) {
                    stale.add(report.node());
                }
            }
        }
        Collections.sort(stale);
        return new Assessment.Disks(cluster.reports.all().size(), List.copyOf(stale));
    }

    private static List<String> gaps(ClusterState cluster, Assessment.Disks disks) {
        List<String> gaps = new ArrayList<>();

        int unreported = cluster.nodes.all().size() - disks.reports();
        if (cluster.reports.isComplete() && disks.reports() == 0) {
            gaps.add("disks were not examined (no node agent reports), so orphaned directories cannot be found.");
        } else if (cluster.reports.isComplete() && unreported > 0) {
            gaps.add("the disks of " + Text.count(unreported, "node") + " were not examined (no agent reports there).");
        }
        if (!disks.stale().isEmpty()) {
            NodeReport first = requireNonNull(cluster.reports.get(disks.stale().get(0)));
            gaps.add("the disk report is stale on " + Text.some(disks.stale(), MAX_NODES_NAMED) + "; " + first.node()
                    + " last reported at " + Times.format(first.scannedAt()) + Evidence.detail(first.problem()) + ".");
        }
        return gaps;
    }
}
