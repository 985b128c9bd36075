package io.podstall.features.start;

import io.podstall.core.detect.Classifier;
import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.PodEvents;
import io.podstall.core.detect.PodView;
import io.podstall.core.detect.ShownFailure;
import io.podstall.core.detect.StartStage;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.ContainerState.Waiting;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the failures that still hold a pod up. A pod starts in stages: volumes, sandbox, image and container. Reaching a
 * later stage cancels the failures of earlier ones, but retrying a stage does not.
 */
final class Obstacles {

    private static final int SANDBOXES_IN_A_LOOP = 3;

    private final Pod pod;
    private final PodEvents events;
    private final PodEvents allEvents;
    private final ImageVolumes imageVolumes;
    private final Classifier classifier;

    private Obstacles(PodView view, Classifier classifier) {
        this.pod = view.pod();
        this.imageVolumes = ImageVolumes.of(pod);
        this.allEvents = view.events();
        this.events = imageVolumes.without(allEvents);
        this.classifier = classifier;
    }

    static List<Obstacle> of(PodView view, Classifier classifier) {
        Obstacles obstacles = new Obstacles(view, classifier);
        List<Obstacle> found = new ArrayList<>();
        obstacles.beforeContainers().ifPresent(found::add);
        for (Container container : view.pod().containers()) {
            if (StartFailure.awaitsStart(container, view.pod())) {
                obstacles.of(container).ifPresent(found::add);
            }
        }
        return found;
    }

    private Optional<Obstacle> beforeContainers() {
        Truth sandbox = pod.status().sandbox();
        if (sandbox == Truth.TRUE
                || pod.hasRunningContainer()
                || (sandbox != Truth.FALSE && ShownFailure.stageOf(pod) != null)) {
            return Optional.empty();
        }
        Instant containersReached = Times.latest(
                pod.containers().stream().map(Obstacles::lastRanAt).reduce(Times.UNKNOWN, Times::latest),
                allEvents.last(event -> KubeletEvents.CONTAINER_PROGRESS.contains(event.reason())
                        || failedAt(event, StartStage.IMAGE)
                        || failedAt(event, StartStage.CONTAINER)));
        Instant sandboxReached = Times.latest(
                containersReached, events.last(event -> KubeletEvents.provesVolumesMounted(event.reason())));

        // The kubelet goes on refreshing volumes that it has mounted, and those failures hold nothing up.
        boolean mounted = Times.isKnown(sandboxReached) && !sandboxReached.isBefore(attemptBegan());
        List<StartError> volumes =
                mounted ? List.of() : failures(StartStage.VOLUMES, event -> !attachedAfter(event), sandboxReached);
        Instant volumesReached = volumes.stream()
                .filter(failure -> !failure.isSymptom() && !failure.reason().equals(KubeletEvents.ATTACH_FAILED))
                .map(StartError::lastSeen)
                .reduce(Times.UNKNOWN, Times::latest);
        List<StartError> sandboxes = sandboxFailures(containersReached).stream()
                .filter(failure -> KubeletEvents.provesVolumesMounted(failure.reason())
                        || !failure.isVoidedBy(Times.latest(volumesReached, sandboxReached)))
                .filter(failure -> !failure.lastSeen().isBefore(volumesReached))
                .toList();
        return obstacle(StartStage.SANDBOX, null, sandboxes, containersReached)
                .or(() -> obstacle(StartStage.VOLUMES, null, volumes, sandboxReached));
    }

    /** A sandbox is made anew after every failure to make it, and once after a reboot. Only on its own and often is that a fault. */
    private List<StartError> sandboxFailures(Instant passed) {
        List<StartError> refused =
                failures(StartStage.SANDBOX, event -> !event.reason().equals(KubeletEvents.SANDBOX_CHANGED), passed);
        return refused.isEmpty()
                ? failures(StartStage.SANDBOX, event -> event.count() >= SANDBOXES_IN_A_LOOP, passed)
                : refused;
    }

    /** When the pod last lost its sandbox, as in a reboot, and so had to pass every stage again. */
    private Instant attemptBegan() {
        boolean hasRun = pod.containers().stream().anyMatch(container -> Times.isKnown(lastRanAt(container)));
        if (!hasRun || pod.status().sandbox() != Truth.FALSE) {
            return Times.UNKNOWN;
        }
        // Containers found dead after a reboot get the same second as the lost sandbox, or a later one.
        return Times.latest(pod.status().sandboxChangedAt(), pod.lastContainerFinishedAt())
                .plusSeconds(1);
    }

    /** Whether the volume that this Event failed to attach was attached in the end. */
    private boolean attachedAfter(Event failure) {
        Optional<String> volume = KubeletEvents.volumeIn(failure.message());
        if (!failure.reason().equals(KubeletEvents.ATTACH_FAILED) || volume.isEmpty()) {
            return false;
        }
        Instant attached = events.last(event -> event.message().contains('"' + volume.get() + '"')
                && (event.reason().equals(KubeletEvents.ATTACHED)
                        || event.message().contains("MountVolume.MountDevice")
                        || event.message().contains("MountVolume.SetUp")));
        return Times.isKnown(attached) && !attached.isBefore(failure.lastSeen());
    }

