package io.podstall.output.publish;

import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.objects.Names;
import io.podstall.output.publish.Meters.Row;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** The gauges that follow from the findings. They are set just before each scrape. */
public final class FindingGauges {
    private final AtomicInteger pods = new AtomicInteger();
    private final AtomicInteger ignored = new AtomicInteger();
    private final AtomicInteger nodes = new AtomicInteger();
    private final AtomicInteger reports = new AtomicInteger();
    private final List<Consumer<FindingsView>> gauges;

    public FindingGauges(Meters meters) {
        meters.gauge("pods_tracked", "Pods being watched.", pods::get);
        meters.gauge("pods_ignored", "Pods under the annotation " + Names.IGNORE + ".", ignored::get);
        meters.gauge("nodes_tracked", "Nodes being watched.", nodes::get);
        meters.gauge("node_reports", "Nodes whose agent has written a report.", reports::get);
        AlertGauges alerts = new AlertGauges(meters);
        gauges = List.of(
                meters.cappedGauge(
                        "node_report_stale",
                        "1 for a live node whose report is old, missing or tells of a failed scan.",
                        all -> all.disks().stale().stream().map(node -> Row.of(1, "node", node))),
                meters.cappedGauge("findings", "Open findings.", countBy("cause", Finding::cause)),
                meters.cappedGauge(
                        "node_findings",
                        "Open findings on a node.",
                        countBy("node", finding -> Objects.requireNonNullElse(finding.node(), ""))),
                meters.cappedGauge(
                        "namespace_findings",
                        "Open findings in a namespace.",
                        countBy("namespace", finding -> finding.namespace())),
                all -> alerts.set(all.alerts()));
    }

    public void set(FindingsView findingsView) {
        pods.set(findingsView.pods());
        ignored.set(findingsView.ignoredPods());
        nodes.set(findingsView.nodes());
        reports.set(findingsView.disks().reports());
        gauges.forEach(gauge -> gauge.accept(findingsView));
    }

    private static Function<FindingsView, Stream<Row>> countBy(String label, Function<Finding, String> value) {
        return all -> Row.summed(all.findings().stream()
                .filter(finding -> !value.apply(finding).isEmpty())
                .map(finding -> Row.of(1, "kind", finding.kind(), label, value.apply(finding))));
    }
}
