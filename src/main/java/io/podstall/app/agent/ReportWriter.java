package io.podstall.app.agent;

import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.Query;
import io.podstall.cluster.kube.Target;
import io.podstall.codec.Json;
import io.podstall.codec.NodeReportForm;
import io.podstall.model.findings.NodeReport;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.ResourceKind;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Keeps the node's NodeReport, writing it when it changes and on a slow heartbeat. */
final class ReportWriter {
    private static final int MAX_BYTES = 1 << 20;

    private final Api api;
    private final NodeApi node;
    private final Target target;
    private @Nullable NodeReport written;

    /** Set by the watch of the report, which may have gone with its CRD. */
    private final AtomicBoolean missing = new AtomicBoolean();

    private boolean listed;

    ReportWriter(Api api, NodeApi node, String name) {
        this.api = api;
        this.node = node;
        this.target = Target.of(ResourceKind.NODE_REPORT, "", name);
    }

    /** Empty too if it cannot be decoded: the next scan replaces it. */
    Optional<NodeReport> stored() throws KubeException {
        return api.get(target)
                .map(object -> api.connection().decoders().decode(ResourceKind.NODE_REPORT, object))
                .flatMap(change ->
                        change instanceof Change.Put put ? Optional.of((NodeReport) put.object()) : Optional.empty());
    }

    Query query() {
        return new Query(ResourceKind.NODE_REPORT, null, "metadata.name=" + target.name(), "");
    }

    /** Takes the changes of {@link #query}, on another thread than the rest. */
    void observe(Change change) {
        if (change instanceof Change.Remove || (change instanceof Change.ListEnds && !listed)) {
            missing.set(true);
        }
        listed = change instanceof Change.Put || change instanceof Change.Unreadable;
    }

    void publish(NodeReport report) throws IOException {
        if (missing.getAndSet(false)) {
            written = null;
        }
        if (written != null
                && report.withScan(written.scannedAt(), report.problem()).equals(written)
                && report.scannedAt().isBefore(written.scannedAt().plus(NodeReport.HEARTBEAT))) {
            return;
        }
        String uid = node.node().subject().uid();
        Object owner = Json.object("apiVersion", "v1", "kind", "Node", "name", target.name(), "uid", uid);
        Optional<String> version = api.get(target).map(object -> object.text("metadata", "resourceVersion"));
        var metadata = Json.object("resourceVersion", version.orElse(""), "ownerReferences", List.of(owner));
        Object manifest = Api.manifest(
                target, ResourceKind.NODE_REPORT.kind(), metadata, "status", NodeReportForm.write(fitting(report)));
        try {
            if (version.isPresent()) {
                api.update(target, manifest);
            } else {
                api.create(target, manifest);
            }
        } catch (KubeException e) {
            throw e.code() == 404
                    ? new IOException("cannot write the report: the NodeReport CRD is not installed", e)
                    : e;
        }
        written = report;
    }

    /** Without as many of its last orphans as etcd has no room for. Only very odd names make a report so large. */
    static NodeReport fitting(NodeReport report) {
        // The API server stores each of these three as six bytes.
        long bytes = Json.compact(NodeReportForm.write(report))
                .chars()
                .map(c -> c == '<' || c == '>' || c == '&' || c > 0x7f ? 6 : 1)
                .sum();
        if (bytes <= MAX_BYTES
                || (report.orphans().isEmpty() && report.stuckPods().isEmpty())) {
            return report;
        }
        int kept = report.orphans().size() / 2;
        return fitting(new NodeReport(
                report.subject(),
                report.scannedAt(),
                report.problem(),
                report.mountsPropagate(),
                report.orphans().subList(0, kept),
                report.omitted() + report.orphans().size() - kept,
                report.orphans().isEmpty()
                        ? report.stuckPods().subList(0, report.stuckPods().size() / 2)
                        : report.stuckPods(),
                report.removals(),
                report.knownPods()));
    }
}
