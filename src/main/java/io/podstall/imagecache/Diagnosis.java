package io.podstall.imagecache;

import static java.util.Objects.requireNonNullElse;

import io.podstall.detect.Cause;
import io.podstall.detect.Classifier;
import io.podstall.detect.Evidence;
import io.podstall.detect.Messages;
import io.podstall.detect.Suspicion;
import io.podstall.detect.TerminationCause;
import io.podstall.model.FindingKind;
import io.podstall.model.ImageCache;
import io.podstall.model.NodeState;
import java.util.List;
import java.util.Optional;

/** Why one job fails, or failed. */
public record Diagnosis(String cause, Nature nature, String evidence) {
    static final Diagnosis SUCCESS_OVERWRITTEN = new Diagnosis(
            "SuccessOverwritten", Nature.TRANSIENT, "its pod was seen Succeeded, and then regressed and failed");

    private static final String UNREACHABLE = TerminationCause.NODE_UNREACHABLE.toString();
    private static final String GONE = TerminationCause.NODE_GONE.toString();

    enum Nature {
        PERMANENT,
        TRANSIENT,
        NODE_LOST,
        UNKNOWN
    }

    /** From the pod's node, or from a suspicion that it cannot start. */
    static Optional<Diagnosis> of(CachePod pod, List<Suspicion> suspicions) {
        if (pod.node().isLost() && !pod.pod().phase().isTerminal()) {
            boolean gone = pod.node() == NodeState.GONE;
            String node =
                    "node " + requireNonNullElse(pod.pod().node(), pod.job().hostname());
            return Optional.of(new Diagnosis(
                    gone ? GONE : UNREACHABLE,
                    Nature.NODE_LOST,
                    node + (gone ? " does not exist" : " has stopped reporting")));
        }
        return suspicions.stream()
                .map(Suspicion::finding)
                .filter(finding -> finding.kind() == FindingKind.START_FAILURE)
                .findFirst()
                .map(finding -> new Diagnosis(
                        finding.cause(),
                        natureOf(
                                finding.cause(),
                                "permanent".equals(finding.details().get("nature"))),
                        Evidence.fact(finding.evidence().get(0))));
    }

    /** From what kube-fledged recorded, which is podstall's own cause if podstall failed the pod. */
    static Diagnosis of(ImageCache.Failure failure, boolean nodeStayedReady, Classifier classifier) {
        String reason = failure.reason();
        if (reason.equals(UNREACHABLE) || reason.equals(GONE)) {
            return new Diagnosis(reason, Nature.NODE_LOST, failure.message());
        }
        String evidence = reason + Evidence.detail(failure.message());
        if (reason.equals("Pending") && failure.message().startsWith("Check if node is ready")) {
            // The controller says so of any pod with no container status, as of one that a full node had no room for.
            return nodeStayedReady
                    ? new Diagnosis(
                            Cause.UNKNOWN.name(),
                            Nature.UNKNOWN,
                            "its pod never reached the node, which was Ready and may be full; kube-fledged says "
                                    + evidence)
                    : new Diagnosis(UNREACHABLE, Nature.NODE_LOST, evidence);
        }
        if (reason.startsWith("No pods matched") || reason.equals("ContainerStatusUnknown")) {
            return new Diagnosis("PodDeleted", Nature.TRANSIENT, evidence);
        }
        Optional<Cause> own = classifier.named(reason);
        Cause cause = own.orElseGet(() -> Messages.causeOfContainerState(classifier, reason, failure.message()));
        return new Diagnosis(
                cause.name(),
                natureOf(cause.name(), cause.permanent()),
                own.isPresent() ? failure.message() : evidence);
    }

    private static Nature natureOf(String cause, boolean permanent) {
        return cause.equals(Cause.UNKNOWN.name()) ? Nature.UNKNOWN : permanent ? Nature.PERMANENT : Nature.TRANSIENT;
    }
}
