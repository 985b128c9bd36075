package io.podstall.features.nodes;

import static java.util.Objects.requireNonNull;

import io.podstall.core.repair.Fresh;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.Write;
import io.podstall.features.creation.Controller;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RepairType;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Placement;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Portability;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Taint;
import io.podstall.model.objects.Truth;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Evicts a pod that has never run from a node that starts none, so that its ReplicaSet makes another elsewhere.
 *
 * @param assumesTaint this and the taint are both dry runs, so the taint that would be there is taken to be
 */
public record MovePod(Pod pod, Node node, Finding finding, Vacancies.Fit fit, boolean assumesTaint, Duration after)
        implements Repair {
    public static final RepairType TYPE = RepairType.named("movePod", 42);

    private static final Taint UNFIT = new Taint(Names.UNFIT_TAINT, "", "NoSchedule");

    @Override
    public Case about() {
        return new Case(TYPE, pod.subject(), node.name(), finding.key(), finding.since());
    }

    @Override
    public @Nullable String optedOut() {
        if (pod.traits().optedOut()) {
            return "the pod";
        }
        return node.optedOut() ? "its node" : null;
    }

    @Override
    public Plan plan(Instant now) {
        return objectionTo(pod)
                .or(this::objectionToPlaces)
                .or(() -> Plan.waitFor(after, finding.since(), now, "it will have failed to start"))
                .orElseGet(this::evict);
    }

    /** What rules the pod out, whatever the nodes are like. */
    static Optional<Plan> objectionTo(Pod pod) {
        Portability portability = pod.traits().portability();
        if (portability == null || mayHaveRun(pod)) {
            return Plan.decline(RefusalReason.HAS_RUN, "one of its containers may have run, so it may hold state");
        }
        if (portability.mountsHostPath() || !pod.traits().claims().isEmpty()) {
            return Plan.decline(
                    RefusalReason.LOCAL_VOLUME, "it has a hostPath or a claim, whose data may be only on this node");
        }
        if (pod.traits().claimsDevices()) {
            return Plan.decline(RefusalReason.RESOURCE_CLAIM, "it claims devices, which other nodes may not have");
        }
        if (portability.dependsOnOtherPods()) {
            return Plan.decline(
                    RefusalReason.FIT_UNKNOWN,
                    "it has a host port, or requires a pod affinity or a spread, so it may fit on no other node");
        }
        return Optional.empty();
    }

    private static boolean mayHaveRun(Pod pod) {
        return pod.hasRunningContainer()
                || pod.restarts() > 0
                || pod.containers().stream().anyMatch(container -> container.lastRun() != null);
    }

    private Optional<Plan> objectionToPlaces() {
        if (fit == Vacancies.Fit.PINNED) {
            return Plan.decline(RefusalReason.PINNED, "its template allows no other node");
        }
        if (fit == Vacancies.Fit.NO_ROOM) {
            return Plan.decline(RefusalReason.NO_ROOM, "no other node that it may use works and has room for it");
        }
        if (!isClosed() && !(assumesTaint && UNFIT.repels(placement().tolerations()))) {
            return Plan.decline(
                    RefusalReason.NODE_STILL_OPEN,
                    "its replacement could be sent to the same node, until that is cordoned or has a taint that it does not tolerate");
        }
        return Optional.empty();
    }

    private boolean isClosed() {
        return !placement().repelledBy(node).isEmpty();
    }

    private Placement placement() {
        return requireNonNull(pod.traits().portability()).placement();
    }

    private Plan evict() {
        String description = "evict the pod, so that its ReplicaSet makes another on a node that works";
        return isClosed()
                ? new Plan.Act(description, "", List.of(new Write.EvictPod(pod)), true, null)
                : new Plan.Act(description + ", once the node is tainted", "", List.of(), true, null);
    }

    @Override
    public List<Lookup> lookups() {
        return List.of(
                Lookup.of(pod),
                Lookup.of(node),
                Lookup.named(
                        ResourceKind.REPLICA_SET,
                        pod.namespace(),
                        pod.workload().controllerName()));
    }

    @Override
    public Optional<MovePod> given(Fresh fresh) {
        Optional<Node> itsNode = fresh.same(Node.class, node).filter(read -> read.ready() == Truth.TRUE);
        Optional<Controller> owner = fresh.first(Controller.class);
        if (itsNode.isEmpty() || owner.isEmpty()) {
            return Optional.empty();
        }
        Vacancies.Fit freshFit = owner.get().namesANode() ? Vacancies.Fit.PINNED : fit;
        return fresh.same(Pod.class, pod)
                .filter(read -> read.deletion() == null && read.workload().equals(pod.workload()))
                .map(read -> new MovePod(read, itsNode.get(), finding, freshFit, assumesTaint, after));
    }
}
