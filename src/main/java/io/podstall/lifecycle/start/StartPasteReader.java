package io.podstall.lifecycle.start;

import io.podstall.detect.Cause;
import io.podstall.detect.Classifier;
import io.podstall.detect.DetectSettings;
import io.podstall.detect.Evidence;
import io.podstall.detect.Messages;
import io.podstall.detect.PodEvents;
import io.podstall.detect.PodHistory;
import io.podstall.detect.PodView;
import io.podstall.detect.StartFacts;
import io.podstall.detect.Suspicion;
import io.podstall.explain.Clues;
import io.podstall.explain.DescribedPod;
import io.podstall.explain.EventRow;
import io.podstall.explain.PasteReader;
import io.podstall.explain.PastedMessage;
import io.podstall.model.ContainerState;
import io.podstall.model.Event;
import io.podstall.model.Finding;
import io.podstall.model.Pod;
import io.podstall.model.Times;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what pasted text says of failed starts. A described pod goes through the same detector as in a cluster. */
final class StartPasteReader implements PasteReader {
    private static final Pattern FAILURE = Pattern.compile("(?i)fail|err|unable|cannot|back-?off|invalid|not ");

    private static final Pattern AFTER_START = Pattern.compile(
            "(?i)CrashLoopBackOff|ExecSync|runtime exec failed|failed to exec in container|probe (failed|errored)|lifecycle hook|Pre-?Stop|PostStart");

    private static final Pattern IMAGE = Pattern.compile("image \"([^\"]+)\"");

    private static final Pattern CONTAINER = Pattern.compile("^(?:Created|Started) container:? (\\S+)");

    private final Classifier classifier;

    private final Clues clues;

    /** The last message whose words any program could say. */
    private Runnable addCommonplace = () -> {};

    StartPasteReader(Classifier classifier, Clues clues) {
        this.classifier = classifier;
        this.clues = clues;
    }

    @Override
    public boolean read(PastedMessage pasted) {
        String message = pasted.text();
        boolean isLog = pasted.isLog();
        Optional<Messages.Reading> found = isLog
                ? FAILURE.matcher(message).find() ? Messages.readMarked(classifier, message) : Optional.empty()
                : Messages.read(classifier, message);
        if (found.isEmpty() || AFTER_START.matcher(message).find()) {
            return false;
        }
        Messages.Reading reading = found.get();
        if (reading.isCommonplace()) {
            addCommonplace = () -> addStart(pasted, reading);
        } else if (reading.match().isKnown()) {
            addStart(pasted, reading);
        } else if (!isLog && FAILURE.matcher(message).find()) {
            clues.cannotDecide("a start failed at the " + reading.stage()
                    + " stage, but the text does not say why in words that the "
                    + "catalogue knows. Collect: kubectl describe pod POD");
        }
        return reading.match().isKnown();
    }

    private void addStart(PastedMessage message, Messages.Reading reading) {
        Cause cause = reading.match().cause();
        String inferred = reading.stageAssumed()
                ? "the text does not say what failed; this holds if it was the " + reading.stage()
                        + " stage of a pod's start"
                : "the start fails at the " + reading.stage() + " stage";
        clues.add(
                StartModule.KIND,
                cause.name(),
                message.subject(),
                cause.advice(),
                List.of(Evidence.seen(message.text()), Evidence.inferred(inferred)),
                reading.match().generic());
    }

    /** Words that any program could say count only if they are all that was asked about. */
    @Override
    public void finish(int messages) {
        if (messages == 1) {
            addCommonplace.run();
        }
    }

    @Override
    public boolean read(DescribedPod described) {
        Pod pod = described.pod();
        PodEvents events = PodEvents.NONE;
        for (int i = 0; i < described.rows.size(); i++) {
            Event event = event(described, i);
            events = PodEvents.isEvidence(event) ? events.with(event) : events;
        }
        Finding finding = new StartFailure(DetectSettings.DEFAULTS, classifier)
                .inspect(new PodView(pod, events, PodHistory.NONE, null, false, null))
                .map(Suspicion::finding)
                .filter(found -> found.fact(StartFacts.class).isPresent())
                .orElse(null);
        if (finding != null) {
            clues.add(finding.type(), finding.cause(), described.subject, finding.advice(), finding.evidence());
        } else if (described.rows.stream().anyMatch(row -> row.reason().equals("FailedScheduling"))
                && events.all().isEmpty()) {
            clues.note(described.name() + " is not scheduled; its FailedScheduling Event says why.");
        } else if (isWaiting(pod, "CrashLoopBackOff")
                || described.rows.stream().anyMatch(row -> row.message().startsWith("Back-off restarting"))) {
            clues.note(described.name() + " starts, and then its program exits. Collect: kubectl logs POD --previous");
        } else if (isWaiting(pod, "ContainerCreating|PodInitializing")
                && !pod.hasRunningContainer()
                && events.all().isEmpty()) {
            clues.cannotDecide(
                    described.name() + " has not started, and only its Events can say why. Collect: "
                            + "kubectl get events --field-selector involvedObject.name=POD, and the kubelet's log on its node.");
        }
        return true;
    }

    private static boolean isWaiting(Pod pod, String reasons) {
        return pod.containers().stream()
                .anyMatch(c -> c.state() instanceof ContainerState.Waiting waiting
                        && waiting.reason().matches(reasons));
    }

    /** Ages are coarse, so the order of the rows settles what came first. */
    private static Event event(DescribedPod described, int position) {
        EventRow row = described.rows.get(position);
        Instant last = DescribedPod.NOW.minus(row.lastAge()).plusMillis(position);
        return new Event(
                Integer.toString(position),
                described.subject,
                containerOf(row, described),
                "",
                row.reason(),
                row.message(),
                Times.earliest(last, DescribedPod.NOW.minus(row.firstAge())),
                last,
                row.count());
    }

    /** Most listings name no container, and one container's progress must not void another's failure. */
    private static String containerOf(EventRow row, DescribedPod described) {
        boolean severalContainers = distinct(described, IMAGE) > 1 || distinct(described, CONTAINER) > 1;
        if (!row.container().isEmpty() || !row.reason().matches("Pulled|Created|Started") || !severalContainers) {
            return row.container();
        }
        Matcher image = IMAGE.matcher(row.message());
        boolean failedOnIt = image.find()
                && described.rows.stream()
                        .anyMatch(other -> other.reason().equals("Failed")
                                && other.message().contains(image.group()));
        Matcher container = CONTAINER.matcher(row.message());
        // A failure that still stands recurs, and so is no older than a sibling's start.
        boolean outlivedFailures = row.reason().equals("Started")
                && described.rows.stream()
                        .filter(other -> other.reason().matches("Failed|BackOff"))
                        .allMatch(other -> other.lastAge().compareTo(row.lastAge()) > 0);
        return failedOnIt || outlivedFailures ? "" : container.find() ? container.group(1) : "another";
    }

    private static long distinct(DescribedPod described, Pattern pattern) {
        return described.rows.stream()
                .flatMap(row -> pattern.matcher(row.message()).results().limit(1))
                .map(found -> found.group(1))
                .distinct()
                .count();
    }
}
