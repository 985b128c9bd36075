package io.podstall.lifecycle.termination;

import io.podstall.detect.Evidence;
import io.podstall.detect.Messages;
import io.podstall.detect.TerminationCause;
import io.podstall.explain.Clues;
import io.podstall.explain.DescribedPod;
import io.podstall.explain.EventRow;
import io.podstall.explain.PasteReader;
import io.podstall.explain.PastedMessage;
import io.podstall.model.Pod;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads what pasted text says of pods on their way out. */
record TerminationPasteReader(Clues clues) implements PasteReader {
    private static final Pattern UNMOUNT = Pattern.compile(
            "UnmountVolume\\.\\w+ failed|UnmountDevice failed|UnmapVolume\\.\\w+ failed|UnmountVolume failed|error cleaning subPath mounts");

    private static final Pattern KILL = Pattern.compile(
            "(?i)error killing pod|Kill(Container|PodSandbox)Error|FailedKillPod|Stop(PodSandbox|Container).{0,100} failed");

    @Override
    public boolean read(PastedMessage message) {
        boolean unmount = UNMOUNT.matcher(message.text()).find();
        if (!unmount && !KILL.matcher(message.text()).find()) {
            return false;
        }
        TerminationCause cause =
                unmount ? TerminationCause.VOLUME_TEARDOWN : Messages.causeOfKillFailure(message.text());
        clues.add(
                TerminationModule.KIND,
                cause.toString(),
                message.subject(),
                cause.advice(),
                List.of(Evidence.seen(message.text())));
        return true;
    }

    @Override
    public boolean read(DescribedPod described) {
        List<EventRow> kills = described.rows.stream()
                .filter(row -> row.reason().equals("FailedKillPod") && !described.status.matches("Running|Pending"))
                .toList();
        Pod pod = described.pod();
        if (described.status.contains("<invalid>") && kills.isEmpty()) {
            clues.note(described.name() + " is terminating, but is still within its grace period.");
        } else if (described.status.startsWith("Terminating") || !kills.isEmpty() || wasStopped(described, pod)) {
            judgeTermination(described, pod, kills);
        } else {
            return false;
        }
        return true;
    }

    /** Recent versions of describe print a finished pod's phase even while it is being deleted. */
    private static boolean wasStopped(DescribedPod described, Pod pod) {
        return pod.phase().isTerminal()
                && described.reason.isEmpty()
                && described.rows.stream()
                        .filter(row -> row.reason().equals("Killing"))
                        .anyMatch(row -> pod.containers().stream()
                                .anyMatch(container -> !container.init()
                                        && row.message().equals("Stopping container " + container.name())));
    }

    private void judgeTermination(DescribedPod described, Pod pod, List<EventRow> kills) {
        List<String> evidence = new ArrayList<>();
        if (!described.status.isEmpty()) {
            evidence.add(Evidence.seen("its status is " + described.status));
        }
        Optional<EventRow> kill =
                kills.stream().min(Comparator.comparing(row -> Messages.causeOfKillFailure(row.message())));
        TerminationCause cause = TerminationCause.UNKNOWN;
        if (described.grace.equals("0s")) {
            cause = TerminationCause.FINALIZER;
            evidence.add(Evidence.inferred(
                    "with a grace period of 0, only a finalizer keeps a pod; describe does not list them"));
        } else if (kill.isPresent()) {
            cause = Messages.causeOfKillFailure(kill.get().message());
            evidence.add(Evidence.seen("Event FailedKillPod: " + kill.get().message()));
        } else if (described.reason.equals("NodeLost")
                || described.rows.stream().anyMatch(row -> row.reason().equals("NodeNotReady"))) {
            cause = TerminationCause.NODE_UNREACHABLE;
            evidence.add(Evidence.seen("its node was reported not Ready"));
        } else if (pod.hasStopped()) {
            cause = TerminationCause.VOLUME_TEARDOWN;
            evidence.add(Evidence.seen("its containers have stopped"
                    + (pod.phase().isTerminal() ? ", and an Event shows that the kubelet stopped them" : "")));
            evidence.add(
                    Evidence.inferred(
                            "it was deleted, and a volume cannot be unmounted or removed; the kubelet emits no Event for that"));
            clues.note("text shows neither finalizers nor the node's state. To be sure, run: podstall why POD");
        } else {
            clues.note("the text does not say why " + described.name()
                    + " has not stopped. Collect: kubectl get pod POD -o yaml, "
                    + "kubectl describe node NODE, and the kubelet's log.");
        }
        clues.add(TerminationModule.KIND, cause.toString(), described.subject, cause.advice(), evidence);
    }
}
