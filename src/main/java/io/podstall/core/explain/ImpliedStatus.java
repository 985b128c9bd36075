package io.podstall.core.explain;

import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.Probe;
import io.podstall.core.detect.Restarts;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in the status that a row of a table, or a pod's Events, imply where the text does not give it. */
final class ImpliedStatus {
    private static final Pattern INIT_PROGRESS = Pattern.compile("(\\d+)/\\d+");
    private static final Pattern ENDED = Pattern.compile(
            "Completed|Error|OOMKilled|StartError|ContainerCannotRun|ContainerStatusUnknown|ExitCode:.*|Signal:.*");
    private static final Pattern WAITING = Pattern.compile(
            "ContainerCreating|PodInitializing|.*BackOff|Err.*|\\w*(Container|Config|Hook|Inspect|NonRoot)Error|InvalidImageName|RegistryUnavailable|SignatureValidationFailed");
    private static final Pattern FAILING_CONTAINER = Pattern.compile(
            "(?:failed container[= ]|^Container |^Init container )([a-z0-9][a-z0-9-]*)(?: in pod| pod=| failed)");

    private static final int RESTARTS_IN_A_LOOP = 4;
    private static final int JOB_RETRIES = 6;

    private ImpliedStatus() {}

    static void fill(PastedObject pod) {
        boolean quoted = pod.row != null && pod.row.subject().name().isEmpty();
        if (quoted && !isReported(pod)) {
            fromEvents(pod);
        }
        if (!isReported(pod) && pod.row != null && pod.status.matches("|Pending|Running")) {
            fromRow(pod, pod.row);
        }
        if (pod.status.isEmpty() && isStopping(pod)) {
            pod.status = "Terminating";
        }
        if (!isReported(pod) && !Phase.of(pod.status).isTerminal()) {
            fromEvents(pod);
        }
        boolean initialized = pod.containers.stream()
                .anyMatch(container -> !container.init && container.state.name.equals("running"));
        for (PastedContainer container : pod.containers) {
            container.sidecar |= container.init
                    && initialized
                    && !container.state.name.equals("terminated")
                    && container.isReported();
            // A pod that never restarts would have failed with it.
            if (container.init && pod.status.equals("Pending") && container.state.name.equals("terminated")) {
                container.restarts = Math.max(container.restarts, container.state.exitCode == 0 ? 0 : 1);
            }
            fromRestarts(pod, container);
        }
    }

    private static boolean isReported(PastedObject pod) {
        return pod.containers.stream().anyMatch(PastedContainer::isReported);
    }

    private static boolean isStopping(PastedObject pod) {
        boolean restarted = pod.hasRow(row ->
                row.reason().matches("SandboxChanged|BackOff") || (row.reason().equals("Started") && row.count() > 1));
        return pod.events().stream()
                .anyMatch(event -> event.reason().equals(KubeletEvents.KILL_FAILED)
                        || (KubeletEvents.isRepeatedStop(event) && !restarted));
    }

    /** One that happens to be up, with no last state shown, is still in a loop if it has been restarted so often. */
    private static void fromRestarts(PastedObject pod, PastedContainer container) {
        boolean settled = pod.row != null && pod.row.sinceRestart().compareTo(Restarts.STABLE_RUN) >= 0;
        if (container.state.name.equals("running")
                && container.last.name.isEmpty()
                && !settled
                && container.restarts >= RESTARTS_IN_A_LOOP
                && pod.restartsMoreOftenThan(container.restarts, Duration.ofMinutes(15))) {
            container.state.is("waiting", KubeletEvents.CRASH_LOOP);
        }
    }

