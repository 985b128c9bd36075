package io.podstall.features.deletion;

import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A pod that the eviction API refuses to remove.
 *
 * @param budgets those that cover it; never empty
 */
record BlockedEviction(Pod pod, List<Budget> budgets) {
    private static final int MAX_NAMED = 5;

    /** Whether a drain has to evict it, and a budget has any say in that. */
    static boolean mustBeEvicted(Pod pod) {
        return !pod.belongsToNode() && pod.deletion() == null && !pod.phase().isTerminal();
    }

    /** Empty if it can be evicted. The API refuses any pod that two budgets cover. */
    static Optional<BlockedEviction> of(Pod pod, Stream<Budget> inItsNamespace) {
        List<Budget> budgets = inItsNamespace
                .filter(budget -> budget.covers(pod))
                .sorted(Comparator.comparing(budget -> budget.subject().name()))
                .toList();
        boolean refused = pod.phase() != Phase.PENDING
                && (budgets.size() > 1 || budgets.stream().anyMatch(budget -> budget.refuses(pod)));
        return refused ? Optional.of(new BlockedEviction(pod, budgets)) : Optional.empty();
    }

    Budget budget() {
        return budgets.get(0);
    }

    /** The unready pods are those that its budget covers. */
    Finding finding(Instant since, List<Pod> unready) {
        List<Evidence> evidence = new ArrayList<>();
        String names = Text.some(
                budgets.stream().map(budget -> budget.subject().name()).toList(), MAX_NAMED);
        evidence.add(Evidence.seen(
                budgets.size() > 1
                        ? "it is covered by the PodDisruptionBudgets " + names
                                + ", and a pod with more than one cannot be evicted"
                        : "PodDisruptionBudget " + names + " (" + budget().rule() + ") allows no eviction: "
                                + counts()));
        if (budgets.size() == 1) {
            evidence.add(whyNone(unready));
        }
        evidence.add(Evidence.inferred("node " + pod.node()
                + " is cordoned, and only pods that cannot be evicted are left on it, as when a drain is stuck"));
        return Finding.of(
                        DeletionModule.KIND,
                        BlockCause.DISRUPTION_BUDGET,
                        pod.subject(),
                        pod.node(),
                        since,
                        List.copyOf(evidence),
                        Map.of("budget", names),
                        Suspects.of(Blame.Kind.WORKLOAD, pod))
                .with(new NextCommand(
                        "{kubectl} describe pdb {argument}", budget().subject().name()));
    }

    private String counts() {
        Budget.Counts counts = budget().counts();
        return "it needs " + Text.count(counts.desired(), "Ready pod") + ", and has " + counts.healthy() + " of "
                + counts.expected();
    }

    private Evidence whyNone(List<Pod> unready) {
        Budget.Counts counts = budget().counts();
        if (!budget().problem().isEmpty()) {
            return Evidence.seen("its controller says: " + budget().problem());
        }
        if (counts.desired() >= counts.expected()) {
            return Evidence.inferred("the budget needs every one of its pods, so it can never allow an eviction");
        }
        return unready.isEmpty()
                ? Evidence.inferred("the budget is used up by pods that are missing")
                : Evidence.seen("the budget is used up by what is not Ready: "
                        + Text.some(unready.stream().map(Pod::name).sorted().toList(), MAX_NAMED));
    }
}
