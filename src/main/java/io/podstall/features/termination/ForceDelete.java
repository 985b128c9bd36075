package io.podstall.features.termination;

import io.podstall.core.repair.Fresh;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.Write;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RepairType;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeState;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Removes the object of a pod that is stuck terminating, where no second copy and no volume can come to harm.
 *
 * @param agentReports an agent on its node would tell of a mount that stays behind
 */
public record ForceDelete(Pod pod, NodeState node, Finding finding, Duration after, boolean agentReports)
        implements Repair {
    public static final RepairType TYPE = RepairType.named("forceDeletePod", 40);
    public static final Write.Force FORCE = new Write.Force(TYPE, TerminationModule.KIND);

    private static final Set<String> REPLACING_OWNERS = Set.of("ReplicaSet", "DaemonSet", "Job");

    @Override
    public Case about() {
        return new Case(TYPE, pod.subject(), pod.node(), finding.key(), finding.since());
    }

    @Override
    public @Nullable String optedOut() {
        return pod.traits().optedOut() ? "the pod" : null;
    }

    @Override
    public Plan plan(Instant now) {
        return objectionToPod().or(this::objectionToState).orElseGet(() -> whenDue(now));
    }

    /** What rules the pod out, whatever its node and containers do. */
    public Optional<Plan> objectionToPod() {
        String owner = pod.workload().kind();
        if (pod.staticUid() != null) {
            return Plan.decline(RefusalReason.MIRROR_POD, "deleting a mirror leaves its static pod running");
        }
        if (owner.startsWith("StatefulSet")) {
            return Plan.decline(
                    RefusalReason.STATEFUL_SET_POD,
                    "its replacement would take its identity while it may still hold it");
        }
        if (owner.equals("Pod")) {
            return Plan.decline(RefusalReason.BARE_POD, "no controller owns it, so nothing says that it is disposable");
        }
        if (!REPLACING_OWNERS.contains(owner)) {
            return Plan.decline(
                    RefusalReason.UNKNOWN_OWNER, "what its " + owner + " does once it has gone is not known");
        }
        Pod.Deletion deletion = pod.deletion();
        if (deletion == null) {
            return Plan.decline(RefusalReason.CHANGED, "it is not being deleted");
        }
        if (!deletion.finalizers().isEmpty()) {
            return Plan.decline(
                    RefusalReason.HELD_BY_FINALIZER,
                    "it would stay until " + String.join(", ", deletion.finalizers()) + " is removed");
        }
        if (!pod.traits().remoteVolume().isEmpty()) {
            return Plan.decline(
                    RefusalReason.REMOTE_VOLUME,
                    "volume " + pod.traits().remoteVolume() + " could be detached or shared while in use");
        }
        if (pod.traits().claimsDevices()) {
            return Plan.decline(
                    RefusalReason.RESOURCE_CLAIM,
                    "its devices could be given to another pod before their driver has released them");
        }
        return Optional.empty();
    }

    private Optional<Plan> objectionToState() {
        if (node == NodeState.UNKNOWN) {
            return Plan.decline(RefusalReason.NODES_UNKNOWN, "the state of its node is not known");
        }
        if (node != NodeState.READY) {
            return Plan.decline(
                    RefusalReason.NODE_UNREACHABLE,
                    "its node is not Ready, so a second copy could start beside one that still runs");
        }
        if (!pod.hasStopped()) {
            return Plan.decline(RefusalReason.MAY_STILL_RUN, "its containers are not known to have stopped");
        }
        return objectionToTeardown();
    }

    /** Events expire, so their silence proves nothing. Only a terminal phase shows that the sandbox has gone. */
    public Optional<Plan> objectionToTeardown() {
        if (killFailed()) {
            return Plan.decline(
                    RefusalReason.MAY_STILL_RUN,
                    "the kubelet reports that it cannot stop the pod or tear down its network");
        }
        if (!pod.phase().isTerminal()) {
            return Plan.decline(
                    RefusalReason.TEARDOWN_INCOMPLETE,
                    "the kubelet has not reported it finished, so its sandbox and address may still be in use");
        }
        return Optional.empty();
    }

    /** The runtime says that something would not stop, whatever the pod's status says. */
    public boolean killFailed() {
        return finding.fact(StopFailure.class).isPresent();
    }

    public Plan whenDue(Instant now) {
        return Plan.waitFor(after, finding.since(), now, "it will have been overdue")
                .orElseGet(() -> new Plan.Act(description(), "", List.of(new Write.DeletePod(pod, FORCE)), true, null));
    }

    private String description() {
        return agentReports || node == NodeState.GONE
                ? "force-delete the pod"
                : "force-delete the pod; its mount may still be on the node, where no agent looks for it";
    }

    @Override
    public List<Lookup> lookups() {
        return Stream.concat(
                        Stream.of(Lookup.of(pod)),
                        Stream.ofNullable(pod.node()).map(name -> Lookup.named(ResourceKind.NODE, "", name)))
                .toList();
    }

    @Override
    public Optional<ForceDelete> given(Fresh fresh) {
        NodeState state = NodeState.of(fresh.first(Node.class).orElse(null), true);
        return fresh.same(Pod.class, pod).map(read -> new ForceDelete(read, state, finding, after, agentReports));
    }
}
