package io.podstall.features.scheduling;

import io.podstall.model.findings.Subcause;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Placement;
import io.podstall.model.objects.Resources;
import io.podstall.model.objects.Taint;
import io.podstall.model.util.Quantities;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * The most of each resource on any node that a pod may use.
 *
 * @param free at most, since only the pods that were seen are counted
 * @param closed by resource, the worker with the most of it among those that only a taint keeps from the pod
 */
record Room(Resources allocatable, Resources free, Map<String, Closed> closed) {
    static final Room UNKNOWN = new Room(Resources.NONE, Resources.NONE, Map.of());

    record Closed(String node, Taint taint, double amount) {}

    /** The function gives what the pods of a node have asked for. */
    static Room of(Placement placement, Collection<Node> nodes, Function<Node, Resources> taken) {
        Resources allocatable = Resources.NONE;
        Resources free = Resources.NONE;
        Map<String, Closed> closed = new HashMap<>();
        for (Node node : nodes.stream().filter(placement::selects).toList()) {
            List<Taint> taints = placement.repelledBy(node);
            if (taints.isEmpty()) {
                allocatable = allocatable.atLeast(node.allocatable());
                free = free.atLeast(node.allocatable().minus(taken.apply(node)));
            } else if (!node.isControlPlane()) {
                node.allocatable()
                        .amounts()
                        .forEach((resource, amount) -> closed.merge(
                                resource,
                                new Closed(node.name(), taints.get(0), amount),
                                BinaryOperator.maxBy(
                                        Comparator.comparing(Closed::amount).thenComparing(Closed::node))));
            }
        }
        return new Room(allocatable, free, closed);
    }

    /** The resource that most nodes lack, and of those one that no node could ever give. */
    Optional<Subcause> subcause(Map<String, Integer> nodesShort, Resources requests) {
        return nodesShort.entrySet().stream()
                .max(Map.Entry.<String, Integer>comparingByValue()
                        .thenComparing(one -> exceedsAll(one.getKey(), requests)))
                .map(one -> new Subcause(one.getKey(), advice(one.getKey(), requests, nodesShort.size() > 1)));
    }

    private boolean exceedsAll(String resource, Resources requests) {
        return !allocatable.amounts().isEmpty() && requests.of(resource) > allocatable.of(resource);
    }

    private String advice(String resource, Resources requests, boolean othersAreShort) {
        String largest = Quantities.format(resource, allocatable.of(resource));
        if (resource.equals(Resources.PODS)) {
            return "The nodes that it may use run as many pods as they allow"
                    + (allocatable.of(resource) > 0 ? ", which is " + largest + " at most" : "")
                    + ". Add a node, or raise the kubelet's maxPods.";
        }
        double asked = requests.of(resource);
        String asks = asked > 0
                ? "It requests " + Quantities.format(resource, asked) + " of " + resource
                : "It requests " + resource;
        Closed larger = closed.get(resource);
        if (exceedsAll(resource, requests) && larger != null && larger.amount() >= asked) {
            return asks + ", which is more than any node that it may use has. Node " + larger.node() + " has "
                    + Quantities.format(resource, larger.amount()) + ", but the pod does not tolerate its taint "
                    + larger.taint() + ". Add a toleration if the pod belongs there, or add such a node.";
        }
        if (exceedsAll(resource, requests)) {
            return asks
                    + (allocatable.of(resource) == 0
                            ? "; no node that it may use has any. Check the name, and that the device plugin runs, or add such a node."
                            : "; the largest node that it may use has " + largest + " in all, and at most "
                                    + Quantities.format(resource, free.of(resource))
                                    + " free. Lower the request, or add a larger node.");
        }
        boolean explains = allocatable.of(resource) > 0 && free.of(resource) < asked;
        String there = explains
                ? "; no node that it may use has more than " + Quantities.format(resource, free.of(resource))
                        + " free, of " + largest
                : ", and no node that it may use has that much free"
                        + (othersAreShort ? " along with the rest of what it requests" : "")
                        + (allocatable.of(resource) > 0 ? "; the largest has " + largest + " in all" : "");
        return asks + there + ". Lower this request or those of other pods, or add a node.";
    }
}
