package io.podstall.features.imagecache;

import io.podstall.core.repair.Fresh;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.Repair;
import io.podstall.features.termination.ForceDelete;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.objects.NodeState;
import io.podstall.model.objects.Pod;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Force-deletes a job pod that is stuck terminating. A second copy of it does no harm, so its node may be lost. */
public record DeleteCachePod(CachePod target, ForceDelete plain) implements Repair {
    @Override
    public Case about() {
        return plain.about();
    }

    @Override
    public @Nullable String optedOut() {
        return target.optedOut();
    }

    @Override
    public Plan plan(Instant now) {
        return target.objection().or(plain::objectionToPod).orElseGet(() -> {
            Pod pod = target.pod();
            if (target.isAwaited() && !pod.phase().isTerminal()) {
                return new Plan.Decline(
                        RefusalReason.RESULT_NOT_RECORDED,
                        "kube-fledged would wait for it until its deadline, and lose the cause");
            }
            return objectionToState().orElseGet(() -> plain.whenDue(now));
        });
    }

    private Optional<Plan> objectionToState() {
        Pod pod = target.pod();
        if (target.node() == NodeState.GONE) {
            return Optional.empty();
        }
        if (pod.hasRunningContainer() || (target.mainHasRun() && !pod.hasStopped())) {
            return Plan.decline(RefusalReason.MAY_STILL_RUN, "its containers are not known to have stopped");
        }
        // A kubelet that is away will never report the teardown, and one that never took the pod up has none to make.

        return (CachePod.isUntouched(pod) || target.node() == NodeState.UNREACHABLE) && !plain.killFailed()
                ? Optional.empty()
                : plain.objectionToTeardown();
    }

    @Override
    public List<Lookup> lookups() {
        return target.lookups();
    }

    @Override
    public Optional<DeleteCachePod> given(Fresh fresh) {
        return target.given(fresh).flatMap(read -> plain.given(fresh).map(delete -> new DeleteCachePod(read, delete)));
    }
}
