package io.podstall.model.objects;

import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** @param deletion null unless it is being deleted */
public record Namespace(
        Subject subject, boolean optedOut, @Nullable Deletion deletion, String ignore, Map<String, String> labels)
        implements Resource {
    /**
     * @param obstacles the message of each condition that is true, by its type
     * @param finalizers those of its spec and of its metadata
     */
    public record Deletion(Instant requestedAt, Map<String, String> obstacles, List<String> finalizers) {}

    @Override
    public ResourceKind kind() {
        return ResourceKind.NAMESPACE;
    }

    public boolean deleting() {
        return deletion != null;
    }

    @Override
    public Instant latestTime() {
        return deletion == null ? Times.UNKNOWN : deletion.requestedAt();
    }
}
