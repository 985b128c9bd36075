package io.podstall.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A ReplicaSet, StatefulSet or DaemonSet. */
public record Controller(
        ResourceKind kind,
        Subject subject,
        boolean lacksPods,
        @Nullable Event failure,
        Map<String, String> labels) implements Resource, PodOwner {}
