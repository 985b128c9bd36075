package io.podstall.features.deletion;

import io.podstall.features.volumes.Claim;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Labelled;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** A claim that has been terminating for long. */
final class BlockedClaim {
    private static final int MAX_NAMED = 5;

    private BlockedClaim() {}

    /** The users are the scheduled pods that name it, and that are not being deleted. */
    static Finding finding(Subject claim, Claim.Deletion deletion, List<Pod> users) {
        Evidence finalizers = Evidence.seen("its finalizers are: " + String.join(", ", deletion.finalizers()));
        List<String> names = users.stream()
                .map(pod -> pod.name() + (pod.phase().isTerminal() ? " (finished)" : ""))
                .sorted()
                .toList();
        List<Evidence> evidence = users.isEmpty()
                ? List.of(finalizers, Evidence.seen("no pod that was examined uses it"))
                : List.of(Evidence.seen("it is used by pod " + Text.some(names, MAX_NAMED)), finalizers);
        Workload holder = users.stream()
                .min(Comparator.comparing(Pod::name))
                .map(Pod::workload)
                .orElse(null);
        return Finding.of(
                        DeletionModule.KIND,
                        users.isEmpty() ? BlockCause.UNKNOWN : BlockCause.CLAIM_IN_USE,
                        claim,
                        null,
                        deletion.requestedAt(),
                        evidence,
                        Map.of(),
                        new Suspects(holder == null ? Blame.Kind.NAMESPACE : Blame.Kind.WORKLOAD, false, holder, null))
                .with(
                        new Labelled(deletion.labels()),
                        new NextCommand("{kubectl} describe pvc {argument}", claim.name()));
    }
}
