package io.podstall.core.engine;

import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Resource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Members by a key that several may share. A key with no members takes no room. */
public final class Index<M> {
    private final Map<String, Set<M>> members = new HashMap<>();

    public Set<M> get(@Nullable String key) {
        return members.getOrDefault(key, Set.of());
    }

    public void add(String key, M member) {
        members.computeIfAbsent(key, absent -> new HashSet<>()).add(member);
    }

    public void remove(String key, M member) {
        Set<M> fellows = members.get(key);
        if (fellows != null && fellows.remove(member) && fellows.isEmpty()) {
            members.remove(key);
        }
    }

    /** An index that follows the table. */
    public static <T extends Resource> Index<String> ofNames(Store<T> table, Function<T, String> key) {
        Index<String> index = new Index<>();
        table.onChange((before, after) -> {
            if (before != null) {
                index.remove(key.apply(before), before.subject().qualifiedName());
            }
            if (after != null) {
                index.add(key.apply(after), after.subject().qualifiedName());
            }
        });
        return index;
    }

    /** An index of UIDs that follows the pods. Most pods should have no key. */
    public static Index<String> ofPods(PodStore pods, Function<Pod, List<String>> keys) {
        Index<String> index = new Index<>();
        pods.stream().forEach(pod -> keys.apply(pod).forEach(key -> index.add(key, pod.uid())));
        pods.onChange((before, after) -> {
            if (before != null) {
                for (String key : keys.apply(before)) {
                    index.remove(key, before.uid());
                }
            }
            if (after != null) {
                for (String key : keys.apply(after)) {
                    index.add(key, after.uid());
                }
            }
        });
        return index;
    }
}
