package io.podstall.features.imagecache;

import static java.util.Objects.requireNonNull;

import io.podstall.model.objects.Node;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows when nodes come into a cache's reach, and which of them podstall has lately had warmed. */
final class Warming {
    /** A node that flaps, or whose list of images is cut short, would otherwise ask for a refresh each time. */
    private static final Duration ONCE_IN = Duration.ofMinutes(10);

    /** A burst of nodes shares one refresh: it waits this long for one more, up to the limit. */
    private static final Duration GATHER = Duration.ofSeconds(10);

    private static final Duration GATHER_AT_MOST = Duration.ofSeconds(30);

    private final Map<String, Instant> selectedAt = new HashMap<>();
    private final Map<String, Instant> warmedAt = new HashMap<>();

    void nodeChanged(ImageCache cache, @Nullable Node before, @Nullable Node after, Instant now) {
        if (after == null) {
            selectedAt.remove(requireNonNull(before).name());
            warmedAt.remove(before.name());
        } else if (before != null
                && cache.groups().stream().anyMatch(group -> group.selects(after) && !group.selects(before))) {
            selectedAt.put(after.name(), now);
        }
    }

    /** When the node last became one that the cache's jobs can reach. */
    Instant arrivalOf(Node node) {
        return Times.latest(
                node.createdAt(), node.readyChangedAt(), selectedAt.getOrDefault(node.name(), Times.UNKNOWN));
    }

    void refreshedFor(Collection<String> coldNodes, Instant at) {
        coldNodes.forEach(node -> warmedAt.put(node, at));
    }

    /** Takes the cold nodes, each with its arrival. */
    Instant dueAt(Map<String, Instant> cold) {
        Instant first = cold.entrySet().stream()
                .map(node -> Times.latest(
                        node.getValue(),
                        warmedAt.getOrDefault(node.getKey(), Times.UNKNOWN).plus(ONCE_IN)))
                .reduce(Times.NEVER, Times::earliest);
        Instant last = cold.values().stream().reduce(Times.UNKNOWN, Times::latest);
        return cold.isEmpty()
                ? Times.NEVER
                : Times.latest(first, Times.earliest(last.plus(GATHER), first.plus(GATHER_AT_MOST)));
    }
}
