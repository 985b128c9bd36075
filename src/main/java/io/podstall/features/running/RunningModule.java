package io.podstall.features.running;

import io.podstall.core.detect.Classifier;
import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.engine.FeatureModule;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Setting;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.PasteReader;
import io.podstall.features.termination.TerminationModule;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.Sharing;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Text;
import java.time.Duration;
import java.util.List;

public final class RunningModule implements FeatureModule {
    static final Setting<Integer> RESTARTS = new Setting<>("detect.crashLoopRestarts", Integer.class, 3);
    static final Setting<Duration> STALLED_AFTER = Setting.duration("detect.stalledAfter", Duration.ofMinutes(15));

    static final Setting<Duration> READINESS_LOST_AFTER =
            Setting.duration("detect.readinessLostAfter", Duration.ofMinutes(2));

    static final Kind CRASH_LOOP = Kind.named("CrashLoop", Kind.OnePer.SUBJECT)
            .worded("keeps crashing", count -> Text.count(count, "pod") + " in a crash loop")
            .withCauses(List.of(CrashCause.values()));
    static final Kind STALLED = Kind.named("Stalled", Kind.OnePer.SUBJECT)
            .worded("has stalled", count -> Text.count(count, "pod") + " stalled")
            .withCauses(List.of(StallCause.values()));

    /** A program fails with its node's network, or with the cluster's DNS. */
    static final Sharing BY_SURROUNDINGS = Sharing.of(LifecycleStep.READINESS, Blame.Kind.NODE, Blame.Kind.CLUSTER);

    @Override
    public List<Kind> kinds() {
        return List.of(CRASH_LOOP, STALLED);
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(RESTARTS, READINESS_LOST_AFTER, STALLED_AFTER);
    }

    @Override
    public boolean concerns(Pod pod) {
        return Stalled.mayStall(pod) || CrashLoop.mayLoop(pod);
    }

    @Override
    public boolean isEvidence(Event event) {
        return event.reason().equals(KubeletEvents.UNHEALTHY)
                || event.reason().equals(KubeletEvents.STARTED)
                || KubeletEvents.isKill(event.reason(), event.message())
                || KubeletEvents.isRestartBackOff(event.reason(), event.message());
    }

    @Override
    public boolean isRelated(Event event) {
        return ReplicaTracker.isKubeletStart(event);
    }

    @Override
    public PasteReader pasteReader(Classifier classifier, Clues clues) {
        return new RunningPasteReader(clues);
    }

    @Override
    public void install(ModuleContext context) {
        Unready.Replicas replicas = new ReplicaTracker(context);
        context.addDetector(settings -> new CrashLoop(settings.get(RESTARTS)));
        context.addDetector(settings -> Stalled.of(settings, replicas));
        context.addReconciler(new LostNodeReconciler(
                context,
                context.byNamespace(settings -> new LostNode(
                        settings.get(READINESS_LOST_AFTER), settings.get(TerminationModule.STUCK_AFTER)))));
    }
}
