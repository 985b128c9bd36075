package io.podstall.features.volumes;

import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * @param volume the PersistentVolume that it is bound to, or empty
 * @param deletion null unless it is being deleted
 * @param driver what provisions it, or empty
 */
public record Claim(
        Subject subject, String volume, @Nullable Deletion deletion, String driver) implements Resource {
    public record Deletion(Instant requestedAt, List<String> finalizers, Map<String, String> labels) {}

    @Override
    public ResourceKind kind() {
        return ResourceKind.CLAIM;
    }

    public boolean deleting() {
        return deletion != null;
    }

    @Override
    public Instant latestTime() {
        return deletion == null ? Times.UNKNOWN : deletion.requestedAt();
    }
}
