package io.podstall.features.start;

import io.podstall.core.detect.Classifier;
import io.podstall.core.detect.FilteredPattern;
import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.Messages;
import io.podstall.core.detect.StartCause;
import io.podstall.core.detect.StartFacts;
import io.podstall.core.detect.Suspicion;
import io.podstall.core.engine.Overrides;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.PasteReader;
import io.podstall.core.explain.PastedMessage;
import io.podstall.core.explain.PastedPod;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.ContainerState.Waiting;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Times;
import java.util.List;
import java.util.Optional;

/** Reads what pasted text says of failed starts. A described pod goes through the same detector as in a cluster. */
final class StartPasteReader implements PasteReader {
    private static final FilteredPattern FAILURE = new FilteredPattern("fail|err|unable|cannot|back-?off|invalid|not ");

    private static final FilteredPattern FAILED_STEP = new FilteredPattern("failed to \"?(create|start|pull)");
    private static final FilteredPattern AFTER_START = new FilteredPattern(
            "CrashLoopBackOff|ExecSync|runtime exec failed|failed to exec in container|probe (failed|errored)|lifecycle hook|Pre-?Stop|PostStart");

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
        Optional<Messages.Reading> found = pasted.isLog()
                ? FAILURE.isFoundIn(message) ? Messages.readMarked(classifier, message) : Optional.empty()
                : Messages.read(classifier, message);
        if (found.isEmpty() || AFTER_START.isFoundIn(message)) {
            return false;
        }
        Messages.Reading reading = found.get();
        if (reading.isCommonplace()) {
            addCommonplace = () -> addStart(pasted, reading);
            return false;
        }
        if (reading.match().isKnown() || (pasted.isLog() ? FAILED_STEP : FAILURE).isFoundIn(message)) {
            addStart(pasted, reading);
        }
        return reading.match().isKnown();
    }

    private void addStart(PastedMessage message, Messages.Reading reading) {
        StartCause cause = reading.match().cause();
        String inferred = reading.stageAssumed()
                ? "the text does not say what failed; this holds if it was the " + reading.stage()
                        + " stage of a pod's start"
                : "the start fails at the " + reading.stage() + " stage";
        clues.add(
                StartModule.KIND,
                cause,
                message.subject(),
                List.of(Evidence.seen(message.text()), Evidence.inferred(inferred)),
                KubeletEvents.isSymptom(message.text())
                        ? Clues.Weight.SYMPTOM
                        : reading.match().generic() ? Clues.Weight.STEP : Clues.Weight.ROOT);
    }

    /** Words that any program could say count only if they are all that was asked about. */
    @Override
    public void finish(boolean oneMessage) {
        if (oneMessage) {
            addCommonplace.run();
        }
    }

    @Override
    public boolean read(PastedPod pod) {
        Optional<Finding> failure = StartFailure.of(Overrides.Thresholds.DEFAULTS, classifier)
                .inspect(pod.view())
                .map(Suspicion::finding);
        if (failure.isEmpty()) {
            return false;
        }
        if (failure.get().fact(StartFacts.class).isPresent()) {
            clues.add(pod, failure.get());
        } else if (!isOnlyWaiting(pod.pod())) {
            return false;
        } else {
            clues.addIfOld(
                    pod,
                    UnexplainedStart.finding(
                            pod.pod(), Times.UNKNOWN, List.of(Evidence.seen(UnexplainedStart.waitingState(pod.pod())))),
                    StartModule.UNEXPLAINED_AFTER.fallback());
            clues.note(
                    "only a pod's Events say why it has not started. Collect: kubectl get events --field-selector involvedObject.name=POD, and the kubelet's log on its node.");
        }
        return true;
    }

    /** In a text that was cut, a container with no state may well have one. */
    private static boolean isOnlyWaiting(Pod pod) {
        return pod.containers().stream().anyMatch(container -> container.state() instanceof Waiting)
                && pod.containers().stream()
                        .noneMatch(container -> container.state() instanceof Terminated ended && ended.exitCode() != 0);
    }
}
