package io.podstall.features.start;

import io.podstall.core.detect.Classifier;
import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.ShownFailure;
import io.podstall.core.detect.StartCause;
import io.podstall.core.engine.FeatureModule;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Setting;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.PasteReader;
import io.podstall.model.findings.AboutPods;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.Labelled;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.Sharing;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Text;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

public final class StartModule implements FeatureModule {
    public static final Setting<Duration> PERMANENT_AFTER =
            Setting.duration("detect.permanentStartFailureAfter", Duration.ofSeconds(20));
    public static final Setting<Duration> TRANSIENT_AFTER =
            Setting.duration("detect.transientStartFailureAfter", Duration.ofMinutes(3));
    public static final Setting<Duration> UNEXPLAINED_AFTER =
            Setting.duration("detect.unexplainedStartAfter", Duration.ofMinutes(10));

    /** Its other causes are those of the catalogue. */
    public static final Kind KIND = Kind.named("StartFailure", Kind.OnePer.SUBJECT)
            .worded("cannot start", count -> Text.count(count, "pod") + " cannot start")
            .withCauses(List.of(StartCause.UNKNOWN));

    /** The failed start that the pod's status shows, as a finding about the workload that it ended. Empty if it shows none. */
    public static Optional<Finding> findingFor(Pod pod, Subject workload, Classifier classifier) {
        for (Container container : pod.containers()) {
            ShownFailure shown = ShownFailure.of(container);
            if (shown != null) {
                StartCause cause = classifier
                        .classify(shown.stage(), shown.reason(), shown.message())
                        .cause();
                Evidence seen = Evidence.seen("in pod " + pod.name() + ", container " + container.name() + " reports "
                        + shown.reason() + Evidence.detail(shown.message()));
                // What a node once did to one pod is no reason to go on blaming it.
                Suspects suspects = new Suspects(
                        cause.blame() == Blame.Kind.IMAGE ? Blame.Kind.IMAGE : Blame.Kind.WORKLOAD,
                        false,
                        pod.workload(),
                        container.image());
                return Optional.of(
                        Finding.of(KIND, cause, workload, null, pod.beganAt(), List.of(seen), Map.of(), suspects)
                                .with(
                                        Sharing.of(LifecycleStep.START),
                                        new Labelled(pod.traits().labels()),
                                        new AboutPods(List.of(pod.subject()))));
            }
        }
        return Optional.empty();
    }

    @Override
    public List<Kind> kinds() {
        return List.of(KIND);
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(PERMANENT_AFTER, TRANSIENT_AFTER, UNEXPLAINED_AFTER);
    }

    @Override
    public boolean concerns(Pod pod) {
        return pod.isScheduled() && !StartFailure.hasNothingToStart(pod);
    }

    @Override
    public boolean isEvidence(Event event) {
        return KubeletEvents.isProgress(event) || KubeletEvents.failedStage(event.reason(), event.message()) != null;
    }

    @Override
    public PasteReader pasteReader(Classifier classifier, Clues clues) {
        return new StartPasteReader(classifier, clues);
    }

    @Override
    public void install(ModuleContext context) {
        context.addDetector(thresholds -> StartFailure.of(thresholds, context.settings.classifier()));
    }
}
