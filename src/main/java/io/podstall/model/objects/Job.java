package io.podstall.model.objects;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * @param owner its controller; the name and the UID are empty if it has none
 * @param failure null unless it has given up
 * @param labels kept only while it lacks pods, or has failed
 */
public record Job(
        Subject subject,
        Instant createdAt,
        Subject owner,
        boolean lacksPods,
        boolean succeeded,
        @Nullable Failure failure,
        Map<String, String> labels)
        implements Resource, PodOwner {
    /** What its condition says. */
    public record Failure(String reason, String message, Instant at) {}

    @Override
    public ResourceKind kind() {
        return ResourceKind.JOB;
    }

    @Override
    public Instant latestTime() {
        return failure == null ? createdAt : failure.at();
    }
}
