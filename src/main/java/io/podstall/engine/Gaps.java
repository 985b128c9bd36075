package io.podstall.engine;

import static java.util.Objects.requireNonNull;

import io.podstall.detect.Evidence;
import io.podstall.model.Absence;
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
import java.util.Optional;

/** Says what could not be judged, for want of some kind of object or of a fresh report. */
final class Gaps {
    private static final int MAX_NODES_NAMED = 5;

    private Gaps() {}

    /** A node that is down cannot report, and is no fault of its agent. */
    static Assessment.Disks disks(ClusterState cluster, Instant now) {
        List<String> stale = new ArrayList<>();
        for (NodeReport report : cluster.reports.all()) {
            if (!now.isBefore(report.staleAt()) && !cluster.stale.containsKey(ResourceKind.NODE_REPORT)) {
                Node node = cluster.nodes.get(report.node());
                if (node == null ? !cluster.nodes.isComplete() : node.ready() != Truth.UNKNOWN) {
                    stale.add(report.node());
                }
            }
        }
        Collections.sort(stale);
        return new Assessment.Disks(cluster.reports.all().size(), List.copyOf(stale));
    }

    static List<String> of(ClusterState cluster, Assessment.Disks disks) {
        List<String> gaps = new ArrayList<>();
        cluster.absences.forEach((kind, absence) -> gap(cluster, kind, absence).ifPresent(gaps::add));
        cluster.stale.forEach((kind, why) ->
                gaps.add(kind.kind() + "s cannot be read now, so what rests on them is left as it was: " + why + "."));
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

    private static Optional<String> gap(ClusterState cluster, ResourceKind kind, Absence absence) {
        boolean refused = absence == Absence.FORBIDDEN || absence == Absence.FAILING;
        String why = " (" + absence + "), so ";
        return Optional.ofNullable(
                switch (kind) {
                    case EVENT ->
                        "Events were not examined" + why + "mount, sandbox and kill failures cannot be named.";
                    case NODE -> "nodes were not examined" + why + "a lost node cannot be named as the cause.";
                    case NODE_REPORT ->
                        "disks were not examined (NodeReports: " + absence
                                + "), so orphaned directories cannot be found.";
                    case ATTACHMENT, CLAIM ->
                        refused || cluster.pods.anyHasClaims()
                                ? kind.kind() + "s were not examined" + why + "stale attachments can be missed."
                                : null;
                    case IMAGE_CACHE ->
                        refused || cluster.pods.anyServesCache()
                                ? "ImageCaches were not examined" + why + "their faults cannot be found."
                                : null;
                    case POD -> "pods were not examined (" + absence + ").";
                    case NAMESPACE, JOB -> null;
                });
    }
}
