package io.podstall.features.nodes;

import static java.util.Objects.requireNonNull;

import io.podstall.core.repair.Fresh;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Pace;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.RepairSettings;
import io.podstall.core.repair.Write;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.objects.Node;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes the taint off again. A tainted node gets no pods by which to show that it works, so it is let back on probation.
 *
 * @param why completes "lift the taint, as …"
 * @param pace null to lift it at once
 * @param stillFails its pods still show the fault, so there is nothing to try out
 */
record LiftTaint(Node node, String why, @Nullable Pace pace, boolean stillFails) implements Repair {
    /** Even with good reason to lift it there is a wait that doubles, or a node that works now and then would flap. */
    private static final int TIMES_SOONER = 5;

    static LiftTaint atOnce(Node node, String why) {
        return new LiftTaint(node, why, null, false);
    }

    static LiftTaint early(Node node, String why, Instant taintedAt, Duration probation) {
        return new LiftTaint(node, why, doubling(node, taintedAt, probation.dividedBy(TIMES_SOONER)), false);
    }

    static LiftTaint onProbation(Node node, Instant taintedAt, Duration probation, boolean stillFails) {
        return new LiftTaint(
                node,
                "only new pods can show whether the node works",
                doubling(node, taintedAt, probation),
                stillFails);
    }

    /** The ledger counts the lifts, and so the relapses. */
    private static Pace doubling(Node node, Instant taintedAt, Duration first) {
        return new Pace("probation/" + node.subject().uid(), RepairSettings.UNLIMITED, first, taintedAt, Times.UNKNOWN)
                .because("when the taint is lifted on probation");
    }

    @Override
    public Case about() {
        return new Case(TaintNode.TYPE, node.subject(), node.name(), null, node.readyChangedAt());
    }

    @Override
    public Effect effect() {
        return Effect.UNDO;
    }

    @Override
    public Repair whenHalted() {
        boolean byHand = requireNonNull(node.marks().taint()).byHand();
        return byHand ? this : atOnce(node, NodesModule.HALTED);
    }

    @Override
    public @Nullable String optedOut() {
        return null;
    }

    @Override
    public Plan plan(Instant now) {
        if (stillFails) {
            return new Plan.Decline(
                    RefusalReason.IN_PLACE, "the node stays tainted while several workloads cannot start on it");
        }
        return new Plan.Act(
                "lift the taint, as " + why, "lift, as " + why, List.of(new Write.SetTaint(node, null)), false, pace);
    }

    @Override
    public List<Lookup> lookups() {
        return List.of(Lookup.of(node));
    }

    /** A taint that was lifted and put back in the meantime has a wait of its own. */
    @Override
    public Optional<LiftTaint> given(Fresh fresh) {
        return fresh.same(Node.class, node)
                .filter(read ->
                        Objects.equals(read.marks().taint(), node.marks().taint()))
                .map(read -> new LiftTaint(read, why, pace, stillFails));
    }
}
