package io.podstall.model.objects;

import java.time.Instant;
import java.util.Map;

/** @param ownerUid that of its controller, or empty */
public record Job(Subject subject, Instant createdAt, String ownerUid, boolean lacksPods, Map<String, String> labels)
        implements Resource, PodOwner {

    @Override
    public ResourceKind kind() {
        return ResourceKind.JOB;
    }
}
