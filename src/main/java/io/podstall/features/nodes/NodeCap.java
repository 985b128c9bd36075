package io.podstall.features.nodes;

import io.podstall.core.engine.Setting;
import io.podstall.core.repair.Plan;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeMarks;
import io.podstall.model.objects.Taint;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Text;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * How many nodes may be taken out of use in one way, and which must stay.
 *
 * @param isOut whether a node has been taken out in this way
 * @param poolLabels nodes with the same values for these, and the same taints, are one pool
 * @param failing the nodes on which pods fail, which are no stand-in for another
 * @param ahead the nodes that will be taken out first
 */
record NodeCap(
        Setting<Integer> setting,
        int maxPercent,
        Predicate<NodeMarks> isOut,
        List<String> poolLabels,
        Set<String> failing,
        Set<String> ahead) {
    NodeCap after(Node node) {
        Set<String> more = new HashSet<>(ahead);
        more.add(node.name());
        return new NodeCap(setting, maxPercent, isOut, poolLabels, failing, Set.copyOf(more));
    }

    /** Why the node may not be out of use, beside the others that are. */
    Optional<Plan.Decline> objection(Node node, Collection<Node> all) {
        return objectionToCount(node, all).or(() -> objectionOfPool(node, all));
    }

    Optional<Plan.Decline> objectionToCount(Node node, Collection<Node> all) {
        long othersOut = all.stream()
                .filter(other -> !other.name().equals(node.name()))
                .filter(other -> isOut.test(other.marks()) || ahead.contains(other.name()))
                .count();
        long limit = (long) all.size() * maxPercent / 100;
        String allowed = setting.path() + " allows " + maxPercent + "% of " + Text.count(all.size(), "node")
                + ", which is " + limit;
        return othersOut < limit
                ? Optional.empty()
                : Optional.of(new Plan.Decline(RefusalReason.TOO_MANY_UNFIT, allowed));
    }

    private Optional<Plan.Decline> objectionOfPool(Node node, Collection<Node> all) {
        return all.stream().anyMatch(other -> canStandIn(other, node))
                ? Optional.empty()
                : Optional.of(new Plan.Decline(
                        RefusalReason.LAST_OF_POOL, "no other node of its pool is Ready and takes pods"));
    }

    private boolean canStandIn(Node other, Node node) {
        return !other.name().equals(node.name())
                && other.ready() == Truth.TRUE
                && !other.isCordoned()
                && !other.marks().sayUnfit()
                && !failing.contains(other.name())
                && poolLabels.stream().allMatch(label -> Objects.equals(other.group(label), node.group(label)))
                && repelling(other).equals(reserving(node));
    }

    private static Set<Taint> repelling(Node node) {
        return node.taints().stream().filter(taint -> taint.repels(List.of())).collect(Collectors.toSet());
    }

    private static Set<Taint> reserving(Node node) {
        return repelling(node).stream().filter(taint -> !taint.tellsOfState()).collect(Collectors.toSet());
    }
}
