package io.podstall.features.imagecache;

import io.podstall.model.objects.Names;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * A kube-fledged ImageCache.
 *
 * @param triggers those of its refresh and purge annotations that it carries
 * @param ownTriggers those of them that podstall added
 */
public record ImageCache(
        Subject subject,
        String version,
        boolean optedOut,
        Set<String> triggers,
        List<Group> groups,
        Operation operation,
        Instant createdAt,
        Set<String> ownTriggers)
        implements Resource {

    /** Images that belong on the nodes with these labels. */
    public record Group(List<String> images, Map<String, String> selector) {
        public boolean selects(Node node) {
            return node.labels().entrySet().containsAll(selector.entrySet());
        }

        /** Whether it would select the node, were that labelled fit for caches. */
        boolean wouldSelectIfFit(Node node) {
            return selector.entrySet().stream()
                    .allMatch(label -> label.getValue()
                            .equals(
                                    label.getKey().equals(Names.CACHE_READY)
                                            ? "true"
                                            : node.labels().get(label.getKey())));
        }
    }

    /**
     * The cache's status, which tells of its latest operation.
     *
     * @param reason names the operation
     */
    public record Operation(
            String status,
            String reason,
            String message,
            Instant startedAt,
            Instant completedAt,
            List<Failure> failures) {
        public boolean isProcessing() {
            return status.equals("Processing");
        }

        public boolean isAborted() {
            return status.equals("Aborted");
        }

        public boolean hasFailed() {
            return (status.equals("Failed") && !failedOnlyInName()) || isAborted();
        }

        public boolean hasSucceeded() {
            return status.equals("Succeeded") || status.equals("NoImagesPulledOrDeleted") || failedOnlyInName();
        }

        private boolean failedOnlyInName() {
            return status.equals("Failed")
                    && !failures.isEmpty()
                    && failures.stream().allMatch(Failure::foundImageGone);
        }

        public boolean isOver() {
            return hasFailed() || hasSucceeded();
        }

        public boolean isPurge() {
            return reason.equals("ImageCachePurge");
        }

        public boolean isRefresh() {
            return reason.equals("ImageCacheRefresh");
        }

        public boolean isUpdate() {
            return reason.equals("ImageCacheUpdate");
        }

        public Instant endedAt() {
            return Times.latest(startedAt, completedAt);
        }
    }

    public record Failure(String image, String hostname, String reason, String message) {
        /** A delete job that ran and found nothing to delete, which has reached its goal. Only the tool's words show that. */
        public boolean foundImageGone() {
            String words = message.toLowerCase(Locale.ROOT);
            return reason.equals("Error") && (words.contains("no such image") || words.contains("image not known"));
        }
    }

    @Override
    public ResourceKind kind() {
        return ResourceKind.IMAGE_CACHE;
    }

    public boolean selects(Node node) {
        return groups.stream().anyMatch(group -> group.selects(node));
    }

    public boolean lists(String image) {
        return groups.stream().anyMatch(group -> group.images().contains(image));
    }

    @Override
    public Instant latestTime() {
        return Times.latest(createdAt, operation.endedAt());
    }
}
