package io.podstall.features.nodes;

import io.podstall.core.engine.ClusterState;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Placement;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Resources;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** The room on the nodes that work. Each pod that is found a place takes its share, so two are not promised the same one. */
final class Vacancies {
    enum Fit {
        ELSEWHERE,
        /** It may use no other node. */
        PINNED,
        NO_ROOM
    }

    private static final Resources ONE_POD = new Resources(Map.of(Resources.PODS, 1.0));

    /** Sums of millicores are not exact. */
    private static final double ROUNDING = 1e-6;

    private final ClusterState cluster;
    private final Predicate<Node> works;
    private final Map<String, Resources> free = new HashMap<>();

    Vacancies(ClusterState cluster, Predicate<Node> works) {
        this.cluster = cluster;
        this.works = works;
    }

    Fit take(Pod pod, Placement placement) {
        Resources needed = pod.traits().requests().plus(ONE_POD);
        Fit fit = Fit.PINNED;
        for (Node node : cluster.nodes.all()) {
            if (node.name().equals(pod.node()) || !placement.selects(node)) {
                continue;
            }
            fit = Fit.NO_ROOM;
            if (works.test(node) && placement.repelledBy(node).isEmpty() && covers(freeOn(node), needed)) {
                free.put(node.name(), freeOn(node).minus(needed));
                return Fit.ELSEWHERE;
            }
        }
        return fit;
    }

    private static boolean covers(Resources free, Resources needed) {
        return needed.amounts().keySet().stream()
                .allMatch(resource -> free.of(resource) + ROUNDING >= needed.of(resource));
    }

    private Resources freeOn(Node node) {
        return free.computeIfAbsent(
                node.name(),
                name -> cluster.pods
                        .streamOn(name)
                        .filter(pod -> !pod.phase().isTerminal())
                        .map(pod -> pod.traits().requests().plus(ONE_POD))
                        .reduce(node.allocatable(), Resources::minus));
    }
}
