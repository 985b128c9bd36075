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
        return isPromise(event) || isRefusal(event);
    }

    static boolean isPromise(Event event) {
        return PROMISES.contains(event.reason());
    }

    private static boolean isRefusal(Event event) {
        return REFUSALS.contains(event.reason())
                || (event.reason().equals(Unschedulable.FAILED)
                        && event.message().contains("Failed to schedule pod"));
    }

    Optional<Event> lastWord() {
        return events.latest(Autoscaler::wrote);
    }

    /** Its word on the pod itself goes before its word on a sibling. */
    boolean promisesANode(boolean toASibling) {
        return lastWord().map(Autoscaler::isPromise).orElse(toASibling);
    }
}
