package io.podstall.features.imagecache;

import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.Classifier;
import io.podstall.core.detect.Messages;
import io.podstall.core.detect.StartCause;
import io.podstall.core.detect.StartFacts;
import io.podstall.core.detect.StartStage;
import io.podstall.core.detect.Suspicion;
import io.podstall.features.start.StartModule;
import io.podstall.features.termination.TerminationCause;
import io.podstall.model.findings.Cause;
import io.podstall.model.findings.Evidence;
import io.podstall.model.objects.NodeState;
import java.util.List;
import java.util.Optional;

/** Why one job fails, or failed. */
public record JobFailure(String cause, Nature nature, String evidence) {
    static final JobFailure SUCCESS_OVERWRITTEN = new JobFailure(
            "SuccessOverwritten", Nature.TRANSIENT, "its pod was seen Succeeded, and then regressed and failed");

    static final JobFailure RESULT_MISSED = new JobFailure(
            "ResultMissed",
            Nature.TRANSIENT,
            "its pod succeeded, but the controller was too busy to record that in time");

    private static final String UNREACHABLE = TerminationCause.NODE_UNREACHABLE.toString();
    private static final String GONE = TerminationCause.NODE_GONE.toString();

    enum Nature {
        PERMANENT,
        /** The registry refuses, and will until someone pushes the image or grants access. The kubelet keeps asking. */
        PULL_REFUSED,
        TRANSIENT,
        NODE_LOST,
        UNKNOWN
    }

    /** From the pod's node, or from a suspicion that it cannot start. */
    static Optional<JobFailure> of(CachePod pod, List<Suspicion> suspicions) {
        if (pod.node().isLost() && !pod.pod().phase().isTerminal()) {
            boolean gone = pod.node() == NodeState.GONE;
            String node =
                    "node " + requireNonNullElse(pod.pod().node(), pod.job().hostname());
            return Optional.of(new JobFailure(
                    gone ? GONE : UNREACHABLE,
                    Nature.NODE_LOST,
                    node + (gone ? " does not exist" : " has stopped reporting")));
        }
        return suspicions.stream()
                .map(Suspicion::finding)
                .filter(finding -> finding.kind().equals(StartModule.KIND))
                .findFirst()
                .map(finding -> new JobFailure(
                        finding.cause(),
                        finding.fact(StartFacts.class)
                                .map(start ->
                                        natureOf(finding.cause(), start.permanent(), start.stage() == StartStage.IMAGE))
                                .orElse(Nature.UNKNOWN),
                        finding.evidence().get(0).text()));
    }

    /** From what kube-fledged recorded, which is podstall's own cause if podstall failed the pod. */
    static JobFailure of(ImageCache.Failure failure, boolean nodeStayedReady, Classifier classifier) {
        String reason = failure.reason();
        if (reason.equals(UNREACHABLE) || reason.equals(GONE)) {
            return new JobFailure(reason, Nature.NODE_LOST, failure.message());
        }
        String evidence = reason + Evidence.detail(failure.message());
        if (reason.equals("Pending") && failure.message().startsWith("Check if node is ready")) {
            // The controller says so of any pod with no container status, as of one that a full node had no room for.
            return nodeStayedReady
                    ? new JobFailure(
                            Cause.UNKNOWN_LABEL,
                            Nature.UNKNOWN,
                            "its pod never reached the node, which was Ready and may be full; kube-fledged says "
                                    + evidence)
                    : new JobFailure(UNREACHABLE, Nature.NODE_LOST, evidence);
        }
        if (reason.startsWith("No pods matched") || reason.equals("ContainerStatusUnknown")) {
            return new JobFailure("PodDeleted", Nature.TRANSIENT, evidence);
        }
        if (reason.startsWith("More than 1 pods matched")) {
            return new JobFailure("DuplicatePods", Nature.TRANSIENT, evidence);
        }
        Optional<StartCause> own = classifier.named(reason);
        StartCause cause = own.orElseGet(() -> Messages.causeOfContainerState(classifier, reason, failure.message()));
        return new JobFailure(
                cause.name(),
                natureOf(cause.name(), cause.permanent(), classifier.failsPulls(cause.name())),
                own.isPresent() ? failure.message() : evidence);
    }

    /** Whether the failure is one that podstall wrote, in place of waiting. */
    static boolean wasFailedFast(ImageCache.Failure failure, Classifier classifier) {
        return failure.reason().equals(UNREACHABLE)
                || classifier.named(failure.reason()).isPresent();
    }

    /** Nothing that the kubelet does can make the job succeed. */
    boolean isDoom() {
        return nature == Nature.PERMANENT || nature == Nature.PULL_REFUSED || nature == Nature.NODE_LOST;
    }

    /** The kubelet cannot fix it, but it may clear before the deadline, as when the image is pushed late. */
    boolean mayLift() {
        return nature == Nature.PULL_REFUSED || cause.equals(UNREACHABLE);
    }

    private static Nature natureOf(String cause, boolean permanent, boolean ofPull) {
        if (cause.equals(Cause.UNKNOWN_LABEL)) {
            return Nature.UNKNOWN;
        }
        if (!permanent) {
            return Nature.TRANSIENT;
        }
        return ofPull ? Nature.PULL_REFUSED : Nature.PERMANENT;
    }
}
