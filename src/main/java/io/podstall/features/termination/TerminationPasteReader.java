package io.podstall.features.termination;

import io.podstall.core.detect.FilteredPattern;
import io.podstall.core.detect.Suspicion;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.Meaning;
import io.podstall.core.explain.PasteReader;
import io.podstall.core.explain.PastedMessage;
import io.podstall.core.explain.PastedPod;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Reads what pasted text says of pods on their way out. */
record TerminationPasteReader(Clues clues) implements PasteReader {
    private static final FilteredPattern UNMOUNT = new FilteredPattern(
            "UnmountVolume\\.\\w+ failed|UnmountDevice failed|UnmapVolume\\.\\w+ failed|UnmountVolume failed|error cleaning subPath mounts|failed to open volume data file");

    private static final FilteredPattern KILL = new FilteredPattern(
            "error killing pod|Kill(Container|PodSandbox)Error|FailedKillPod|Stop(PodSandbox|Container).{0,100} failed"
                    + "|failed to (stop|kill) (container|sandbox)|(could not|cannot) (kill|stop) (running )?container|remove netns");

    /** What a namespace that is being deleted says of its pods. */
    private static final FilteredPattern REMAINING = new FilteredPattern(
            "\\bpods\\. has \\d+ resource instances|items still remain in namespace.{0,300}Resource=pods|pods remaining: ");

    @Override
    public Optional<Meaning> read(PastedMessage message) {
        List<Evidence> evidence = List.of(Evidence.seen(message.text()));
        return causeIn(message.text())
                .map(cause -> new Meaning.Fault(TerminationModule.KIND, cause, message.subject(), evidence));
    }

    private static Optional<TerminationCause> causeIn(String message) {
        if (UNMOUNT.isFoundIn(message)) {
            return Optional.of(TerminationCause.VOLUME_TEARDOWN);
        }
        if (KILL.isFoundIn(message)) {
            return Optional.of(TerminationCause.ofKillFailure(message));
        }
        return REMAINING.isFoundIn(message) ? Optional.of(TerminationCause.UNKNOWN) : Optional.empty();
    }

    @Override
    public boolean read(PastedPod pod) {
        Finding stuck = new StuckTerminating(Duration.ZERO)
                .inspect(pod.view())
                .map(Suspicion::finding)
                .orElse(null);
        if (stuck == null) {
            return false;
        }
        if (pod.status().contains("<invalid>") && stuck.fact(StopFailure.class).isEmpty()) {
            clues.note(pod.name() + " is terminating, but is still within its grace period.");
            return true;
        }
        clues.add(
                pod,
                stuck,
                pod.status().contains("(")
                        ? Evidence.seen("its status is " + pod.status())
                        : Evidence.inferred("the text does not say how long ago it was deleted"));
        clues.note("text shows little of finalizers and of a node's state. To be sure, run: podstall why POD");
        return true;
    }
}
