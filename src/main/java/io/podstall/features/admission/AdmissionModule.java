package io.podstall.features.admission;

import io.podstall.core.detect.Classifier;
import io.podstall.core.engine.FeatureModule;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.PasteReader;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.PodDetails;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Times;
import java.util.List;
import java.util.Optional;

public final class AdmissionModule implements FeatureModule {
    static final Kind REJECTED = Kind.named("Rejected", Kind.OnePer.CAUSE)
            .worded("was rejected by its node", count -> "a kubelet refuses the pods that are sent to it")
            .withCauses(EndingCause.REJECTIONS);
    static final Kind EVICTED = Kind.named("Evicted", Kind.OnePer.CAUSE)
            .worded("was evicted", count -> "a kubelet evicts pods")
            .withCauses(EndingCause.EVICTIONS);

    private static Optional<Ending> endingOf(Pod pod, List<Event> events) {
        return Ending.of(pod)
                .or(() -> events.stream()
                        .flatMap(event -> Ending.of(pod, event).stream())
                        .findFirst());
    }

    static boolean isJobFailure(Event event) {
        return event.about().kind().equals(ResourceKind.JOB.kind())
                && event.reason().matches("BackoffLimitExceeded|PodFailurePolicy");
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
    public boolean isRelated(Event event) {
        return isJobFailure(event);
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
