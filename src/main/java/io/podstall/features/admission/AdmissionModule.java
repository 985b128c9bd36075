package io.podstall.features.admission;

import io.podstall.core.detect.Classifier;
import io.podstall.core.engine.FeatureModule;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.PasteReader;
import io.podstall.model.findings.AboutPods;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.PodDetails;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.util.List;
import java.util.Optional;

public final class AdmissionModule implements FeatureModule {
    static final Kind REJECTED = Kind.named("Rejected", Kind.OnePer.CAUSE)
            .worded("was rejected by its node", count -> Text.count(count, "pod") + " rejected by a kubelet")
            .withCauses(EndingCause.REJECTIONS);
    static final Kind EVICTED = Kind.named("Evicted", Kind.OnePer.CAUSE)
            .worded("was evicted", count -> Text.count(count, "pod") + " evicted by a kubelet")
            .withCauses(EndingCause.EVICTIONS);

    private static Optional<Ending> endingOf(Pod pod, List<Event> events) {
        return Ending.of(pod)
                .or(() -> events.stream()
                        .flatMap(event -> Ending.of(pod, event).stream())
                        .findFirst());
    }

    /** The kubelet's rejection or eviction of the pod, as a finding about the workload that it ended. Empty if the pod ended otherwise. */
    public static Optional<Finding> findingFor(Pod pod, Subject workload) {
        return Ending.of(pod)
                .map(ending -> ending.finding(workload, null, ending.at(), List.of(ending.seen()), false)
                        .with(new AboutPods(List.of(ending.pod()))));
    }

    @Override
    public List<Kind> kinds() {
        return List.of(REJECTED, EVICTED);
    }

    @Override
    public boolean isEvidence(Event event) {
        return event.reason().equals(Ending.EVICTED);
    }

    @Override
    public PasteReader pasteReader(Classifier classifier, Clues clues) {
        return new AdmissionPasteReader(clues);
    }

    @Override
    public void install(ModuleContext context) {
        context.addReconciler(new EndingReconciler(context));
        context.addPodDetails((details, result) -> endingOf(details.pod(), details.events())
                .filter(ending -> details.findings().stream()
                        .noneMatch(
                                finding -> finding.kind().equals(ending.cause().kind())))
                .map(ending -> details.withPending(new PodDetails.PendingFinding(ending.finding(), Times.NEVER)))
                .orElse(details));
    }
}
