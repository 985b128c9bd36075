package io.podstall.features.nodes;

import static java.util.Objects.requireNonNull;

import io.podstall.core.repair.Fresh;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.Write;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeMarks;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Renews the heartbeat of a condition that stays True.
 *
 * @param fault null if its pods have left, which is no proof that the node works
 */
record RenewMark(Node node, @Nullable NodeFault fault) implements Repair {
    private static final Duration HEARTBEAT = Duration.ofMinutes(5);

    @Override
    public Case about() {
        return new Case(
                MarkNode.TYPE, node.subject(), node.name(), null, condition().changedAt());
    }

    @Override
    public Effect effect() {
        return Effect.RENEW;
    }

    @Override
    public Repair whenHalted() {
        return ClearMark.remove(node, NodesModule.HALTED);
    }

    @Override
    public @Nullable String optedOut() {
        return null;
    }

    @Override
    public Plan plan(Instant now) {
        String state = Names.UNFIT_CONDITION + " stays True until a pod starts on the node";
        if (now.isBefore(condition().heartbeatAt().plus(HEARTBEAT))) {
            return new Plan.Decline(RefusalReason.IN_PLACE, state);
        }
        var renewed = new NodeMarks.UnfitCondition(true, condition().changedAt(), now.truncatedTo(ChronoUnit.SECONDS));
        Write write = fault == null
                ? new Write.SetCondition(node, renewed, "", "")
                : new Write.SetCondition(node, renewed, fault.cause(), MarkNode.messageOf(fault));
        return new Plan.Act(state, "renew", List.of(write), false, null);
    }

    private NodeMarks.UnfitCondition condition() {
        return requireNonNull(node.marks().condition());
    }

    @Override
    public List<Lookup> lookups() {
        return List.of(Lookup.of(node));
    }

    @Override
    public Optional<RenewMark> given(Fresh fresh) {
        return fresh.same(Node.class, node)
                .filter(read -> read.marks().isMarked())
                .map(read -> new RenewMark(read, fault));
    }
}
