package io.podstall.model.objects;

import org.jspecify.annotations.Nullable;

/** What is known of the node that a pod is on, or was sent to. */
public enum NodeState {
    READY,
    /** Its kubelet still reports. */
    NOT_READY,
    UNREACHABLE,
    GONE,
    UNKNOWN;

    /** A node that is absent is gone only if every node is {@code listed}. */
    public static NodeState of(@Nullable Node node, boolean listed) {
        if (node == null) {
            return listed ? GONE : UNKNOWN;
        }
        return switch (node.ready()) {
            case TRUE -> READY;
            case FALSE -> NOT_READY;
            case UNKNOWN -> UNREACHABLE;
            case UNREPORTED -> UNKNOWN;
        };
    }

    public boolean isLost() {
        return this == UNREACHABLE || this == GONE;
    }
}
