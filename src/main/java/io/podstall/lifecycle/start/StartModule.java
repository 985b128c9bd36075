package io.podstall.lifecycle.start;

import io.podstall.detect.Cause;
import io.podstall.detect.Classifier;
import io.podstall.detect.KubeletEvents;
import io.podstall.engine.FeatureModule;
import io.podstall.engine.ModuleContext;
import io.podstall.engine.Setting;
import io.podstall.explain.Clues;
import io.podstall.explain.PasteReader;
import io.podstall.model.Event;
import io.podstall.model.Kind;
import io.podstall.model.Pod;
import io.podstall.model.Text;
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
            .withCauses(Kind.Severity.WARNING, List.of(Cause.UNKNOWN.name()));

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
