package io.podstall.features.scheduling;

import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Subcause;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Placement;
import io.podstall.model.objects.Truth;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * How the nodes compare with what a pod asks of them.
 *
 * @param selects whether a node that is tainted or cordoned has the labels that the pod asks for
 * @param unready why no node is Ready; empty if any is
 */
record NodeFit(Truth selects, Optional<Subcause> byLabels, Optional<Subcause> byTaints, List<Evidence> unready) {
    static NodeFit of(Placement placement, Collection<Node> nodes, boolean areAll) {
        List<Node> selected = nodes.stream()
                .filter(placement::selects)
                .sorted(Comparator.comparing(Node::name))
                .toList();
        return new NodeFit(
                selects(placement, selected, areAll),
                new LabelMismatch(placement, nodes, areAll).subcause(),
                // A few nodes do not speak for the rest, unless they are the ones that it asks for.
                areAll || placement.asksForLabels() ? TaintMismatch.among(placement, selected) : Optional.empty(),
                whyNoneIsReady(nodes));
    }

    private static Truth selects(Placement placement, List<Node> selected, boolean areAll) {
        Truth none = areAll ? Truth.FALSE : Truth.UNKNOWN;
        if (selected.isEmpty()) {
            return none;
        }
        List<Node> closed = selected.stream()
                .filter(node -> !placement.repelledBy(node).isEmpty())
                .toList();
        boolean asksUnseen = !placement.asksForLabels() || (!placement.isKnown() && closed.size() < selected.size());
        if (!asksUnseen) {
            return Truth.TRUE;
        }
        // Next to no pod is meant for the control plane without tolerating its taints.
        return !closed.isEmpty() && closed.stream().allMatch(Node::isControlPlane) ? none : Truth.UNKNOWN;
    }

    private static List<Evidence> whyNoneIsReady(Collection<Node> nodes) {
        boolean noneIsReady =
                nodes.stream().allMatch(node -> node.ready() == Truth.FALSE || node.ready() == Truth.UNKNOWN);
        return nodes.stream()
                .filter(node -> noneIsReady)
                .min(Comparator.comparing(Node::name))
                .map(node -> Evidence.seen("no node that was examined is Ready; " + node.name() + " says"
                        + Evidence.detail(node.readiness().detail())))
                .stream()
                .toList();
    }
}
