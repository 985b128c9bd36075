package io.podstall.features.volumes;

import io.podstall.core.detect.Suspicion;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.NodeReport;
import io.podstall.model.findings.OrphanCause;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Turns an agent's report into findings, and into evidence for pods that are stuck on its node. */
public final class Orphans {
    /** The kind of an orphan's subject, which is no object of the cluster. */
    public static final String DIRECTORY = "PodDirectory";

    /** One for each node, since nodes that were made from one disk image can share an orphan. */
    public static final Kind KIND = Kind.named("OrphanedVolume", Kind.OnePer.NODE)
            .worded("left an orphaned volume", count -> count + " left behind")
            .withCauses(List.of(
                    OrphanCause.STILL_MOUNTED,
                    OrphanCause.HOLDS_DATA,
                    StaleAttachment.CAUSE,
                    OrphanPasteReader.UNKNOWN,
                    OrphanCause.LEFTOVER));

    private Orphans() {}

    /** The agent lists only what has been an orphan for long enough, so each holds at once. */
    public static List<Suspicion> inspect(NodeReport report) {
        List<Suspicion> suspicions = new ArrayList<>();
        Evidence stale = Evidence.seen("the node's report is stale: its agent last wrote at "
                + Times.format(report.scannedAt()) + Evidence.detail(report.problem()));
        Set<String> ignored = report.knownPods().stream()
                .filter(NodeReport.KnownPod::ignored)
                .map(NodeReport.KnownPod::uid)
                .collect(Collectors.toSet());
        for (NodeReport.Orphan orphan : report.orphans()) {
            if (ignored.contains(orphan.remains().uid())) {
                continue;
            }
            Finding finding = finding(report, orphan);
            suspicions.add(new Suspicion(finding, Instant.MIN, report.staleAt()));
            suspicions.add(new Suspicion(finding.adding(List.of(stale), Map.of("stale", "true")), report.staleAt()));
        }
        return suspicions;
    }

    /** Adds what the agent found of a pod whose volumes are not being torn down. */
    public static Finding withRemains(Finding finding, NodeReport report, String uidOnNode) {
        for (NodeReport.Remains remains : report.stuckPods()) {
            if (remains.uid().equals(uidOnNode) && !remains.isEmpty()) {
                RemainsEvidence found = new RemainsEvidence(remains);
                return blaming(finding, found)
                        .with(found.nextCommand())
                        .adding(found.evidence(), found.details())
                        .withAdvice(stuckAdvice(found));
            }
        }
        return finding;
    }

    public static String stuckAdvice(RemainsEvidence found) {
        return found.advice()
                + " The kubelet finishes by itself once that is released. Never delete the pod's directory: it may still lead to live data.";
    }

    private static Finding blaming(Finding finding, RemainsEvidence found) {
        return found.heldBy().map(finding::with).orElse(finding);
    }

    private static Finding finding(NodeReport report, NodeReport.Orphan orphan) {
        NodeReport.Remains remains = orphan.remains();
        RemainsEvidence found = new RemainsEvidence(remains);
        List<Evidence> evidence =
                new ArrayList<>(List.of(Evidence.seen("no pod has the directory " + remains.directory())));
        evidence.addAll(found.evidence());
        Map<String, String> details = found.details();
        for (NodeReport.Volume volume : orphan.volumes()) {
            evidence.add(Evidence.seen("it has the volume " + volume.name() + " of plugin " + volume.plugin()));
            details.putIfAbsent("plugin", volume.plugin());
            details.putIfAbsent("volume", volume.name());
        }
        if (!report.mountsPropagate()) {
            evidence.add(Evidence.inferred("mounts do not propagate to the agent, so what it sees of them may be old"));
        }
        if (report.omitted() > 0) {
            evidence.add(Evidence.seen(
                    "the node has " + Text.count(report.omitted(), "more orphan") + " than its report lists"));
        }
        String name = orphan.pod().isEmpty() ? remains.uid() : orphan.pod();
        Finding finding = Finding.of(
                        KIND,
                        orphan.cause(),
                        new Subject(DIRECTORY, orphan.namespace(), name, remains.uid()),
                        report.node(),
                        orphan.since(),
                        List.copyOf(evidence),
                        Collections.unmodifiableMap(details),
                        Suspects.NODE)
                .withVerdict(orphan.verdict())
                .with(new NextCommand("kubectl get nodereport {node} -o yaml"));
        if (orphan.cause() == OrphanCause.STILL_MOUNTED) {
            finding = finding.withAdvice(found.advice() + " " + finding.advice());
        }
        return blaming(finding, found);
    }
}
