package io.podstall.features.start;

import io.podstall.core.detect.Classifier;
import io.podstall.core.detect.FilteredPattern;
import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.Messages;
import io.podstall.core.detect.StartFacts;
import io.podstall.core.detect.Suspicion;
import io.podstall.core.engine.Overrides;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.Meaning;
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
record StartPasteReader(Classifier classifier, Clues clues) implements PasteReader {
    private static final FilteredPattern FAILURE = new FilteredPattern("fail|err|unable|cannot|back-?off|invalid|not ");

    private static final FilteredPattern FAILED_STEP = new FilteredPattern("failed to \"?(create|start|pull)");
    private static final FilteredPattern AFTER_START = new FilteredPattern(
            "CrashLoopBackOff|ExecSync|runtime exec failed|failed to exec in container|probe (failed|errored)|lifecycle hook|Pre-?Stop|PostStart");

    @Override
    public Optional<Meaning> read(PastedMessage message) {
        return classify(message)
                .filter(reading -> !AFTER_START.isFoundIn(message.text()))
                .flatMap(reading -> meaning(message, reading));
    }

    /** A log has many other lines, so there a message must say which stage failed. */
    private Optional<Messages.Reading> classify(PastedMessage message) {
        if (!message.isLog()) {
            return Messages.read(classifier, message.text());
        }
        return FAILURE.isFoundIn(message.text()) ? Messages.readMarked(classifier, message.text()) : Optional.empty();
    }

    private static Optional<Meaning> meaning(PastedMessage message, Messages.Reading reading) {
        if (reading.isCommonplace()) {
            return Optional.of(new Meaning.Commonplace(fault(message, reading)));
        }
        if (reading.match().isKnown()) {
            return Optional.of(fault(message, reading));
        }
        FilteredPattern failure = message.isLog() ? FAILED_STEP : FAILURE;
        return failure.isFoundIn(message.text())
                ? Optional.of(new Meaning.Symptom(fault(message, reading)))
                : Optional.empty();
    }

    private static Meaning.Fault fault(PastedMessage message, Messages.Reading reading) {
        String inferred = reading.stageAssumed()
                ? "the text does not say what failed; this holds if it was the " + reading.stage()
                        + " stage of a pod's start"
                : "the start fails at the " + reading.stage() + " stage";
        Clues.Weight ofMatch = reading.match().generic() ? Clues.Weight.STEP : Clues.Weight.ROOT;
        return new Meaning.Fault(
                StartModule.KIND,
                reading.match().cause(),
                message.subject(),
                List.of(Evidence.seen(message.text()), Evidence.inferred(inferred)),
                KubeletEvents.isSymptom(message.text()) ? Clues.Weight.SYMPTOM : ofMatch);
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
