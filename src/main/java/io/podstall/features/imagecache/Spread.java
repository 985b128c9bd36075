package io.podstall.features.imagecache;

import io.podstall.model.findings.Signal;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeImages;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * A cache's images compared with those that its nodes report.
 *
 * @param pairs of an image and a selected node, Ready or not
 * @param overdue for each image, the nodes that lack it though a successful operation covered them
 * @param cold the nodes that no operation has covered and that are not known to have every image, each with when it came
 * @param down the host names of selected nodes that are not Ready
 */
record Spread(
        Signal.Coverage coverage,
        int pairs,
        Map<String, List<String>> overdue,
        Map<String, Instant> cold,
        List<String> down) {
    /**
     * Compares them.
     *
     * @param arrival when a node last became one that the cache's jobs can reach
     * @param coveredUntil nodes that arrived by then should have every image; unknown if none need
     * @param triedUntil nodes that arrived before then have been sent jobs
     * @param pulled whether the job for an image and a node has succeeded, which the node reports only later
     */
    static Spread of(
            ImageCache cache,
            Collection<Node> nodes,
            Function<Node, Instant> arrival,
            Instant coveredUntil,
            Instant triedUntil,
            BiPredicate<String, Node> pulled) {
        Map<String, String> normal = new HashMap<>();
        Map<Truth, Integer> counts = new EnumMap<>(Truth.class);
        Map<String, List<String>> overdue = new TreeMap<>();
        Map<String, Instant> cold = new TreeMap<>();
        List<String> down = new ArrayList<>();
        int pairs = 0;
        for (Node node : nodes) {
            Set<String> images = imagesFor(cache, node);
            pairs += images.size();
            if (images.isEmpty()) {
                continue;
            }
            if (node.ready() != Truth.TRUE) {
                down.add(node.hostname());
                continue;
            }
            Instant arrived = arrival.apply(node);
            boolean covered = Times.isKnown(coveredUntil) && !arrived.isAfter(coveredUntil);
            boolean hasAll = true;
            for (String image : images) {
                Truth has = node.images().hasNormalised(normal.computeIfAbsent(image, NodeImages::normalise));
                counts.merge(has, 1, Integer::sum);
                hasAll &= has == Truth.TRUE || pulled.test(image, node);
                if (has == Truth.FALSE && covered) {
                    overdue.computeIfAbsent(image, absent -> new ArrayList<>()).add(node.name());
                }
            }
            if (!hasAll && !arrived.isBefore(triedUntil)) {
                cold.put(node.name(), arrived);
            }
        }
        overdue.values().forEach(Collections::sort);
        Signal.Coverage coverage = new Signal.Coverage(
                counts.getOrDefault(Truth.TRUE, 0),
                counts.getOrDefault(Truth.FALSE, 0),
                counts.getOrDefault(Truth.UNKNOWN, 0));
        return new Spread(coverage, pairs, overdue, cold, down);
    }

    private static Set<String> imagesFor(ImageCache cache, Node node) {
        Set<String> images = new HashSet<>();
        for (ImageCache.Group group : cache.groups()) {
            if (group.selects(node)) {
                images.addAll(group.images());
            }
        }
        return images;
    }
}
