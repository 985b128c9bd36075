package io.podstall.explain;

import io.podstall.detect.Classifier;
import io.podstall.detect.DetectSettings;
import io.podstall.detect.Detector;
import io.podstall.detect.Evidence;
import io.podstall.detect.Messages;
import io.podstall.detect.PodEvents;
import io.podstall.detect.PodHistory;
import io.podstall.detect.PodView;
import io.podstall.detect.Suspicion;
import io.podstall.detect.TerminationCause;
import io.podstall.model.Container;
import io.podstall.model.ContainerState;
import io.podstall.model.Event;
import io.podstall.model.Finding;
import io.podstall.model.FindingKind;
import io.podstall.model.Phase;
import io.podstall.model.Pod;
import io.podstall.model.PodStatus;
import io.podstall.model.PodTraits;
import io.podstall.model.Times;
import io.podstall.model.Truth;
import io.podstall.model.Workload;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Judges a sketched pod. A start goes through the same detector as in a cluster, on a made-up clock. */
record SketchJudge(Classifier classifier, Clues clues) {
    private static final Instant NOW = Instant.parse("2100-01-01T00:00:00Z");
    private static final Pattern IMAGE = Pattern.compile("image \"([^\"]+)\"");
    private static final Pattern CONTAINER = Pattern.compile("^(?:Created|Started) container:? (\\S+)");
    private static final String UNNAMED = "?";

    void judge(DescribedPod sketch) {
        List<EventRow> kills = sketch.rows.stream()
                .filter(row -> row.reason().equals("FailedKillPod") && !sketch.status.matches("Running|Pending"))
                .toList();
        Pod pod = pod(sketch);
        if (sketch.status.contains("<invalid>") && kills.isEmpty()) {
            clues.note(nameOf(sketch) + " is terminating, but is still within its grace period.");
        } else if (sketch.status.startsWith("Terminating") || !kills.isEmpty() || wasStopped(sketch, pod)) {
            judgeTermination(sketch, pod, kills);
        } else {
            judgeStart(sketch, pod);
        }
    }

    /** Recent versions of describe print a finished pod's phase even while it is being deleted. */
    private static boolean wasStopped(DescribedPod sketch, Pod pod) {
        return pod.phase().isTerminal()
                && sketch.reason.isEmpty()
                && sketch.rows.stream()
                        .filter(row -> row.reason().equals("Killing"))
                        .anyMatch(row -> pod.containers().stream()
                                .anyMatch(container -> !container.init()
                                        && row.message().equals("Stopping container " + container.name())));
    }

    private void judgeTermination(DescribedPod sketch, Pod pod, List<EventRow> kills) {
        List<String> evidence = new ArrayList<>();
        if (!sketch.status.isEmpty()) {
            evidence.add(Evidence.seen("its status is " + sketch.status));
        }
        Optional<EventRow> kill =
                kills.stream().min(Comparator.comparing(row -> Messages.causeOfKillFailure(row.message())));
        TerminationCause cause = TerminationCause.UNKNOWN;
        if (sketch.grace.equals("0s")) {
            cause = TerminationCause.FINALIZER;
            evidence.add(Evidence.inferred(
                    "with a grace period of 0, only a finalizer keeps a pod; describe does not list them"));
        } else if (kill.isPresent()) {
            cause = Messages.causeOfKillFailure(kill.get().message());
            evidence.add(Evidence.seen("Event FailedKillPod: " + kill.get().message()));
        } else if (sketch.reason.equals("NodeLost")
                || sketch.rows.stream().anyMatch(row -> row.reason().equals("NodeNotReady"))) {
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
            clues.note("the text does not say why " + nameOf(sketch)
                    + " has not stopped. Collect: kubectl get pod POD -o yaml, "
                    + "kubectl describe node NODE, and the kubelet's log.");
        }
        clues.add(FindingKind.STUCK_TERMINATING, cause.toString(), sketch.subject, cause.advice(), evidence);
    }

