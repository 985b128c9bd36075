package io.podstall.features.creation;

import io.podstall.model.objects.Event;
import io.podstall.model.objects.PodOwner;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Deployment, ReplicaSet, StatefulSet or DaemonSet. A Deployment lacks pods only while its ReplicaSet is refused.
 *
 * @param update null unless it is a StatefulSet with pods of an older revision
 */
public record Controller(
        ResourceKind kind,
        Subject subject,
        boolean lacksPods,
        @Nullable Event refusal,
        Map<String, String> labels,
        @Nullable Update update)
        implements Resource, PodOwner {
    /**
     * @param from the revision that was last rolled out whole
     * @param partition pods with a lower ordinal are meant to stay as they are
     * @param waitsForPods it replaces no pod that is not Ready
     */
    public record Update(String from, String to, long partition, boolean waitsForPods) {}

    @Override
    public Instant latestTime() {
        return refusal == null ? Times.UNKNOWN : refusal.lastSeen();
    }
}
