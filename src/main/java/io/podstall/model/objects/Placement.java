package io.podstall.model.objects;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which nodes a pod may use. Describe output prints no affinity, and a row of a table none of this.
 *
 * @param selector null if it is not known
 * @param affinity the alternatives, one of which a node must meet if there are any; null if it is not known
 */
public record Placement(
        @Nullable List<Requirement> selector,
        @Nullable List<List<Requirement>> affinity,
        List<Toleration> tolerations) {
    public static final Placement UNKNOWN = new Placement(null, null, List.of());

    public boolean isKnown() {
        return selector != null && affinity != null;
    }

    public boolean asksForLabels() {
        return (selector != null && !selector.isEmpty()) || (affinity != null && !affinity.isEmpty());
    }

    /** Whether the node has the labels that it is known to ask for. */
    public boolean selects(Node node) {
        return (selector == null || node.meets(selector))
                && (affinity == null || affinity.isEmpty() || affinity.stream().anyMatch(node::meets));
    }

    /** The node's taints that keep it away. */
    public List<Taint> repelledBy(Node node) {
        return node.taints().stream().filter(taint -> taint.repels(tolerations)).toList();
    }
}
