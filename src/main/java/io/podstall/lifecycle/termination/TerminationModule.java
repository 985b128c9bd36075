package io.podstall.lifecycle.termination;

import io.podstall.detect.Classifier;
import io.podstall.detect.Detector;
import io.podstall.detect.KubeletEvents;
import io.podstall.detect.Suspicion;
import io.podstall.detect.TerminationCause;
import io.podstall.engine.FeatureModule;
import io.podstall.engine.ModuleContext;
import io.podstall.engine.ResourceSpec;
import io.podstall.engine.Setting;
import io.podstall.explain.Clues;
import io.podstall.explain.PasteReader;
import io.podstall.lifecycle.volumes.VolumesModule;
import io.podstall.model.Event;
import io.podstall.model.Finding;
import io.podstall.model.Kind;
import io.podstall.model.NodeState;
import io.podstall.model.Pod;
import io.podstall.model.Repair;
import io.podstall.model.Text;
import io.podstall.model.Verdict;
import io.podstall.remedy.ForceDelete;
import io.podstall.remedy.Plan;
import io.podstall.remedy.Remedy;
import io.podstall.remedy.RemedySettings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

public final class TerminationModule implements FeatureModule {
    public static final Setting<Duration> STUCK_AFTER =
            Setting.duration("detect.stuckTerminatingAfter", Duration.ofMinutes(2));
    public static final Setting<Duration> FORCE_AFTER =
            Setting.duration("remediate.forceDeletePod.after", Duration.ofMinutes(10));

    public static final Kind KIND = Kind.named("StuckTerminating", Kind.OnePer.SUBJECT)
            .worded("is stuck terminating", count -> Text.count(count, "pod") + " stuck terminating")
            .withCauses(Kind.Severity.WARNING, List.of(TerminationCause.values()));

    @Override
    public List<Kind> kinds() {
        return List.of(KIND);
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(STUCK_AFTER, FORCE_AFTER);
    }

    @Override
    public Map<Repair, RemedySettings.Rule> repairs() {
        return Map.of(ForceDelete.TYPE, RemedySettings.Rule.dryRun(30, 5));
    }

    @Override
    public List<ResourceSpec<?>> resources() {
        return List.of(VolumesModule.CLAIMS);
    }

    @Override
    public boolean concerns(Pod pod) {
        return pod.deletion() != null;
    }

    @Override
    public boolean isEvidence(Event event) {
        return event.reason().equals(KubeletEvents.KILL_FAILED) || KubeletEvents.isRepeatedStop(event);
    }

    @Override
    public PasteReader pasteReader(Classifier classifier, Clues clues) {
        return new TerminationPasteReader(clues);
    }

    @Override
    public void install(ModuleContext context) {
        Function<String, Detector> detectors =
                context.byNamespace(settings -> new StuckTerminating(settings.get(STUCK_AFTER)));
        context.detectors.add(new HeldUp(
                context, view -> detectors.apply(view.pod().namespace()).inspect(view)));
        Duration after = context.get(FORCE_AFTER);
        context.podRemedies.add((view, suspicions, proposed) -> stuck(suspicions)
                .filter(stuck -> stuck.holdsAt(context.time.now()))
                .map(stuck -> new ForceDelete(view.pod(), view.nodeState(), stuck.finding(), after))
                .map(delete ->
                        Stream.concat(proposed.stream(), Stream.of(delete)).toList())
                .orElse(proposed));
        context.dossierParts.add((dossier, result) -> stuck(result.suspicions())
                .map(stuck ->
                        dossier.withForcing(forcing(dossier.pod(), dossier.node(), stuck.finding(), result.remedies())))
                .orElse(dossier));
    }

    private static Optional<Suspicion> stuck(List<Suspicion> suspicions) {
        return suspicions.stream()
                .filter(suspicion -> suspicion.finding().kind().equals(KIND))
                .findFirst();
    }

    /** By the remedy's own rules alone: modes, waits and budgets say nothing of what is safe by hand. */
    private static Verdict forcing(Pod pod, NodeState node, Finding stuck, List<Remedy> proposed) {

        Remedy remedy = proposed.stream()
                .filter(one -> one.about().repair().equals(ForceDelete.TYPE))
                .findFirst()
                .orElseGet(() -> new ForceDelete(pod, node, stuck, Duration.ZERO));
        return remedy.plan(Instant.MAX) instanceof Plan.Decline decline
                ? decline.verdict(ForceDelete.TYPE)
                : Verdict.of(
                        ForceDelete.TYPE,
                        Verdict.Outcome.ELIGIBLE,
                        "nothing of it that could do harm still runs, its volumes are local, and its "
                                + pod.workload().kind() + " does not need its name");
    }
}