    private void judgeStart(DescribedPod sketch, Pod pod) {
        PodEvents events = PodEvents.NONE;
        for (int i = 0; i < sketch.rows.size(); i++) {
            Event event = event(sketch, i);
            events = PodEvents.isEvidence(event) ? events.with(event) : events;
        }
        Finding finding = Detector.startFailure(DetectSettings.DEFAULTS, classifier)
                .inspect(new PodView(pod, events, PodHistory.NONE, null, false, null))
                .map(Suspicion::finding)
                .filter(found -> found.details().containsKey("stage"))
                .orElse(null);
        if (finding != null) {
            clues.add(finding.kind(), finding.cause(), sketch.subject, finding.advice(), finding.evidence());
        } else if (sketch.rows.stream().anyMatch(row -> row.reason().equals("FailedScheduling"))
                && events.all().isEmpty()) {
            clues.note(nameOf(sketch) + " is not scheduled; its FailedScheduling Event says why.");
        } else if (isWaiting(pod, "CrashLoopBackOff")
                || sketch.rows.stream().anyMatch(row -> row.message().startsWith("Back-off restarting"))) {
            clues.note(nameOf(sketch) + " starts, and then its program exits. Collect: kubectl logs POD --previous");
        } else if (isWaiting(pod, "ContainerCreating|PodInitializing")
                && !pod.hasRunningContainer()
                && events.all().isEmpty()) {
            clues.cannotDecide(
                    nameOf(sketch) + " has not started, and only its Events can say why. Collect: "
                            + "kubectl get events --field-selector involvedObject.name=POD, and the kubelet's log on its node.");
        }
    }

    private static boolean isWaiting(Pod pod, String reasons) {
        return pod.containers().stream()
                .anyMatch(c -> c.state() instanceof ContainerState.Waiting waiting
                        && waiting.reason().matches(reasons));
    }

    private static Pod pod(DescribedPod sketch) {
        List<Container> containers = sketch.containers();
        if (containers.isEmpty()) {
            String name = sketch.rows.stream()
                    .filter(row -> row.reason().matches("Failed|BackOff|InspectFailed|ErrImageNeverPull"))
                    .map(EventRow::container)
                    .filter(container -> !container.isEmpty())
                    .reduce(UNNAMED, (earlier, later) -> later);
            containers =
                    List.of(new Container(name, "", false, Container.Restart.ALWAYS, ContainerState.UNREPORTED, null));
        }
        PodStatus.Writer kubelet = new PodStatus.Writer("", NOW.plusSeconds(2));
        PodStatus status = new PodStatus(
                Phase.of(sketch.status),
                Times.UNKNOWN,
                Times.UNKNOWN,
                Times.UNKNOWN,
                Truth.UNREPORTED,
                Times.UNKNOWN,
                kubelet,
                kubelet,
                false);
        return new Pod(
                "",
                "",
                "",
                "",
                Times.UNKNOWN,
                new Workload("", "Pod", "", "", null),
                null,
                null,
                UNNAMED,
                status,
                containers,
                PodTraits.NONE);
    }

    /** Ages are coarse, so the order of the rows settles what came first. */
    private static Event event(DescribedPod sketch, int position) {
        EventRow row = sketch.rows.get(position);
        Instant last = NOW.minus(row.lastAge()).plusMillis(position);
        return new Event(
                Integer.toString(position),
                sketch.subject,
                containerOf(row, sketch),
                "",
                row.reason(),
                row.message(),
                Times.earliest(last, NOW.minus(row.firstAge())),
                last,
                row.count());
    }

    /** Most listings name no container, and one container's progress must not void another's failure. */
    private static String containerOf(EventRow row, DescribedPod sketch) {
        boolean severalContainers = distinct(sketch, IMAGE) > 1 || distinct(sketch, CONTAINER) > 1;
        if (!row.container().isEmpty() || !row.reason().matches("Pulled|Created|Started") || !severalContainers) {
            return row.container();
        }
        Matcher image = IMAGE.matcher(row.message());
        boolean failedOnIt = image.find()
                && sketch.rows.stream()
                        .anyMatch(other -> other.reason().equals("Failed")
                                && other.message().contains(image.group()));
        Matcher container = CONTAINER.matcher(row.message());
        // A failure that still stands recurs, and so is no older than a sibling's start.
        boolean outlivedFailures = row.reason().equals("Started")
                && sketch.rows.stream()
                        .filter(other -> other.reason().matches("Failed|BackOff"))
                        .allMatch(other -> other.lastAge().compareTo(row.lastAge()) > 0);
        return failedOnIt || outlivedFailures ? "" : container.find() ? container.group(1) : "another";
    }

    private static long distinct(DescribedPod sketch, Pattern pattern) {
        return sketch.rows.stream()
                .flatMap(row -> pattern.matcher(row.message()).results().limit(1))
                .map(found -> found.group(1))
                .distinct()
                .count();
    }

    private static String nameOf(DescribedPod sketch) {
        return sketch.subject.name().isEmpty() ? "the pod" : "pod " + sketch.subject.qualifiedName();
    }
}
