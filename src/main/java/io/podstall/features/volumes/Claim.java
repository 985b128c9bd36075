package io.podstall.features.volumes;

import io.podstall.model.objects.Requirement;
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
 * @param request null once it is bound
 */
public record Claim(
        Subject subject,
        String volume,
        @Nullable Deletion deletion,
        String driver,
        @Nullable Request request) implements Resource {
    /**
     * What it asks for. Describe output shows only the class.
     *
     * @param bytes 0 if it is not known, and the other fields are then not known either
     */
    public record Request(
            String storageClass,
            double bytes,
            List<String> accessModes,
            List<Requirement> selector,
            boolean block,
            String volume) {
        public static Request ofClass(String storageClass, String volume) {
            return new Request(storageClass, 0, List.of(), List.of(), false, volume);
        }
    }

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
