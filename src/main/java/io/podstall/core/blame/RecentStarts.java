package io.podstall.core.blame;

import io.podstall.core.detect.KubeletEvents;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.NodeImages;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;

/** The newest pods, as they were last seen. Those that got past a step show where a fault is not. */
final class RecentStarts {
    private static final int MAX_PODS = 5000;

    /** Events last no longer, so it would not be known whether an older pod had to pull its image. */
    private static final Duration RECENT = Duration.ofHours(1);

    static final class Start {
        Pod pod;

        /** It found an image on its node, and so says nothing of the registry. */
        boolean cached;

        Start(Pod pod) {
            this.pod = pod;
        }

        boolean pulledFrom(Set<String> registries) {
            return !cached
                    && pod.containers().stream()
                            .anyMatch(container -> registries.contains(NodeImages.registryOf(container.image())));
        }
    }

    private final Map<String, Start> byUid = new HashMap<>();
    private final Queue<Start> oldestFirst = new PriorityQueue<>(Comparator.comparing(start -> start.pod.createdAt()));

    /** A pod that has gone stays, since a Job's may have been the only one to try. */
    void put(Pod pod) {
        Start known = byUid.get(pod.uid());
        if (known != null) {
            known.pod = pod;
        } else if (byUid.size() < MAX_PODS
                || pod.createdAt().isAfter(oldestFirst.element().pod.createdAt())) {
            if (byUid.size() == MAX_PODS) {
                byUid.remove(oldestFirst.remove().pod.uid());
            }
            Start start = new Start(pod);
            byUid.put(pod.uid(), start);
            oldestFirst.add(start);
        }
    }

    void seen(Event event) {
        Start start = byUid.get(event.about().uid());
        if (start != null
                && event.reason().equals(KubeletEvents.PULLED)
                && event.message().contains("already present")) {
            start.cached = true;
        }
    }

    /** Those that began no earlier than the given moment, and have passed the step. */
    List<Start> passed(LifecycleStep step, Instant since, Instant now) {
        Instant from = Times.latest(since, now.minus(RECENT));
        return byUid.values().stream()
                .filter(start -> !start.pod.beganAt().isBefore(from) && step.isPassedBy(start.pod))
                .toList();
    }
}