    private Optional<Obstacle> of(Container container) {
        ShownFailure shown = ShownFailure.of(container);
        List<String> named = shown == null ? List.of() : imageVolumes.namedIn(shown.message());
        boolean vague = shown == null
                || (shown.stage() == StartStage.IMAGE
                        && KubeletEvents.isSymptom(shown.message())
                        && !ImageVolumes.names(shown.message(), container.image()));
        if (shown != null && shown.stage() == StartStage.IMAGE && !named.isEmpty()) {
            return ofVolume(named.get(0), container, shown);
        }
        return imageVolumes.images().stream()
                .filter(image -> vague)
                .flatMap(image -> ofVolume(image, container, null).stream())
                .findFirst()
                .or(() -> ofOwnImage(container, shown));
    }

    private Optional<Obstacle> ofVolume(String image, Container container, @Nullable ShownFailure shown) {
        PodEvents own = ImageVolumes.about(image, allEvents);
        Instant pulled = own.last(event -> event.reason().equals(KubeletEvents.PULLED));
        List<StartError> failures = new ArrayList<>(failures(own, StartStage.IMAGE, pulled));
        if (shown != null && (!failures.isEmpty() || !Times.isKnown(pulled))) {
            failures.add(StartError.of(shown, classifier));
        }
        return failures.isEmpty()
                ? Optional.empty()
                : Optional.of(new Obstacle(StartStage.IMAGE, container, failures, pulled, image));
    }

    private Optional<Obstacle> ofOwnImage(Container container, @Nullable ShownFailure shown) {
        Instant ran = Times.latest(lastRanAt(container), events.last(KubeletEvents.STARTED, container));
        Instant pulled = Times.latest(
                ran, events.last(KubeletEvents.PULLED, container), events.last(KubeletEvents.CREATED, container));
        Predicate<Event> own = event -> PodEvents.concerns(event, container);
        if (shown == null) {
            if (crashedAtUnknownTime(container)) {
                return Optional.empty();
            }
            return obstacle(StartStage.CONTAINER, container, failures(StartStage.CONTAINER, own, ran), ran)
                    .or(() -> obstacle(StartStage.IMAGE, container, failures(StartStage.IMAGE, own, pulled), pulled));
        }

        Instant passed = shown.stage() == StartStage.IMAGE ? pulled : ran;
        List<StartError> failures = new ArrayList<>(failures(shown.stage(), own, passed));
        // The status is written once for each pass over all containers, so it lags behind a sibling's slow pull.
        boolean statusLags = failures.isEmpty()
                && Times.isKnown(events.last(own.and(event -> failedAt(event, shown.stage()))))
                && passed.isAfter(Times.latest(
                        lastRanAt(container),
                        pod.status().containersWriter().at().minusSeconds(1)));
        if (statusLags) {
            return Optional.empty();
        }
        StartError status = StartError.of(shown, classifier);
        if (shown.stage() == StartStage.CONTAINER
                && !status.isSymptom()
                && !status.match().generic()) {
            // Here the status gives the whole present error, so Events of another cause tell of a step since passed.
            failures.removeIf(
                    failure -> !failure.match().cause().equals(status.match().cause()));
        }
        failures.add(status);
        return obstacle(shown.stage(), container, failures, passed);
    }

    private List<StartError> failures(StartStage stage, Predicate<Event> wanted, Instant passed) {
        return failures(events.matching(wanted), stage, passed);
    }

    private List<StartError> failures(PodEvents among, StartStage stage, Instant passed) {
        return among.all().stream()
                .filter(event -> failedAt(event, stage))
                .map(event -> StartError.of(stage, event, classifier))
                .filter(failure -> !failure.isVoidedBy(passed))
                .toList();
    }

    private static Optional<Obstacle> obstacle(
            StartStage stage, @Nullable Container container, List<StartError> failures, Instant notBefore) {
        return failures.isEmpty()
                ? Optional.empty()
                : Optional.of(new Obstacle(stage, container, failures, notBefore, null));
    }

    private static boolean failedAt(Event event, StartStage stage) {
        return KubeletEvents.failedStage(event.reason(), event.message()) == stage;
    }

    private static boolean crashedAtUnknownTime(Container container) {
        Terminated previous = container.previous();
        return container.state() instanceof Waiting
                && previous != null
                && previous.ran()
                && !Times.isKnown(lastRanAt(container));
    }

    /** The last moment at which the container's program is known to have run. */
    static Instant lastRanAt(Container container) {
        Terminated ended =
                container.state() instanceof Terminated present && present.ran() ? present : container.previous();
        return ended != null && ended.ran() ? Times.latest(ended.startedAt(), ended.finishedAt()) : Times.UNKNOWN;
    }
}
