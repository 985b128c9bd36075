package io.podstall.core.blame;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Interner;
import io.podstall.model.findings.Blame;
import io.podstall.model.objects.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The groups that each node belongs to, and their sizes. */
final class NodeGroups {
    /** Of two groups that hold the same nodes, the earlier is named. */
    private static final List<String> USUAL = List.of(
            "topology.kubernetes.io/zone",
            "node.kubernetes.io/instance-type",
            "kubeletVersion",
            "containerRuntimeVersion",
            "osImage",
            "kernelVersion");

    private final List<String> keys;
    private final Map<String, List<Blame>> byNode = new HashMap<>();
    private final Map<Blame, Integer> sizes = new HashMap<>();

    /** Nodes that are in the same groups share one list. */
    private final Interner<List<Blame>> lists = Interner.newWeakInterner();

    NodeGroups(List<String> ownLabels) {
        keys = Stream.of(ownLabels, Node.POOL_LABELS, USUAL)
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    void changed(@Nullable Node before, @Nullable Node after) {
        if (before != null
                && after != null
                && before.labels().equals(after.labels())
                && before.versions().equals(after.versions())) {
            return;
        }
        String name = requireNonNullElse(after, before).name();
        of(name).forEach(group -> sizes.computeIfPresent(group, (same, size) -> size == 1 ? null : size - 1));
        byNode.remove(name);
        if (after != null) {
            byNode.put(
                    name,
                    lists.intern(keys.stream()
                            .flatMap(key -> Stream.ofNullable(after.group(key))
                                    .map(value -> new Blame(Blame.Kind.NODE_GROUP, key + "=" + value)))
                            .toList()));
            of(name).forEach(group -> sizes.merge(group, 1, Integer::sum));
        }
    }

    List<Blame> of(@Nullable String node) {
        return byNode.getOrDefault(node, List.of());
    }

    int size(Blame group) {
        return sizes.getOrDefault(group, 0);
    }

    int rank(Blame group) {
        return keys.indexOf(group.name().substring(0, group.name().indexOf('=')));
    }
}
