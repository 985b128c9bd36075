package io.podstall.features.nodes;

import io.podstall.core.repair.Fresh;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.Write;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeMarks;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes the condition back.
 *
 * @param why completes "clear the condition, as …"
 * @param removes the condition goes altogether; otherwise it turns False, and stays to date the last change
 */
record ClearMark(Node node, String why, boolean removes) implements Repair {
    static ClearMark turnFalse(Node node, String why) {
        return new ClearMark(node, why, false);
    }

    static ClearMark remove(Node node, String why) {
        return new ClearMark(node, why, true);
    }

    @Override
    public Case about() {
        return new Case(MarkNode.TYPE, node.subject(), node.name(), null, node.readyChangedAt());
    }

    @Override
    public Effect effect() {
        return Effect.UNDO;
    }

    @Override
    public @Nullable String optedOut() {
        return null;
    }

    @Override
    public Plan plan(Instant now) {
        Instant at = now.truncatedTo(ChronoUnit.SECONDS);
        Write write = removes
                ? Write.SetCondition.removing(node)
                : new Write.SetCondition(node, new NodeMarks.UnfitCondition(false, at, at), "Cleared", why);
        String change = removes
                ? "remove the condition " + Names.UNFIT_CONDITION
                : "set " + Names.UNFIT_CONDITION + " to False";
        return new Plan.Act(change + ", as " + why, change, List.of(write), false, null);
    }

    @Override
    public List<Lookup> lookups() {
        return List.of(Lookup.of(node));
    }

    @Override
    public Optional<ClearMark> given(Fresh fresh) {
        return fresh.same(Node.class, node)
                .filter(read ->
                        Objects.equals(read.marks().condition(), node.marks().condition()))
                .map(read -> new ClearMark(read, why, removes));
    }
}
