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
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps new pods off a node that starts none. Such a node looks empty, so the scheduler would send it more and more. */
public record TaintNode(Candidate candidate, Duration after, boolean byHand) implements Repair {
    public static final RepairType TYPE = RepairType.named("taintNode", 6);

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
                .or(() -> Plan.waitFor(after, candidate.fault().since(), now, "the node will have started nothing"))
                .orElseGet(() -> taint(now));
    }

    private Plan taint(Instant now) {
        return new Plan.Act(
                "taint the node " + Names.UNFIT_TAINT + ":NoSchedule, as "
                        + candidate.fault().summary(),
                "taint",
                List.of(new Write.SetTaint(candidate.node(), new NodeMarks.UnfitTaint(now, byHand))),
                true,
                Candidate.pace(TYPE));
    }

    @Override
    public List<Lookup> lookups() {
        return candidate.lookups();
    }

    @Override
    public Optional<TaintNode> given(Fresh fresh) {
        return candidate.given(fresh).map(read -> new TaintNode(read, after, byHand));
    }
}
