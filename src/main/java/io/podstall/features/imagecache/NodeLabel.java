package io.podstall.features.imagecache;

import static java.util.Objects.requireNonNull;

import io.podstall.core.repair.Breaker;
import io.podstall.core.repair.Fresh;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Pace;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.Write;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RepairType;
import io.podstall.model.findings.Signal;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Sets the label by which a cache's nodeSelector can leave out unfit nodes.
 *
 * @param othersFalse how many other nodes are, or are about to be, labelled false; at most {@code cap} may be
 */
public record NodeLabel(Node node, boolean ready, String why, int othersFalse, int cap, Duration window)
        implements Repair {
    public static final RepairType TYPE = RepairType.named("labelNode", 10);

    /** One for each node whose label is not what its signal calls for. */
    public static List<Repair> forAll(Collection<Node> nodes, Map<String, Signal.OfNode> signals, Duration window) {
        List<Repair> repairs = new ArrayList<>();
        List<Node> unfit = new ArrayList<>();
        // A node that is down and labelled false counts as Ready, so that the cap still holds when it returns.
        int base = 0;
        int labelledFalse = 0;
        for (Node node : nodes) {
            Signal.OfNode signal = signals.get(node.name());
            base += node.ready() == Truth.TRUE || has(node, false) ? 1 : 0;
            labelledFalse += has(node, false) ? 1 : 0;
            if (signal != null && signal.health() == Signal.Health.UNFIT) {
                unfit.add(node);
            } else if (signal != null && !has(node, true)) {
                repairs.add(new NodeLabel(node, true, "it is " + signal.health(), 0, 0, window));
            }
        }
        int surplus = labelledFalse - Breaker.fifthOf(base);
        unfit.sort(Comparator.<Node, Boolean>comparing(node -> node.ready() == Truth.TRUE)
                .thenComparing(Node::name));
        for (Node node : unfit) {
            boolean isReady = node.ready() == Truth.TRUE;
            int cap = Breaker.fifthOf(base + (isReady ? 0 : 1));
            if (isReady && (has(node, false) ? surplus-- > 0 : !has(node, true) && labelledFalse >= cap)) {
                repairs.add(new NodeLabel(node, true, "too many nodes are unfit to leave them all out", 0, 0, window));
            } else if (!has(node, false)) {
                String reasons = String.join(
                        ", ", requireNonNull(signals.get(node.name())).reasons());
                repairs.add(new NodeLabel(node, false, "it is unfit: " + reasons, labelledFalse, cap, window));
                if (labelledFalse < cap && !node.optedOut()) {
                    labelledFalse++;
                    base += isReady ? 0 : 1;
                }
            }
        }
        return repairs;
    }

    private static boolean has(Node node, boolean value) {
        return Boolean.toString(value).equals(node.labels().get(Names.CACHE_READY));
    }

    @Override
    public Case about() {
        return new Case(TYPE, node.subject(), node.name(), null, node.readyChangedAt());
    }

    @Override
    public @Nullable String optedOut() {
        return node.optedOut() ? "the node" : null;
    }

    @Override
    public Plan plan(Instant now) {
        if (!ready && othersFalse >= cap) {
            return new Plan.Decline(
                    RefusalReason.TOO_MANY_UNFIT, "at most " + Text.count(cap, "node") + " may be labelled false");
        }
        // A first label is no change, and a large cluster's would fill the ledger.
        boolean isFirst = ready && !node.labels().containsKey(Names.CACHE_READY);
        return new Plan.Act(
                "label the node " + Names.CACHE_READY + "=" + ready + ", as " + why,
                Boolean.toString(ready),
                List.of(new Write.LabelNode(node, ready)),
                !ready,
                isFirst ? null : Pace.atMostEvery("label/" + node.subject().uid(), window));
    }

    @Override
    public List<Lookup> lookups() {
        return ready
                ? List.of(Lookup.of(node))
                : List.of(Lookup.of(node), Lookup.labelled(ResourceKind.NODE, "", Names.CACHE_READY + "=false"));
    }

    @Override
    public Optional<NodeLabel> given(Fresh fresh) {
        int others =
                (int) fresh.all(Node.class).filter(read -> has(read, false)).count();
        return fresh.same(Node.class, node)
                .filter(read -> !has(read, ready) && (!ready || read.ready() == Truth.TRUE))
                .map(read -> new NodeLabel(read, ready, why, Math.max(others, othersFalse), cap, window));
    }
}
