package io.podstall.features.start;

import io.podstall.core.detect.Classifier;
import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.StartCause;
import io.podstall.core.engine.FeatureModule;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Setting;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.PasteReader;
import io.podstall.model.findings.Kind;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Text;
import java.time.Duration;
import java.util.List;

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
