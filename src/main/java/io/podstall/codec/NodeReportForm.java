package io.podstall.codec;

import static java.util.Objects.requireNonNullElse;

import io.podstall.model.findings.Holder;
import io.podstall.model.findings.HolderSearch;
import io.podstall.model.findings.NodeReport;
import io.podstall.model.findings.OrphanCause;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Text;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The status of a NodeReport as it is stored. Fields may be added to it, but none may change its meaning. */
public final class NodeReportForm {
    private NodeReportForm() {}

    public static Map<String, @Nullable Object> write(NodeReport report) {
        return new JsonMap()
                .with("scannedAt", report.scannedAt())
                .with("problem", report.problem())
                .with("mountsPropagate", report.mountsPropagate())
                .with("orphanCount", report.orphans().size() + report.omitted())
                .with("stuckPodCount", report.stuckPods().size())
                .with("orphans", Json.array(report.orphans(), NodeReportForm::write))
                .with("stuckPods", Json.array(report.stuckPods(), NodeReportForm::write))
                .with("removals", report.removals())
                .withIfAny("knownPods", report.knownPods());
    }

    static NodeReport read(Subject subject, Tree status) {
        List<NodeReport.Orphan> orphans = each(status, "orphans", NodeReportForm::orphan);
        return new NodeReport(
                subject,
                status.time("scannedAt"),
                text(status, "problem"),
                status.isTrue("mountsPropagate"),
                orphans,
                (int) Math.max(0, status.number("orphanCount") - orphans.size()),
                each(status, "stuckPods", NodeReportForm::remains),
                each(status, "removals", NodeReportForm::removal),
                each(status, "knownPods", NodeReportForm::knownPod));
    }

    private static NodeReport.KnownPod knownPod(Tree pod) {
        return new NodeReport.KnownPod(
                text(pod, "uid"),
                text(pod, "namespace"),
                text(pod, "name"),
                pod.isTrue("optedOut"),
                pod.isTrue("ignored"));
    }

    private static NodeReport.Remains remains(Tree tree) {
        return new NodeReport.Remains(
                text(tree, "uid"),
                text(tree, "directory"),
                each(tree, "mounts", NodeReportForm::text),
                each(tree, "paths", NodeReportForm::text),
                each(tree, "immutable", NodeReportForm::text),
                tree.has("holderSearch") ? search(tree.get("holderSearch")) : null);
    }

    public static JsonMap write(NodeReport.Remains remains) {
        JsonMap fields = new JsonMap()
                .with("uid", remains.uid())
                .with("directory", remains.directory())
                .with("mounts", remains.mounts())
                .with("paths", remains.paths())
                .withIfAny("immutable", remains.immutable());
        return remains.search() == null ? fields : fields.with("holderSearch", remains.search());
    }

    /** A way of holding that a newer agent has added is counted, so that it never reads as no holder. */
    private static HolderSearch search(Tree tree) {
        List<Tree> all = tree.list("holders");
        List<Holder> known = all.stream()
                .flatMap(holder -> Text.named(Holder.Way.class, holder.text("how")).stream()
                        .map(how -> new Holder(
                                (int) holder.number("pid"),
                                text(holder, "command"),
                                how,
                                text(holder, "mount"),
                                owner(holder.get("owner")))))
                .toList();
        return new HolderSearch(known, (int) tree.number("omitted") + all.size() - known.size(), text(tree, "problem"));
    }

    private static Holder.Owner owner(Tree tree) {
        return new Holder.Owner(
                text(tree, "podUid"),
                text(tree, "namespace"),
                text(tree, "pod"),
                text(tree, "container"),
                text(tree, "workloadKind"),
                text(tree, "workload"),
                text(tree, "unit"));
    }

    private static Object write(NodeReport.Orphan orphan) {
        JsonMap fields = write(orphan.remains())
                .with("cause", orphan.cause())
                .with("since", orphan.since())
                .with("namespace", orphan.namespace())
                .with("pod", orphan.pod())
                .with("volumes", orphan.volumes())
                .withIfAny("podOptedOut", orphan.podOptedOut());

        Verdict repair = orphan.verdict();
        if (repair == null) {
            return fields;
        }
        Object reason = requireNonNullElse(repair.reason(), "");
        return fields.with(
                "remedy", Json.object("outcome", repair.outcome(), "reason", reason, "detail", repair.detail()));
    }

    /** A cause that a newer agent has added reads as the one that calls for most care. */
    private static NodeReport.Orphan orphan(Tree tree) {
        Tree repair = tree.get("remedy");
        return new NodeReport.Orphan(
                remains(tree),
                Text.named(OrphanCause.class, tree.text("cause")).orElse(OrphanCause.HOLDS_DATA),
                tree.time("since"),
                text(tree, "namespace"),
                text(tree, "pod"),
                each(tree, "volumes", volume -> new NodeReport.Volume(text(volume, "plugin"), text(volume, "name"))),
                Text.named(Verdict.Outcome.class, repair.text("outcome"))
                        .map(outcome -> new Verdict(
                                NodeReport.REMOVE_ORPHAN,
                                outcome,
                                Text.named(RefusalReason.class, repair.text("reason"))
                                        .orElse(null),
                                text(repair, "detail")))
                        .orElse(null),
                podOptedOut(tree));
    }

    /** Older agents do not write the field, and an older CRD drops it. Then only the refusal's words show it. */
    private static boolean podOptedOut(Tree orphan) {
        Tree repair = orphan.get("remedy");
        return orphan.isTrue("podOptedOut")
                || (repair.text("reason").equals(RefusalReason.OPTED_OUT.toString())
                        && repair.text("detail").startsWith("its pod"));
    }

    private static NodeReport.Removal removal(Tree tree) {
        return new NodeReport.Removal(text(tree, "uid"), tree.time("at"), text(tree, "file"), text(tree, "content"));
    }

    private static String text(Tree tree, String... path) {
        return Text.clip(tree.message(path), Value.MAX_MESSAGE_LENGTH);
    }

    private static <T> List<T> each(Tree tree, String field, Function<Tree, T> read) {
        return tree.list(field).stream().map(read).toList();
    }
}
