package io.podstall.output.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.podstall.model.findings.EarlyWarning;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.PodDetails;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerState;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.NodeState;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import io.podstall.output.report.Timeline.Moment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A pod's details, summed up in words. The table and the JSON share it. */
public record PodSummary(PodDetails details) {

    public String sentence() {
        return details.pod().subject().qualifiedName() + " " + state();
    }

    /** Completes a sentence that begins with the pod's name. */
    public String state() {
        Pod pod = details.pod();
        if (!details.findings().isEmpty()) {
            return details.findings().stream()
                    .map(finding -> finding.kind().state() + ": " + finding.fullCause())
                    .collect(joining(", and "));
        }
        if (details.gone()) {
            return "has been deleted";
        }
        if (pod.deletion() != null) {
            return pod.deletion().deadline().isAfter(details.at())
                    ? "is terminating, and is not overdue yet"
                    : "is terminating, and is not overdue by enough to be called stuck";
        }
        if (!details.pending().isEmpty()) {
            Finding early = details.pending().get(0).finding();
            return early.fact(EarlyWarning.class)
                            .map(EarlyWarning::state)
                            .orElse(early.kind().state()) + ": " + early.fullCause();
        }
        if (pod.phase().isTerminal()) {
            return pod.phase() == Phase.SUCCEEDED
                    ? "is healthy: it has finished"
                    : "has failed, but is not stuck"
                            + failure().map(why -> " (" + why + ")").orElse("");
        }
        if (!pod.isScheduled()) {
            return "is not scheduled to a node yet";
        }
        if (details.node().isLost()) {
            return "is on a node that is lost, so its status is stale";
        }
        if (details.node() == NodeState.NOT_READY) {
            return "is on a node that is not Ready";
        }
        if (crashing().isPresent()) {
            return "starts, but its container " + crashing().get().name() + " has been crashing";
        }
        if (isWell()) {
            List<String> past = Blemishes.past(pod, details.at());
            return "is healthy: it is Ready, "
                    + (past.isEmpty() ? "and nothing is stuck" : "though " + String.join(", and ", past));
        }
        if (pod.isReady() && !Blemishes.present(pod, details.at()).isEmpty()) {
            return "is Ready, but " + String.join(", and ", Blemishes.present(pod, details.at()));
        }
        if (pod.phase() == Phase.RUNNING && pod.hasEverStarted()) {
            return pod.status().conditions().ready() == Truth.UNREPORTED
                    ? "runs, and its status does not say whether it is Ready"
                    : "runs, but is not Ready";
        }
        return "is starting, and nothing has failed";
    }

    private Optional<String> failure() {
        String explanation = details.pod().status().explanation();
        if (!explanation.isEmpty()) {
            return Optional.of(explanation);
        }
        for (Container container : details.pod().containers()) {
            if (container.state() instanceof ContainerState.Terminated ended && ended.exitCode() != 0) {
                return Optional.of("container " + container.name() + " ended with " + ended.reason() + ", exit code "
                        + ended.exitCode());
            }
        }
        return Optional.empty();
    }

    /** It has a finding, or has failed in a way that needs no threshold. */
    public boolean isInTrouble() {
        Pod pod = details.pod();
        boolean failed = pod.phase() == Phase.FAILED && details.pending().isEmpty();
        boolean stranded = details.node().isLost() && !pod.phase().isTerminal();
        return !details.findings().isEmpty() || (!details.gone() && pod.deletion() == null && (failed || stranded));
    }

    public boolean isWell() {
        Pod pod = details.pod();
        boolean runs = pod.phase() == Phase.RUNNING
                && pod.isReady()
                && crashing().isEmpty()
                && Blemishes.present(pod, details.at()).isEmpty()
                && (details.node() == NodeState.READY || details.node() == NodeState.UNKNOWN);
        return details.findings().isEmpty()
                && details.pending().isEmpty()
                && pod.deletion() == null
                && (runs || pod.phase() == Phase.SUCCEEDED);
    }

    /** The pod's own steps and its Events, oldest first. */
    List<Moment> moments() {
        Pod pod = details.pod();
        List<Moment> moments = new ArrayList<>(List.of(
                new Moment(pod.createdAt(), "created"),
                new Moment(pod.status().takenUpAt(), "taken up by " + requireNonNullElse(pod.node(), "its node"))));
        moments.addAll(Timeline.of(details.events().stream()
                .filter(event -> !event.reporter().equals(Names.REPORTER)
                        && !event.reason().equals("Scheduled"))
                .toList()));
        Pod.Deletion deletion = pod.deletion();
        if (deletion != null) {
            moments.add(new Moment(deletion.requestedAt(), "deleted, with " + deletion.graceSeconds() + "s of grace"));
        }
        for (Container container : pod.containers()) {
            if (container.state() instanceof ContainerState.Terminated ended) {
                moments.add(new Moment(
                        ended.finishedAt(),
                        "container " + container.name() + " ended: " + ended.reason() + ", exit code "
                                + ended.exitCode()));
            }
        }
        return moments.stream()
                .filter(moment -> Times.isKnown(moment.at()))
                .sorted(Comparator.comparing(Moment::at))
                .toList();
    }

    /** Whether a force deletion would be safe. Empty unless the pod is being deleted. */
    Optional<String> forcing() {
        return Optional.ofNullable(details.forcing())
                .map(verdict -> verdict.reason() == null
                        ? "Safe: " + verdict.detail() + ". Whatever is still mounted stays behind on the node."
                        : "Not safe (" + verdict.reason() + "): " + verdict.detail() + ".");
    }

    String nextCommand() {
        return details.foremost()
                .map(finding -> finding.fact(NextCommand.class))
                .orElseGet(() -> crashing().or(this::restarted).map(NextCommand::logOfLastRun))
                .orElse(NextCommand.DESCRIBE_POD)
                .about(details.pod());
    }

    private Optional<Container> restarted() {
        return details.pod().containers().stream()
                .filter(container -> details.pod().isReady() && container.isRunning() && container.previous() != null)
                .findFirst();
    }

    private Optional<Container> crashing() {
        return details.pod().containers().stream()
                .filter(container -> details.pod().deletion() == null && isCrashing(container))
                .findFirst();
    }

    private boolean isCrashing(Container container) {
        if (container.state() instanceof ContainerState.Waiting waiting) {
            return waiting.reason().equals("CrashLoopBackOff");
        }
        return container.state() instanceof ContainerState.Terminated last
                && last.exitCode() != 0
                && container.mayRestartAfter(last);
    }
}
