package io.podstall.features.nodes;

import io.podstall.core.repair.Fresh;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Pace;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.Repair;
import io.podstall.model.findings.RepairType;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.ResourceKind;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node that could be tainted or marked, with all that both decisions rest on.
 *
 * @param capped why the cap or its pool forbids that, if one does
 */
record Candidate(Node node, NodeFault fault, NodeCap cap, Optional<Plan.Decline> capped) {
    /** Much longer than a fresh read stays fresh, so a second leader sees the first one's node before it takes another. */
    private static final Duration ONE_NODE_EVERY = Duration.ofMinutes(1);

    static Candidate of(Node node, NodeFault fault, NodeCap cap, Collection<Node> all) {
        return new Candidate(node, fault, cap, cap.objection(node, all));
    }

    static Pace pace(RepairType type) {
        return Pace.atMostEvery(type.name(), ONE_NODE_EVERY).because("so that one node is taken at a time");
    }

    Repair.Case about(RepairType type) {
        return new Repair.Case(type, node.subject(), node.name(), null, fault.since());
    }

    @Nullable
    String optedOut() {
        return node.optedOut() ? "the node" : null;
    }

    Optional<Plan> objection() {
        return fault.objection().or(() -> capped);
    }

    List<Lookup> lookups() {
        return Stream.concat(Stream.of(Lookup.all(ResourceKind.NODE)), fault.lookups())
                .toList();
    }

    Optional<Candidate> given(Fresh fresh) {
        return fresh.same(Node.class, node)
                .filter(read -> read.readiness().equals(node.readiness())
                        && !cap.isOut().test(read.marks())
                        && fault.stillShowsIn(fresh))
                .map(read -> of(read, fault, cap, fresh.all(Node.class).toList()));
    }
}
