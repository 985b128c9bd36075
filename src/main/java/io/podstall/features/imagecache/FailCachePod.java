package io.podstall.features.imagecache;

import io.podstall.core.detect.Detector;
import io.podstall.core.detect.Suspicion;
import io.podstall.core.repair.Fresh;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.Write;
import io.podstall.features.start.StartModule;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RepairType;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Text;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Fails a doomed job pod at once, so that kube-fledged records the true cause and does not wait out its deadline. */
public record FailCachePod(CachePod target, JobFailure doom, Detector startFailure, Instant judgedAt, Urgency urgency)
        implements Repair {
    public static final RepairType TYPE = RepairType.named("failCachePod", 0);

    private static final int MAX_MESSAGE = 700;

    /**
     * What the pod's operation has to say about failing it now.
     *
     * @param reasonToWait why a failure that may still clear is left to run to the deadline, or empty
     * @param givesWay the operation is podstall's own and holds up another, so any known failure will do
     * @param holdsUpOthers the end of the operation would keep the controller from other caches for long
     */
    record Urgency(String reasonToWait, boolean givesWay, boolean holdsUpOthers) {
        boolean hurries(CachePod pod) {
            return givesWay && pod.isAwaited();
        }
    }

    /** Empty if the pod has finished, or nothing is known to be wrong with it. */
    static Optional<FailCachePod> of(CachePod target, Detector startFailure, Instant now, Urgency urgency) {
        Pod pod = target.pod();
        boolean givesWay = urgency.hurries(target);
        if (pod.phase().isTerminal() || (pod.deletion() != null && !target.isAwaited())) {
            return Optional.empty();
        }
        List<Suspicion> open =
                startFailure.inspect(target.view()).filter(suspicion -> givesWay || suspicion.holdsAt(now)).stream()
                        .toList();
        return JobFailure.of(target, open)
                .filter(doom -> !givesWay || doom.nature() != JobFailure.Nature.UNKNOWN)
                .map(doom -> new FailCachePod(target, doom, startFailure, now, urgency));
    }

    @Override
    public Case about() {
        Pod pod = target.pod();
        return new Case(TYPE, pod.subject(), pod.node(), new Finding.Key(StartModule.KIND, pod.uid()), pod.createdAt());
    }

    @Override
    public @Nullable String optedOut() {
        return target.optedOut();
    }

    @Override
    public Plan plan(Instant now) {
        return target.objection().orElseGet(() -> planToFail(now));
    }

    private Plan planToFail(Instant now) {
        Pod pod = target.pod();
        boolean givesWay = urgency.hurries(target);
        String reasonToWait = urgency.reasonToWait();
        if (target.owner() == CachePod.Owner.GONE) {
            return new Plan.Decline(RefusalReason.NOT_A_CACHE_JOB, "its Job no longer exists");
        }
        if (target.succeeded()) {
            return new Plan.Decline(
                    RefusalReason.HAS_RUN, "its job was seen Succeeded, and failing it would overwrite that result");
        }
        if (target.hasRun()) {
            return new Plan.Decline(RefusalReason.HAS_RUN, "a container runs, or the main one has run");
        }
        if (!doom.isDoom() && !givesWay) {
            return new Plan.Decline(RefusalReason.MAY_PASS, doom.cause() + " may pass, so it is left to the kubelet");
        }
        if (mayCost() && !reasonToWait.isEmpty()) {
            return new Plan.Decline(
                    RefusalReason.MAY_PASS, doom.cause() + " may pass before the deadline, and " + reasonToWait);
        }
        if (urgency.holdsUpOthers() && target.isAwaited()) {
            return new Plan.Decline(
                    RefusalReason.CONTROLLER_BUSY,
                    "other caches would wait while the controller deletes this operation's many Jobs");
        }
        // The retry that makes up for it would be held back by the breaker.
        boolean respectsBreaker = mayCost() && (givesWay || doom.nature() != JobFailure.Nature.NODE_LOST);
        Write write = new Write.FailPod(pod, doom.cause(), Text.clip(doom.evidence(), MAX_MESSAGE), now);
        return new Plan.Act(
                "fail the pod with reason " + doom.cause(), doom.cause(), List.of(write), respectsBreaker, null);
    }

    /** Waiting might have brought a success. */
    private boolean mayCost() {
        return (doom.mayLift() || !doom.isDoom()) && target.isAwaited();
    }

    @Override
    public Optional<RepairType> followUp() {
        return mayCost() ? Optional.of(RetryCache.TYPE) : Optional.empty();
    }

    @Override
    public List<Lookup> lookups() {
        return target.lookups();
    }

    @Override
    public Optional<FailCachePod> given(Fresh fresh) {
        return target.given(fresh).flatMap(read -> of(read, startFailure, judgedAt, urgency));
    }
}
