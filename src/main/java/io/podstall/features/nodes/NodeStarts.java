package io.podstall.features.nodes;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When a pod last started on each node. It outlasts the pod, since a Job's may be gone within seconds. */
final class NodeStarts {
    private static final int MAX_NODES = 20_000;

    /**
     * @param startedAt when any pod last started there
     * @param newestBeganAt when the newest of those pods was sent there. DaemonSets' and static pods do not count, since they
     *     often need no network plugin
     */
    private record Latest(Instant startedAt, Instant newestBeganAt) {
        static final Latest NONE = new Latest(Times.UNKNOWN, Times.UNKNOWN);

        Latest merge(Latest other) {
            return new Latest(
                    Times.latest(startedAt, other.startedAt), Times.latest(newestBeganAt, other.newestBeganAt));
        }
    }

    private final Cache<String, Latest> byNode =
            Caffeine.newBuilder().maximumSize(MAX_NODES).executor(Runnable::run).build();

    /** Returns whether the change is a start. */
    boolean note(@Nullable Pod before, @Nullable Pod after, Instant now) {
        if (after == null || after.node() == null || (before != null && hasStarted(before)) || !hasStarted(after)) {
            return false;
        }
        Instant sandboxAt =
                after.status().sandbox() == Truth.TRUE ? after.status().sandboxChangedAt() : Times.UNKNOWN;
        Instant startedAt = before == null ? Times.latest(after.beganAt(), sandboxAt) : now;
        byNode.asMap()
                .merge(
                        after.node(),
                        new Latest(startedAt, after.belongsToNode() ? Times.UNKNOWN : after.beganAt()),
                        Latest::merge);
        return true;
    }

    static boolean hasStarted(Pod pod) {
        return !pod.containers().isEmpty() && pod.hasEverStarted();
    }

    Instant startedAt(String node) {
        return of(node).startedAt();
    }

    Instant newestBeganAt(String node) {
        return of(node).newestBeganAt();
    }

    private Latest of(String node) {
        return requireNonNullElse(byNode.getIfPresent(node), Latest.NONE);
    }
}
