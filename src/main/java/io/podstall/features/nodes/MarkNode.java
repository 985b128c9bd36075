package io.podstall.features.nodes;

import io.podstall.core.repair.Fresh;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.Write;
import io.podstall.model.findings.RepairType;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.NodeMarks;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Sets the condition on which others replace a node. A wrong one destroys a machine, so it needs more proof than a taint.
 *
 * @param since when the node began to start nothing, which can be before its present pods came
 */
record MarkNode(Candidate candidate, Instant since, Duration after) implements Repair {
    /** It goes before the taint, since the pods that show the fault are moved once that is on. */
    static final RepairType TYPE = RepairType.named("markNode", 5);

    @Override
    public Case about() {
        return candidate.about(TYPE);
    }

    @Override
    public @Nullable String optedOut() {
        return candidate.optedOut();
    }

    @Override
    public Plan plan(Instant now) {
        return candidate
                .objection()
                .or(candidate.fault()::objectionToReplacing)
                .or(() -> Plan.waitFor(after, since, now, "the node will have started nothing"))
                .orElseGet(() -> mark(now));
    }

    private Plan mark(Instant now) {
        NodeFault fault = candidate.fault();
        // Readers count their own wait from the transition, so that is now and not when the fault began.
        Instant at = now.truncatedTo(ChronoUnit.SECONDS);
        Write write = new Write.SetCondition(
                candidate.node(), new NodeMarks.UnfitCondition(true, at, at), fault.cause(), messageOf(fault));
        return new Plan.Act(
                "set the node's condition " + Names.UNFIT_CONDITION + ", as " + fault.summary(),
                "mark",
                List.of(write),
                true,
                Candidate.pace(TYPE));
    }

    static String messageOf(NodeFault fault) {
        return fault.summary() + "; incident " + fault.incident();
    }

    @Override
    public List<Lookup> lookups() {
        return candidate.lookups();
    }

    @Override
    public Optional<MarkNode> given(Fresh fresh) {
        return candidate
                .given(fresh)
                .filter(read -> Objects.equals(
                        read.node().marks().condition(),
                        candidate.node().marks().condition()))
                .map(read -> new MarkNode(read, since, after));
    }
}
