package io.podstall.features.imagecache;

import io.podstall.model.objects.Node;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the images that stay on nodes although the cache's user asked for them to go. */
final class Leftovers {
    /** A list of images that is cut short would never show that one has gone. */
    private static final Duration REPORTED_FOR = Duration.ofHours(24);

    /**
     * @param unpurged the nodes that the last purge passed over, and that may have some of its images
     * @param mayPurge one of those would get a job now
     * @param leftBehind for each image that a dropped edit was to remove, the nodes that may have it
     * @param editedAt when the first of those edits was made
     */
    record View(List<String> unpurged, boolean mayPurge, Map<String, List<String>> leftBehind, Instant editedAt) {
        Instant reportedUntil() {
            return leftBehind.isEmpty() ? Times.NEVER : editedAt.plus(REPORTED_FOR);
        }
    }

    /** Null if the latest operation is a purge whose beginning was not seen. */
    private @Nullable Set<String> skipped;

    private final Map<String, Instant> leftBehind = new HashMap<>();

    /** A purge that follows one that succeeded can only leave fewer nodes. */
    void operationBegan(ImageCache before, ImageCache after, Collection<Node> nodes) {
        Set<String> passedOver = after.operation().isPurge() ? passedOver(after, nodes) : new HashSet<>();
        if (before.operation().isPurge() && before.operation().hasSucceeded() && skipped != null) {
            passedOver.retainAll(skipped);
        }
        skipped = passedOver;
    }

    /** Only podstall's own label counts. With any other, the user has chosen to leave the node out. */
    private static Set<String> passedOver(ImageCache cache, Collection<Node> nodes) {
        return nodes.stream()
                .filter(node -> !node.createdAt().isAfter(cache.operation().startedAt()))
                .filter(node ->
                        cache.groups().stream().anyMatch(group -> !group.selects(node) && group.wouldSelectIfFit(node)))
                .map(Node::name)
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** @param droppedByPodstall the controller ignored the edit, because an operation of podstall's was running */
    void edited(ImageCache before, ImageCache after, boolean droppedByPodstall, Instant now) {
        before.groups().stream()
                .flatMap(group -> group.images().stream())
                .filter(image -> droppedByPodstall && leftBehind.size() < CacheNote.MAX_NAMES)
                .forEach(image -> leftBehind.put(
                        image,
                        Times.latest(
                                now.truncatedTo(ChronoUnit.SECONDS),
                                before.operation().startedAt())));
        leftBehind.keySet().removeIf(after::lists);
    }

    void recall(CacheNote note, ImageCache cache) {
        if (note.operation().equals(cache.operation().startedAt())) {
            skipped = new HashSet<>(note.skipped());
        }
        leftBehind.putAll(note.leftBehind());
        leftBehind.keySet().removeIf(cache::lists);
    }

    Set<String> skipped() {
        return skipped == null ? Set.of() : Set.copyOf(skipped);
    }

    Map<String, Instant> leftBehind() {
        return Map.copyOf(leftBehind);
    }

    View view(ImageCache cache, Collection<Node> nodes, boolean nodesListed, Instant now) {
        if (skipped == null && nodesListed) {
            // Today's labels only suggest what they were then, so the node must be seen to have an image.
            List<Node> holders = nodes.stream()
                    .filter(node -> imagesFor(cache, node)
                            .anyMatch(image -> node.images().has(image) == Truth.TRUE))
                    .toList();
            skipped = cache.operation().isPurge() ? passedOver(cache, holders) : new HashSet<>();
        }
        Set<String> names = skipped();
        List<Node> unpurged = nodes.stream()
                .filter(node ->
                        names.contains(node.name()) && imagesFor(cache, node).anyMatch(image -> mayHave(node, image)))
                .sorted(Comparator.comparing(Node::name))
                .toList();

        leftBehind.values().removeIf(editedAt -> !now.isBefore(editedAt.plus(REPORTED_FOR)));
        Map<String, List<String>> holders = new TreeMap<>();
        for (String image : leftBehind.keySet()) {
            holders.put(
                    image,
                    nodes.stream()
                            .filter(node -> cache.selects(node) && mayHave(node, image))
                            .map(Node::name)
                            .sorted()
                            .toList());
        }
        holders.values().removeIf(List::isEmpty);
        return new View(
                unpurged.stream().map(Node::name).toList(),
                unpurged.stream().anyMatch(node -> node.ready() == Truth.TRUE && cache.selects(node)),
                holders,
                holders.keySet().stream().map(leftBehind::get).reduce(Times.NEVER, Times::earliest));
    }

    private static Stream<String> imagesFor(ImageCache cache, Node node) {
        return cache.groups().stream()
                .filter(group -> group.wouldSelectIfFit(node))
                .flatMap(group -> group.images().stream());
    }

    private static boolean mayHave(Node node, String image) {
        return node.images().has(image) != Truth.FALSE;
    }
}
