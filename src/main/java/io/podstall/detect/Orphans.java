package io.podstall.detect;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.podstall.model.Finding;
import io.podstall.model.FindingKind;
import io.podstall.model.Kind;
import io.podstall.model.NextCommand;
import io.podstall.model.NodeReport;
import io.podstall.model.OrphanCause;
import io.podstall.model.Subject;
import io.podstall.model.Suspects;
import io.podstall.model.Text;
import io.podstall.model.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apiguardian.api.API;

/** Turns an agent's report into findings, and into evidence for pods that are stuck on its node. */
public final class Orphans {
    /** The kind of an orphan's subject, which is no object of the cluster. */
    public static final String DIRECTORY = "PodDirectory";

    @API(status = INTERNAL)
    public static final Kind KIND = FindingKind.ORPHANED_VOLUME
            .type()
            .worded("left an orphaned volume", count -> count + " left behind")
            .withCauses(
                    Kind.Severity.WARNING,
                    List.of(
                            OrphanCause.STILL_MOUNTED,
                            OrphanCause.HOLDS_DATA,
                            StaleAttachment.CAUSE,
                            Cause.UNKNOWN.name()))
            .withCauses(Kind.Severity.INFO, List.of(OrphanCause.LEFTOVER));

    private Orphans() {}

    /** The agent lists only what has been an orphan for long enough, so each holds at once. */
    public static List<Suspicion> inspect(NodeReport report) {
        List<Suspicion> suspicions = new ArrayList<>();
        String stale = Evidence.seen("the node's report is stale: its agent last wrote at "
                + Times.format(report.scannedAt()) + Evidence.detail(report.problem()));
        for (NodeReport.Orphan orphan : report.orphans()) {
            Finding finding = namingMount(finding(report, orphan), orphan.remains());
            suspicions.add(new Suspicion(finding, Instant.MIN, report.staleAt()));
            suspicions.add(new Suspicion(finding.adding(List.of(stale), Map.of("stale", "true")), report.staleAt()));
        }
        return suspicions;
    }

    /** Adds what the agent found of a pod whose volumes are not being torn down. */
    @API(status = INTERNAL)
    public static Finding withRemains(Finding finding, NodeReport report, String uidOnNode) {
        for (NodeReport.Remains remains : report.stuckPods()) {
            List<String> held = remains.mounts().isEmpty() ? remains.paths() : remains.mounts();
            if (remains.uid().equals(uidOnNode) && !held.isEmpty()) {
                return namingMount(finding, remains)
                        .adding(evidence(remains), details(remains))
                        .withAdvice(holders(remains) + " The kubelet finishes by itself once that is released. Never "
                                + "delete the pod's directory: it may still lead to live data.");
            }
        }
        return finding;
    }

    private static Finding finding(NodeReport report, NodeReport.Orphan orphan) {
        NodeReport.Remains remains = orphan.remains();
        List<String> evidence =
                new ArrayList<>(List.of(Evidence.seen("no pod has the directory " + remains.directory())));
        evidence.addAll(evidence(remains));
        Map<String, String> details = new TreeMap<>(details(remains));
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
        return Finding.of(
                        KIND,
                        orphan.cause().toString(),
                        new Subject(
                                DIRECTORY,
                                orphan.namespace(),
                                orphan.pod().isEmpty() ? remains.uid() : orphan.pod(),
                                remains.uid()),
                        report.node(),
                        orphan.since(),
                        List.copyOf(evidence),
                        advice(orphan),
                        Collections.unmodifiableMap(details),
                        Suspects.NODE)
                .withRemedy(orphan.remedy())
                .with(new NextCommand("kubectl get nodereport {node} -o yaml"));
    }

    private static Finding namingMount(Finding finding, NodeReport.Remains remains) {
        return remains.mounts().isEmpty()
                ? finding
                : finding.with(new NextCommand(
                        "fuser -vmM {argument}  # on {node}", remains.mounts().get(0)));
    }

    private static List<String> evidence(NodeReport.Remains remains) {
        return Stream.concat(
                        remains.mounts().stream().map(mount -> Evidence.seen("still mounted: " + mount)),
                        remains.paths().stream().map(path -> Evidence.seen("still on disk: " + path)))
                .toList();
    }

    private static Map<String, String> details(NodeReport.Remains remains) {
        return remains.mounts().isEmpty()
                ? Map.of("directory", remains.directory())
                : Map.of(
                        "directory",
                        remains.directory(),
                        "mount",
                        remains.mounts().get(0));
    }

    private static String advice(NodeReport.Orphan orphan) {
        return switch (orphan.cause()) {
            case LEFTOVER ->
                "It holds no data. With remediate.removeOrphan.mode set to enforce, the agent removes what "
                        + "blocks the kubelet, and the kubelet removes the rest.";
            case STILL_MOUNTED ->
                holders(orphan.remains())
                        + " Unmount it once nothing does. Never delete the directory first: rm -r erases the mounted volume.";
            case HOLDS_DATA ->
                "Find out whose files these are: they may have been written while the volume was not "
                        + "mounted, and exist nowhere else. Move them away, and the kubelet removes the rest.";
        };
    }

    private static String holders(NodeReport.Remains remains) {
        if (remains.mounts().isEmpty()) {
            String path = Text.shellWord(remains.paths().stream().findFirst().orElse(remains.directory()));
            return "On the node, `lsattr -d " + path + "` and `fuser -v " + path + "` show why it cannot be removed.";
        }
        String mount = Text.shellWord(remains.mounts().get(0));
        return "On the node, `findmnt -R " + mount + "` and `fuser -vmM " + mount + "` show what holds it.";
    }
}
