package io.podstall.features.admission;

import io.podstall.model.findings.Blame;
import io.podstall.model.findings.EarlyWarning;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Labelled;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.Quiet;
import io.podstall.model.findings.Sharing;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.PodStatus;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One pod that a kubelet rejected or evicted.
 *
 * @param afterRestart a kubelet that restarts admits its running pods again, and may refuse what their replacements pass
 */
record Ending(
        EndingCause cause,
        Subject pod,
        Workload workload,
        Map<String, String> labels,
        @Nullable String node,
        Instant at,
        String message,
        boolean afterRestart) {
    static final String EVICTED = "Evicted";

    private static final int MAX_MESSAGE = 700;

    /** From the pod's status. Drains, preemptions and shutdowns are none. */
    static Optional<Ending> of(Pod pod) {
        if (!pod.phase().isTerminal()) {
            return Optional.empty();
        }
        PodStatus status = pod.status();
        Optional<Ending> rejection = rejected(pod, status.reason(), status.message());
        if (rejection.isPresent()) {
            return rejection;
        }
        if (status.reason().equals(EVICTED)) {
            EndingCause cause = EndingCause.of(EndingCause.EVICTIONS, status.message());
            return Optional.of(evicted(pod, cause, status.message(), endOf(pod)));
        }
        // A pod that exits 0 when it is evicted has succeeded, and has no reason.
        return ofMessage(pod, status.conditions().disruptedBecause(), endOf(pod));
    }

    /** From an Event, which alone tells of a pod that exited 0 at its storage limit. Drains use the same reason. */
    static Optional<Ending> of(Pod pod, Event event) {
        return event.reason().equals(EVICTED) ? ofMessage(pod, event.message(), event.lastSeen()) : Optional.empty();
    }

    static Optional<Ending> rejected(Pod pod, String reason, String message) {
        if (reason.isEmpty() || reason.contains("Shutdown") || reason.equals("Terminated")) {
            return Optional.empty();
        }
        String said = reason + Evidence.detail(message);
        EndingCause cause = EndingCause.of(EndingCause.REJECTIONS, said);
        if (!cause.isKnown() && !message.startsWith("Pod was rejected") && !reason.equals("UnexpectedAdmissionError")) {
            return Optional.empty();
        }
        boolean ran =
                pod.containers().stream().anyMatch(container -> container.hasStarted() || container.previous() != null);
        // A kubelet that restarts gives the conditions of an old rejected pod new times.
        Instant at = ran ? endOf(pod) : Times.orElse(pod.status().takenUpAt(), pod.lastChangeAt());
        return Optional.of(of(pod, cause, at, said, ran));
    }

    private static Optional<Ending> ofMessage(Pod pod, String message, Instant at) {
        if (message.isEmpty()) {
            return Optional.empty();
        }
        EndingCause cause = EndingCause.of(EndingCause.EVICTIONS, message);
        return cause.isKnown() ? Optional.of(evicted(pod, cause, message, at)) : Optional.empty();
    }

    private static Ending evicted(Pod pod, EndingCause cause, String message, Instant at) {
        return of(pod, cause, at, EVICTED + Evidence.detail(message.strip()), false);
    }

    private static Ending of(Pod pod, EndingCause cause, Instant at, String message, boolean afterRestart) {
        String clipped = Text.clipCompactly(message, MAX_MESSAGE);
        return new Ending(
                cause, pod.subject(), pod.workload(), pod.traits().labels(), pod.node(), at, clipped, afterRestart);
    }

    private static Instant endOf(Pod pod) {
        return Times.orElse(
                pod.lastContainerFinishedAt(), Times.orElse(pod.status().readinessChangedAt(), pod.lastChangeAt()));
    }

    Evidence seen() {
        return Evidence.seen("pod " + pod.qualifiedName() + (node == null ? "" : " on " + node) + ": " + message);
    }

    /** As a finding of the pod alone. */
    Finding finding() {
        boolean liesWithNode = cause.liesWithNode();
        String outlook = workload.hasController()
                ? "it is for its " + workload.kind() + " to replace it, and only a fault that recurs is reported"
                : "it has no controller that would replace it";
        return finding(pod, node, at, List.of(Evidence.seen(message), Evidence.inferred(outlook)), liesWithNode)
                .with(
                        new Quiet(at),
                        new EarlyWarning(cause.kind().state()),
                        liesWithNode ? new NextCommand("kubectl describe node {node}") : NextCommand.DESCRIBE_POD);
    }

    Finding finding(
            Subject subject, @Nullable String where, Instant since, List<Evidence> evidence, boolean blamesNode) {
        return Finding.of(
                        cause.kind(),
                        cause,
                        subject,
                        where,
                        since,
                        evidence,
                        Map.of("pod", pod.qualifiedName()),
                        new Suspects(blamesNode ? Blame.Kind.NODE : Blame.Kind.WORKLOAD, false, workload, null))
                .with(
                        blamesNode
                                ? Sharing.of(LifecycleStep.READINESS, Blame.Kind.NODE)
                                : Sharing.of(LifecycleStep.READINESS),
                        new Labelled(labels));
    }
}
