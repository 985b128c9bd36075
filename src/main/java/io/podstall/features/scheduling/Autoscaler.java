package io.podstall.features.scheduling;

import io.podstall.core.detect.PodEvents;
import io.podstall.model.objects.Event;
import java.util.Optional;
import java.util.Set;

/** What cluster-autoscaler or Karpenter has said of a pod. */
record Autoscaler(PodEvents events) {
    private static final Set<String> PROMISES = Set.of("TriggeredScaleUp", "Nominated");
    private static final Set<String> REFUSALS = Set.of("NotTriggerScaleUp", "FailedScaleUp");

    static boolean wrote(Event event) {
        return PROMISES.contains(event.reason()) || isRefusal(event);
    }

    private static boolean isRefusal(Event event) {
        return REFUSALS.contains(event.reason())
                || (event.reason().equals(Unschedulable.FAILED)
                        && event.message().contains("Failed to schedule pod"));
    }

    Optional<Event> lastWord() {
        return events.latest(Autoscaler::wrote);
    }

    boolean promisesANode() {
        return lastWord().filter(event -> !isRefusal(event)).isPresent();
    }
}