    /** The reverse of what kubectl does to print the STATUS column. */
    private static void fromRow(PastedObject pod, PodRow row) {
        boolean init = row.status().startsWith("Init:");
        String status = init ? row.status().substring("Init:".length()) : row.status();
        boolean ready = row.ready() >= row.containers() && status.equals("Running");
        pod.setCondition("Ready", ready ? Truth.TRUE : Truth.FALSE, "", "");
        Matcher progress = INIT_PROGRESS.matcher(status);
        if (status.equals("Pending") || status.equals("SchedulingGated")) {
            pod.status = "Pending";
            // Describe output that is whole shows the condition, if there is one.
            if (!pod.hasNoEvents || status.equals("SchedulingGated")) {
                pod.setCondition("PodScheduled", Truth.FALSE, status.equals("Pending") ? "" : status, "");
            }
        } else if (status.equals("Completed") && row.ready() > 0) {
            // Older versions print the reason of the container that has ended, though another runs.
            pod.status = "NotReady";
        } else if (status.matches("Terminating|Unknown|NotReady")) {
            pod.status = status;
        } else if (progress.matches()) {
            pod.status = "Pending";
            boolean blocked = pod.hasRow(EventRow::showsFailedStage);
            if (row.restarts() > 0 || pod.hasRow(ImpliedStatus::isCrash)) {
                container(pod, row, true).state.is("waiting", KubeletEvents.CRASH_LOOP);
            } else {
                container(pod, row, true).state.is(blocked ? "waiting" : "running", "PodInitializing");
            }
        } else if (status.equals("Running")) {
            pod.status = status;
            PastedContainer container = container(pod, row, false);
            container.ready = pod.condition("Ready").status();
            container.state.is("running", "").startedAt =
                    row.sinceRestart().isZero() ? Times.UNKNOWN : PastedObject.NOW.minus(row.sinceRestart());
        } else if (ENDED.matcher(status).matches()) {
            pod.status = phaseAfterExit(status, row.restarts(), init);
            container(pod, row, init).state.is("terminated", status.contains(":") ? "Error" : status);
        } else if (WAITING.matcher(status).matches()) {
            pod.status = status.equals(KubeletEvents.CRASH_LOOP) && !init ? "Running" : "Pending";
            container(pod, row, init).state.is("waiting", status);
        } else {
            pod.status = "Failed";
            pod.reason = status;
        }
    }

    private static PastedContainer container(PastedObject pod, PodRow row, boolean init) {
        PastedContainer container = pod.addContainer(namedInEvents(pod), init);
        container.restarts = row.restarts();
        return container;
    }

    private static void fromEvents(PastedObject pod) {
        Optional<EventRow> latest = pod.rows.stream()
                .filter(event -> isCrash(event)
                        || (keepsFailing(event) && !isExplained(pod, event))
                        || failsInManyWords(pod, event)
                        || event.showsFailedStage())
                .reduce(EventRow::later);
        if (latest.isEmpty() || latest.get().showsFailedStage()) {
            return;
        }
        if (pod.hasRow(ImpliedStatus::isCrash)) {
            PastedContainer container = pod.addContainer(
                    namedInEvents(pod), pod.row != null && pod.row.status().startsWith("Init:"));
            container.sidecar = pod.hasRow(event -> event.message().startsWith("Init container"));
            container.init |= container.sidecar;
            container.state.is("waiting", KubeletEvents.CRASH_LOOP);
        } else if (pod.condition("Ready").status() != Truth.TRUE && !pod.status.startsWith("Terminating")) {
            PastedContainer container = pod.addContainer(namedInEvents(pod), false);
            container.state.is("running", "");
            container.ready = Truth.FALSE;
            pod.status = "Running";
        }
    }

    private static boolean isCrash(EventRow event) {
        return KubeletEvents.isRestartBackOff(event.reason(), event.message())
                || KubeletEvents.isKill(event.reason(), event.message())
                || (keepsFailing(event)
                        && Probe.in(event.message()).equals(Optional.of(Probe.LIVENESS))
                        && !Probe.couldNotRun(event.message()));
    }

    private static boolean keepsFailing(EventRow event) {
        return event.reason().equals(KubeletEvents.UNHEALTHY) && !event.isRareProbeFailure();
    }

    private static boolean isExplained(PastedObject pod, EventRow probeFailure) {
        return pod.wasEarlyProbeFailure(probeFailure) || pod.wasProbedWhileStopping(probeFailure);
    }

    /** A probe that words each failure anew gives a row for each. */
    private static boolean failsInManyWords(PastedObject pod, EventRow event) {
        return event.isRareProbeFailure()
                && pod.rows.stream()
                                .filter(EventRow::isRareProbeFailure)
                                .mapToInt(EventRow::count)
                                .sum()
                        > 2
                && !isExplained(pod, event);
    }

    /** The container that the latest failure names, or empty. */
    static String namedInEvents(PastedObject pod) {
        String latest = "";
        for (EventRow event : pod.rows) {
            if (event.warning() || event.reason().matches("BackOff|Killing")) {
                Matcher failing = FAILING_CONTAINER.matcher(event.message());
                String name = failing.find() ? failing.group(1) : event.container();
                latest = name.isEmpty() ? latest : name;
            }
        }
        return latest;
    }

    /** A container that has been restarted before will be again, so its pod is still Running. */
    private static String phaseAfterExit(String status, int restarts, boolean init) {
        if (!status.equals("Completed")) {
            return restarts > 0 ? "Running" : "Failed";
        }
        if (restarts > JOB_RETRIES) {
            return "Running";
        }
        return init ? "Pending" : "Succeeded";
    }
}
