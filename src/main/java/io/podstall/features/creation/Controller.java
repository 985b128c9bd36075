package io.podstall.features.creation;

import io.podstall.model.objects.Event;
import io.podstall.model.objects.PodOwner;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A ReplicaSet, StatefulSet or DaemonSet. */
public record Controller(
        ResourceKind kind,
        Subject subject,
        boolean lacksPods,
        @Nullable Event failure,
        Map<String, String> labels) implements Resource, PodOwner {}
