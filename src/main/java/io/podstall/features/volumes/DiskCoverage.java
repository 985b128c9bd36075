package io.podstall.features.volumes;

import static java.util.Objects.requireNonNull;

import io.podstall.core.engine.ClusterState;
import io.podstall.core.engine.ModuleContext;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.NodeReport;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeState;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Says which disks could not be examined, for want of a fresh report. */
final class DiskCoverage {
    private static final int MAX_NODES_NAMED = 5;

    /** As long as a report may be silent. */
    private static final Duration FIRST_REPORT = NodeReport.HEARTBEAT.multipliedBy(3);

    private final ClusterState cluster;

    /** The agent's pod on each node. A node that has none, such as one that runs Windows, is not expected to report. */
    private final Map<String, Pod> agents = new HashMap<>();

    DiskCoverage(ClusterState cluster) {
        this.cluster = cluster;
        cluster.pods.onChange((before, after) -> {
            if (before != null && isAgent(before)) {
                agents.remove(before.node(), before);
            }
            if (after != null && isAgent(after)) {
                agents.put(requireNonNull(after.node()), after);
            }
        });
    }

    private static boolean isAgent(Pod pod) {
        return pod.workload().isDaemonSet()
                && pod.node() != null
                && pod.workload().name().endsWith("-agent")
                && (pod.workload().name().contains(Names.REPORTER)
                        || pod.containers().stream()
                                .anyMatch(container -> container.image().contains(Names.REPORTER)));
    }

    ModuleContext.DiskGaps gapsAt(Instant now) {
        List<String> stale = stale(now);
        List<String> silent = neverReported(now);
        List<String> nodes =
                Stream.concat(stale.stream(), silent.stream()).sorted().toList();
        return new ModuleContext.DiskGaps(nodes, gaps(stale, silent));
    }

    private List<String> neverReported(Instant now) {
        return agents.entrySet().stream()
                .filter(agent -> cluster.reports.get(agent.getKey()) == null
                        && cluster.reports.covers(agent.getKey())
                        && !cluster.isStale(ResourceKind.NODE_REPORT))
                .filter(agent -> !now.isBefore(agent.getValue().createdAt().plus(FIRST_REPORT)))
                .map(Map.Entry::getKey)
                .filter(node -> NodeState.of(cluster.nodes.get(node), false) == NodeState.READY)
                .sorted()
                .toList();
    }

    /** A node that is down cannot report, and is no fault of its agent. */
    private List<String> stale(Instant now) {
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
        return stale;
    }

    private List<String> gaps(List<String> stale, List<String> silent) {
        List<String> gaps = new ArrayList<>();

        int unreported = cluster.nodes.all().size() - cluster.reports.all().size();
        if (cluster.reports.isComplete() && cluster.reports.all().isEmpty()) {
            gaps.add("disks were not examined (no node agent reports), so orphaned directories cannot be found.");
        } else if (cluster.reports.isComplete() && unreported > 0) {
            gaps.add("the disks of " + Text.count(unreported, "node") + " were not examined (no agent reports there).");
        }
        if (!stale.isEmpty()) {
            NodeReport first = requireNonNull(cluster.reports.get(stale.get(0)));
            gaps.add("the disk report is stale on " + Text.some(stale, MAX_NODES_NAMED) + "; " + first.node()
                    + " last reported at " + Times.format(first.scannedAt()) + Evidence.detail(first.problem()) + ".");
        }
        if (!silent.isEmpty()) {
            gaps.add("the agent has never reported on " + Text.some(silent, MAX_NODES_NAMED) + ".");
        }
        return gaps;
    }
}
