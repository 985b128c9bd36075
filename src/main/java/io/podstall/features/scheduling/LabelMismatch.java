package io.podstall.features.scheduling;

import io.podstall.model.findings.Subcause;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Placement;
import io.podstall.model.objects.Requirement;
import io.podstall.model.util.Text;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Which label a pod asks for in vain, given that the scheduler has found no node with them all. */
record LabelMismatch(Placement placement, Collection<Node> nodes, boolean areAll) {
    private static final int MAX_NAMED = 5;

    /** Many charts set this, and it is next to never what keeps a pod waiting. */
    private static final Requirement LINUX = Requirement.equal("kubernetes.io/os", "linux");

    Optional<Subcause> subcause() {
        List<Requirement> selector = placement.selector();
        List<List<Requirement>> affinity = placement.affinity();
        if (selector == null) {
            return Optional.empty();
        }
        boolean hasAffinity = affinity != null && !affinity.isEmpty();
        boolean isMet =
                selector.isEmpty() || nodes.stream().anyMatch(node -> node.meets(selector) && !node.isControlPlane());
        if (!isMet
                && (areAll || !(hasAffinity || selector.equals(List.of(LINUX))))
                && (!hasAffinity || nodes.stream().noneMatch(node -> node.meets(selector)))) {
            return Optional.of(new Subcause(
                    "NodeSelector",
                    "Its nodeSelector " + unmet(selector) + ". Correct the selector, or label a node."));
        }
        if (!isMet && !areAll) {
            return Optional.empty();
        }
        if (affinity == null) {
            return Optional.of(
                    new Subcause(
                            "NodeAffinity",
                            "Its nodeSelector is not what keeps it waiting, so its node affinity asks for a label that no node has. Describe does not print that: read it with kubectl get pod -o yaml, and compare it with the nodes' labels."));
        }
        return affinity.stream()
                .findFirst()
                .map(first -> new Subcause(
                        "NodeAffinity",
                        "Its node affinity " + unmet(first)
                                + (affinity.size() > 1 ? ", and its other terms fit no node either" : "")
                                + ". Correct the affinity, or label a node."));
    }

    /** As in "asks for zone=c; the nodes have zone=a, zone=b". */
    private String unmet(List<Requirement> all) {
        Optional<Requirement> lacking = all.stream()
                .filter(one -> !nodes.isEmpty() && nodes.stream().noneMatch(node -> node.meets(List.of(one))))
                .findFirst();
        if (lacking.isEmpty()) {
            return "asks for "
                    + Text.some(all.stream().map(Requirement::toString).toList(), MAX_NAMED)
                    + ", and no node that it may use has " + (all.size() > 1 ? "all of that" : "that");
        }
        String key = lacking.get().key();
        List<String> values = nodes.stream()
                .flatMap(node -> Stream.ofNullable(node.labels().get(key)))
                .distinct()
                .sorted()
                .map(value -> key + "=" + value)
                .toList();
        String examined = areAll ? "" : " examined";
        return "asks for " + lacking.get()
                + (values.isEmpty()
                        ? "; no node" + examined + " has the label " + key
                        : "; the nodes" + examined + " have " + Text.some(values, MAX_NAMED));
    }
}
