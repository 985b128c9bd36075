package io.podstall.features.termination;

import io.podstall.core.detect.Classifier;
import io.podstall.core.detect.Detector;
import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.Suspicion;
import io.podstall.core.engine.FeatureModule;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.ResourceSpec;
import io.podstall.core.engine.Setting;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.PasteReader;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.RepairSettings;
import io.podstall.features.volumes.VolumesModule;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.RepairType;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.NodeState;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Duration;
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
            .withCauses(List.of(TerminationCause.values()));

    @Override
    public List<Kind> kinds() {
        return List.of(KIND);
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(STUCK_AFTER, FORCE_AFTER);
    }

    @Override
    public Map<RepairType, RepairSettings.Rule> repairTypes() {
        return Map.of(ForceDelete.TYPE, RepairSettings.Rule.dryRun(30, 5));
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
        context.addSharedDetector(new HeldUp(
                context, view -> detectors.apply(view.pod().namespace()).inspect(view)));
        Duration after = context.get(FORCE_AFTER);
        context.addPodRepairs((view, suspicions, proposed) -> stuck(suspicions)
                .filter(stuck -> stuck.holdsAt(context.time.now()))
                .map(stuck -> new ForceDelete(
                        view.pod(), view.nodeState(), stuck.finding(), after, view.hasAgentAt(context.time.now())))
                .map(delete ->
                        Stream.concat(proposed.stream(), Stream.of(delete)).toList())
                .orElse(proposed));
        context.addPodDetails((details, result) -> stuck(result.suspicions())
                .map(stuck ->
                        details.withForcing(forcing(details.pod(), details.node(), stuck.finding(), result.repairs())))
                .orElse(details));
    }

    private static Optional<Suspicion> stuck(List<Suspicion> suspicions) {
        return suspicions.stream()
                .filter(suspicion -> suspicion.finding().kind().equals(KIND))
                .findFirst();
    }

    /** By the repair's own rules alone: modes, waits and budgets say nothing of what is safe by hand. */
    private static Verdict forcing(Pod pod, NodeState node, Finding stuck, List<Repair> proposed) {

        Repair repair = proposed.stream()
                .filter(one -> one.about().repairType().equals(ForceDelete.TYPE))
                .findFirst()
                .orElseGet(() -> new ForceDelete(pod, node, stuck, Duration.ZERO, false));
        return repair.plan(Times.NEVER) instanceof Plan.Decline decline
                ? decline.verdict(ForceDelete.TYPE)
                : Verdict.of(
                        ForceDelete.TYPE,
                        Verdict.Outcome.ELIGIBLE,
                        "nothing of it that could do harm still runs, its volumes are local, and its "
                                + pod.workload().kind() + " does not need its name");
    }
}
