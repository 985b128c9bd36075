package io.podstall.features.scheduling;

import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Subcause;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Placement;
import io.podstall.model.objects.Taint;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What closes most of the nodes that a pod could use. */
final class TaintMismatch {
    private static final int MAX_NAMED = 3;
    private static final Pattern REASON = Pattern.compile(
            "(?<count>\\d{1,6}) node\\(s\\) (?:(?<cordoned>were unschedulable)|(?<unready>were not ready)|had (?:untolerated )?taints?,? \\{(?<key>[^:}]+): ?(?<value>[^}]*)}|had (?:untolerated )?taint)");
    private static final Taint UNREADY = new Taint("node.kubernetes.io/not-ready", "", "");
    private static final Taint UNNAMED = new Taint("", "", "");

    /** Of two that close as many nodes, the earlier is the likelier to be new. */
    private enum Closure {
        NOT_READY,
        CORDONED,
        TAINTED;

        static Closure by(Taint taint) {
            return taint.marksUnready() ? NOT_READY : taint.isCordon() ? CORDONED : TAINTED;
        }
    }

    /**
     * Nodes that are closed in one way.
     *
     * @param node null if only their number is known
     */
    private record Closed(Taint taint, int count, @Nullable Node node) {
        Closure closure() {
            return Closure.by(taint);
        }

        boolean isControlPlane() {
            return node == null ? taint.key().startsWith("node-role.kubernetes.io/") : node.isControlPlane();
        }
    }

    private TaintMismatch() {}

    /** The nodes are those that have the labels which it asks for. */
    static Optional<Subcause> among(Placement placement, List<Node> nodes) {
        return subcause(nodes.stream()
                .flatMap(node -> placement.repelledBy(node).stream()
                        // A node that is not Ready says why itself, whatever other taints follow from that.
                        .filter(taint -> node.ready() == Truth.TRUE
                                || !taint.key().matches("node\\.\\w*\\.?kubernetes\\.io/.*|.*agent-not-ready")
                                || Closure.by(taint) != Closure.TAINTED)
                        .max(Comparator.comparing(Closure::by))
                        .map(taint -> new Closed(taint, 1, node))
                        .stream())
                .toList());
    }

    /** By the scheduler's words alone, which from 1.35 on name no taint. */
    static Optional<Subcause> in(String reasons) {
        List<Closed> closed = new ArrayList<>();
        for (Matcher reason = REASON.matcher(reasons); reason.find(); ) {
            Taint named =
                    reason.group("key") == null ? UNNAMED : new Taint(reason.group("key"), reason.group("value"), "");
            Taint taint =
                    reason.group("cordoned") != null ? Taint.CORDON : reason.group("unready") != null ? UNREADY : named;
            closed.add(new Closed(taint, Integer.parseInt(reason.group("count")), null));
        }
        return closed.stream().anyMatch(one -> one.taint().equals(UNNAMED)) ? Optional.empty() : subcause(closed);
    }

    private static Optional<Subcause> subcause(List<Closed> all) {
        List<Closed> workers = all.stream().filter(one -> !one.isControlPlane()).toList();
        Map<Closure, List<Closed>> byClosure = (workers.isEmpty() ? all : workers)
                .stream().collect(Collectors.groupingBy(Closed::closure, TreeMap::new, Collectors.toList()));
        return byClosure.values().stream()
                .max(Comparator.comparingInt(TaintMismatch::count))
                .map(TaintMismatch::describe);
    }

    private static int count(List<Closed> closed) {
        return closed.stream().mapToInt(Closed::count).sum();
    }

    private static Subcause describe(List<Closed> closed) {
        List<Node> nodes =
                closed.stream().flatMap(one -> Stream.ofNullable(one.node())).toList();
        boolean isOne = count(closed) == 1;
        String which = nodes.isEmpty()
                ? Text.count(count(closed), "node") + " that it could use"
                : (isOne ? "Node " : "Nodes ")
                        + Text.some(nodes.stream().map(Node::name).toList(), MAX_NAMED);
        String are = which + (isOne ? " is " : " are ");
        return switch (closed.get(0).closure()) {
            case NOT_READY ->
                new Subcause(
                        "NodesNotReady",
                        are + "not Ready"
                                + nodes.stream()
                                        .findFirst()
                                        .map(node -> Evidence.detail(
                                                node.readiness().detail().replaceFirst("\\.$", "")))
                                        .orElse("")
                                + ". Repair that; the pod needs no change.");
            case CORDONED ->
                new Subcause(
                        "Cordoned", are + "cordoned. Run kubectl uncordon if the maintenance is over, or add a node.");
            case TAINTED ->
                new Subcause(
                        "Tainted",
                        are + "tainted "
                                + Text.some(
                                        closed.stream()
                                                .map(one -> one.taint().toString())
                                                .distinct()
                                                .toList(),
                                        MAX_NAMED)
                                + ", which the pod does not tolerate. "
                                + (closed.get(0).taint().key().startsWith("node.")
                                        ? "That marks a state of the node, so see to the node."
                                        : "Add a toleration if the pod belongs there, or remove the taint."));
        };
    }
}
