package io.podstall.features.creation;

import io.podstall.core.repair.Fresh;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Pace;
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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Evicts a StatefulSet's broken pod that is on an abandoned revision, which its controller would wait for without end.
 *
 * @param before a pod of the same set that must be dealt with first, and why; null if there is none
 */
public record ReplaceStalePod(
        Pod pod,
        NodeState node,
        Controller.Update update,
        @Nullable String before,
        Finding finding,
        Duration after) implements Repair {
    public static final RepairType TYPE = RepairType.named("replaceStalePod", 44);

    /** Long enough for a second leader's fresh read to show the first one's eviction. */
    private static final Duration ONE_POD_EVERY = Duration.ofMinutes(1);

    private static final String POD_NAME_LABEL = "statefulset.kubernetes.io/pod-name";

    /** Empty unless the pod is broken, and of a revision that its set has moved on from. */
    static Optional<ReplaceStalePod> of(
            Pod pod, NodeState node, Controller.Update update, Stream<Pod> set, Finding finding, Duration after) {
        if (!AbandonedRevision.isLeftBehind(pod, update) || pod.isReady() || pod.deletion() != null) {
            return Optional.empty();
        }
        String before = set.sorted(Comparator.comparing(Pod::name))
                .flatMap(other -> whyItComesFirst(other, pod, update).stream())
                .findFirst()
                .orElse(null);
        return Optional.of(new ReplaceStalePod(pod, node, update, before, finding, after));
    }

    private static Optional<String> whyItComesFirst(Pod other, Pod pod, Controller.Update update) {
        if (other.deletion() != null) {
            return Optional.of(other.name() + " is still terminating");
        }
        String revision = other.workload().revision();
        if (!other.isReady() && revision.equals(update.to())) {
            return Optional.of(
                    other.name() + " is on the wanted revision and is not Ready, so that revision may be no better");
        }
        boolean isStaleToo =
                !other.isReady() && !revision.equals(update.from()) && AbandonedRevision.isLeftBehind(other, update);
        return isStaleToo && AbandonedRevision.ordinalOf(other) > AbandonedRevision.ordinalOf(pod)
                ? Optional.of(other.name() + " has a higher ordinal, and goes first")
                : Optional.empty();
    }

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
        return objection()
                .or(() -> Plan.waitFor(after, finding.since(), now, "it will have been broken"))
                .orElseGet(this::evict);
    }

    private Optional<Plan> objection() {
        if (update.onDelete()) {
            return Plan.decline(
                    RefusalReason.ON_DELETE,
                    "its StatefulSet's update strategy is OnDelete, so somebody else decides when its pods go");
        }
        if (pod.workload().revision().equals(update.from())) {
            return Plan.decline(
                    RefusalReason.CURRENT_REVISION,
                    "it is on its StatefulSet's current revision, which may have worked");
        }
        if (pod.node() != null && node != NodeState.READY) {
            return node == NodeState.UNKNOWN
                    ? Plan.decline(RefusalReason.NODES_UNKNOWN, "the state of its node is not known")
                    : Plan.decline(
                            RefusalReason.NODE_UNREACHABLE,
                            "its node is not Ready, so the pod would only be stuck terminating");
        }
        if (!update.observed()) {
            return Plan.decline(
                    RefusalReason.TOO_EARLY, "not before its StatefulSet's controller has seen the latest template");
        }
        return before == null ? Optional.empty() : Plan.decline(RefusalReason.ONE_AT_A_TIME, before);
    }

    private Plan evict() {
        String set = pod.namespace() + "/" + pod.workload().name();
        return new Plan.Act(
                "evict the pod, so that its StatefulSet makes another of revision " + update.to(),
                update.to(),
                List.of(new Write.EvictPod(pod)),
                true,
                Pace.atMostEvery("stale/" + set, ONE_POD_EVERY).because("so that its set loses one pod at a time"));
    }

    @Override
    public List<Lookup> lookups() {
        List<Lookup> lookups = new ArrayList<>(List.of(
                Lookup.named(
                        ResourceKind.STATEFUL_SET,
                        pod.namespace(),
                        pod.workload().name()),
                Lookup.labelled(ResourceKind.POD, pod.namespace(), POD_NAME_LABEL)));
        if (pod.node() != null) {
            lookups.add(Lookup.named(ResourceKind.NODE, "", pod.node()));
        }
        return lookups;
    }

    @Override
    public Optional<ReplaceStalePod> given(Fresh fresh) {
        NodeState state = NodeState.of(fresh.first(Node.class).orElse(null), true);
        Stream<Pod> set = fresh.all(Pod.class)
                .filter(other ->
                        other.workload().anyRevision().equals(pod.workload().anyRevision()));
        return fresh.first(Controller.class)
                .map(Controller::update)
                .flatMap(
                        read -> fresh.same(Pod.class, pod).flatMap(same -> of(same, state, read, set, finding, after)));
    }
}
