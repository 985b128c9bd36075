package io.podstall.features.deletion;

import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Requirement;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A PodDisruptionBudget.
 *
 * @param selector null if it has none, and so covers no pod
 * @param rule as in "minAvailable: 1"
 * @param evictsUnready a pod that is not Ready may be evicted whatever the counts say
 * @param spentAt since when it has allowed nothing, if it says
 * @param problem why its controller cannot count its pods, or empty
 */
record Budget(
        Subject subject,
        @Nullable List<Requirement> selector,
        String rule,
        boolean evictsUnready,
        Counts counts,
        Instant spentAt,
        String problem)
        implements Resource {
    record Counts(long allowed, long healthy, long desired, long expected) {}

    @Override
    public ResourceKind kind() {
        return ResourceKind.BUDGET;
    }

    @Override
    public Instant latestTime() {
        return spentAt;
    }

    boolean covers(Pod pod) {
        return selector != null
                && pod.namespace().equals(subject.namespace())
                && selector.stream().allMatch(one -> one.isMetBy(pod.traits().labels()));
    }

    /** As the eviction API decides. A pod that is not Ready uses none of the budget, and may go while the others are enough. */
    boolean refuses(Pod pod) {
        boolean othersAreEnough = counts.desired() > 0 && counts.healthy() >= counts.desired();
        return counts.allowed() == 0 && (pod.isReady() || !(evictsUnready || othersAreEnough));
    }
}
