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
 * @param namesANode it is a ReplicaSet whose template names its pods' node, so no scheduler places them
 */
public record Controller(
        ResourceKind kind,
        Subject subject,
        boolean lacksPods,
        @Nullable Event refusal,
        Map<String, String> labels,
        @Nullable Update update,
        boolean namesANode)
        implements Resource, PodOwner {
    /**
     * @param from the revision that was last rolled out whole
     * @param partition pods with a lower ordinal are meant to stay as they are
     * @param waitsForPods it replaces no pod that is not Ready
     * @param onDelete it replaces no pod until somebody deletes that
     * @param observed its controller has seen the latest template, so the revisions are up to date
     */
    public record Update(
            String from, String to, long partition, boolean waitsForPods, boolean onDelete, boolean observed) {}

    @Override
    public Instant latestTime() {
        return refusal == null ? Times.UNKNOWN : refusal.lastSeen();
    }
}
