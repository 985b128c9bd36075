package io.podstall.features.deletion;

import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.Sharing;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Namespace;
import io.podstall.model.objects.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A namespace that has been terminating for long. */
final class BlockedNamespace {
    private static final Pattern API_DOWN = Pattern.compile(
            "(?i)Discovery failed for some groups|complete list of server APIs|stale GroupVersion|conversion webhook|failed calling webhook|currently unable to handle the request");
    private static final Pattern CONTENT = Pattern.compile(
            "Some resources are remaining|has finalizers remaining|Failed to delete all resource types");

    private BlockedNamespace() {}

    /** For the message of a condition. */
    static BlockCause causeIn(String message) {
        if (API_DOWN.matcher(message).find()) {
            return BlockCause.API_UNAVAILABLE;
        }
        return CONTENT.matcher(message).find() ? BlockCause.NAMESPACE_CONTENT : BlockCause.UNKNOWN;
    }

    /** An API that is down would hold it even if it were empty, so that goes first. */
    static BlockCause causeOf(Namespace.Deletion deletion) {
        Map<String, String> obstacles = deletion.obstacles();
        if (obstacles.containsKey("NamespaceDeletionDiscoveryFailure")
                || obstacles.values().stream().anyMatch(message -> causeIn(message) == BlockCause.API_UNAVAILABLE)) {
            return BlockCause.API_UNAVAILABLE;
        }
        return obstacles.keySet().stream()
                        .anyMatch(type -> type.endsWith("Remaining") || type.endsWith("ContentFailure"))
                ? BlockCause.NAMESPACE_CONTENT
                : BlockCause.UNKNOWN;
    }

    static Finding finding(Subject namespace, Namespace.Deletion deletion) {
        BlockCause cause = causeOf(deletion);
        List<Evidence> evidence = new ArrayList<>();
        deletion.obstacles().forEach((type, message) -> evidence.add(Evidence.seen(type + Evidence.detail(message))));
        if (evidence.isEmpty()) {
            evidence.add(Evidence.seen("no condition says what remains, and its finalizers are: "
                    + String.join(", ", deletion.finalizers())));
        }
        boolean apiIsDown = cause == BlockCause.API_UNAVAILABLE;
        return Finding.of(
                        DeletionModule.KIND,
                        cause,
                        namespace,
                        null,
                        deletion.requestedAt(),
                        List.copyOf(evidence),
                        Map.of(),
                        new Suspects(Blame.Kind.NAMESPACE, false, null, null))
                .with(
                        apiIsDown ? Sharing.of(LifecycleStep.NONE, Blame.Kind.CLUSTER) : Sharing.of(LifecycleStep.NONE),
                        apiIsDown
                                ? new NextCommand("kubectl get apiservices")
                                : new NextCommand("kubectl describe namespace {argument}", namespace.name()));
    }
}
