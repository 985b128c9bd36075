package io.podstall.core.detect;

import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerState;
import io.podstall.model.objects.Event;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The Events of one pod that can bear on a finding, each in its latest form. */
public record PodEvents(List<Event> all) {
    public static final PodEvents NONE = new PodEvents(List.of());

    /** Of progress and of failures each. The kubelet's spam filter lets a burst of 25 through. */
    static final int MAX_PER_SORT = 32;

    private static final int EVENT_BYTES = 400;
    private static final int CLIPPED_LENGTH = 500;

    public static boolean isProgress(Event event) {
        return KubeletEvents.isProgress(event);
    }

    public PodEvents with(Event event) {
        List<Event> events = new ArrayList<>(all);
        Event earlier = all.stream()
                .filter(held -> held.id().equals(event.id()) || repeats(held, event))
                .findFirst()
                .orElse(event);
        events.remove(earlier);
        events.add(
                earlier.id().equals(event.id()) || !earlier.lastSeen().isAfter(event.lastSeen())
                        ? merged(earlier, event)
                        : merged(event, earlier));
        // Separate bounds keep a flood of failures from pushing out the progress that voids them.
        boolean progress = KubeletEvents.isProgress(event);
        List<Event> alike = events.stream()
                .filter(held -> KubeletEvents.isProgress(held) == progress)
                .toList();
        if (alike.size() > MAX_PER_SORT) {
            events.remove(Collections.min(alike, Comparator.comparing(Event::lastSeen)));
        }
        return new PodEvents(List.copyOf(events));
    }

    /** The scheduler and the probes word each try anew, and would push all else out. Only the latest of each sort counts. */
    private static boolean repeats(Event held, Event event) {
        return held.reason().equals(event.reason())
                && switch (event.reason()) {
                    case "FailedScheduling" -> held.reporter().equals(event.reporter());
                    case KubeletEvents.UNHEALTHY ->
                        held.container().equals(event.container())
                                && Probe.in(held.message()).equals(Probe.in(event.message()))
                                && ProbeAnswer.in(held.message()) == ProbeAnswer.in(event.message());
                    default -> false;
                };
    }

    /** Roughly the bytes that these hold. */
    public int weight() {
        return all.stream()
                .mapToInt(event -> EVENT_BYTES + Text.bytesHeld(event.message()))
                .sum();
    }

    /** With the retries of each failure as one Event, as the kubelet combines them after ten: the newest, dated from the first. */
    public PodEvents folded() {
        Map<List<Object>, Event> byFailure = new LinkedHashMap<>();
        all.stream()
                .sorted(Comparator.comparing(Event::lastSeen))
                .forEach(event -> byFailure.merge(
                        isProgress(event)
                                ? List.of(event.id())
                                : List.of(
                                        event.reason(),
                                        event.container(),
                                        KubeletEvents.isSymptom(event.message()),
                                        KubeletEvents.volumeIn(event.message())),
                        event,
                        PodEvents::merged));
        return new PodEvents(List.copyOf(byFailure.values()));
    }

    /** With only the two ends of each long message. */
    public PodEvents clipped() {
        return new PodEvents(all.stream().map(PodEvents::clip).toList());
    }

    private static Event merged(Event older, Event newer) {
        return older.firstSeen().isBefore(newer.firstSeen()) && Times.isKnown(older.firstSeen())
                ? newer.since(older.firstSeen())
                : newer;
    }

    private static Event clip(Event event) {
        return new Event(
                event.id(),
                event.about(),
                event.container(),
                event.reporter(),
                event.reason(),
                Text.clipCompactly(event.message(), CLIPPED_LENGTH),
                event.firstSeen(),
                event.lastSeen(),
                event.count());
    }

    public PodEvents matching(Predicate<Event> wanted) {
        return new PodEvents(all.stream().filter(wanted).toList());
    }

    public Instant last(Predicate<Event> wanted) {
        return all.stream().filter(wanted).map(Event::lastSeen).reduce(Times.UNKNOWN, Times::latest);
    }

    public Instant last(String reason, Container container) {
        return last(event -> event.reason().equals(reason) && concerns(event, container));
    }

    public Optional<Event> latest(Predicate<Event> wanted) {
        return all.stream().filter(wanted).max(Comparator.comparing(Event::lastSeen));
    }

    /** The kubelet says Started before it runs the hook, and writes no status until the hook has returned. */
    public boolean isInPostStartHook(Container container) {
        return container.detail().hasPostStartHook()
                && container.state() instanceof ContainerState.Waiting waiting
                && waiting.reason().matches("ContainerCreating|PodInitializing")
                && Times.isKnown(last(event -> event.reason().equals(KubeletEvents.STARTED)
                        && event.container().equals(container.name())));
    }

    /** A pull has begun, and has neither ended nor failed. */
    public boolean isPulling() {
        return last(event -> event.reason().equals(KubeletEvents.PULLING))
                .isAfter(last(event -> event.reason().equals(KubeletEvents.PULLED)
                        || KubeletEvents.failedStage(event.reason(), event.message()) == StartStage.IMAGE));
    }

    /** An Event that names no container may be about any. */
    public static boolean concerns(Event event, Container container) {
        return event.container().isEmpty() || event.container().equals(container.name());
    }
}
