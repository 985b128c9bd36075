package io.podstall.app.scan;

import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.PodEvents;
import io.podstall.features.volumes.Attachment;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns saved objects into the changes that a watch would have given: each pod before its Events, and its removal. */
final class SavedOrder implements Consumer<Change> {
    private static final int MAX_EARLY_EVENTS = 100_000;

    private final Consumer<Change> sink;
    private final Predicate<Event> isEvidence;
    private final Map<String, Pod> podsByName = new HashMap<>();
    private final Map<String, List<Event>> early = new HashMap<>();
    private final Set<String> deleted = new HashSet<>();
    private final Set<String> maybeGone = new TreeSet<>();
    private final Set<String> nodes = new HashSet<>();
    private final Set<String> attachedTo = new HashSet<>();
    /** The pods of which a kubelet has written since they should have been gone. */
    private final Set<String> stillReported = new HashSet<>();

    private int earlyCount;
    private boolean lostEvents;

    SavedOrder(Consumer<Change> sink, Predicate<Event> isEvidence) {
        this.isEvidence = isEvidence;
        this.sink = sink;
    }

    /** Pods whose last record may be that of their removal, which still shows the finalizer that held them. */
    Set<String> maybeGone() {
        return maybeGone;
    }

    /**
     * The nodes that the input lacks, though its pods show that they are there. Had they been deleted, their pods would have been
     * removed within a minute.
     */
    Set<String> nodesMissing() {
        return podsByName.values().stream()
                .filter(pod -> pod.deletion() == null || pod.isReady() || stillReported.contains(pod.uid()))
                .flatMap(pod -> Stream.ofNullable(pod.node()))
                .filter(node -> !nodes.contains(node))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Those that a pod or an attachment names. */
    Set<String> nodesNotShown() {
        return Stream.concat(
                        podsByName.values().stream().flatMap(pod -> Stream.ofNullable(pod.node())), attachedTo.stream())
                .filter(node -> !nodes.contains(node))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** A pod that has not been read yet may have. */
    boolean mayHaveCrashed(String qualifiedName) {
        Pod pod = podsByName.get(qualifiedName);
        return pod == null
                || (pod.phase() != Phase.SUCCEEDED
                        && pod.containers().stream()
                                .anyMatch(container -> !container.isRunning() && container.lastRun() != null));
    }

    boolean lostEvents() {
        return lostEvents;
    }

    @Override
    public void accept(Change change) {
        if (change instanceof Change.Put put && put.object() instanceof Pod pod) {
            put(pod);
        } else if (change instanceof Change.Put put && put.object() instanceof Event event) {
            put(event);
        } else {
            if (change instanceof Change.Put put && put.object() instanceof Node node) {
                nodes.add(node.name());
            } else if (change instanceof Change.Put put && put.object() instanceof Attachment attachment) {
                attachedTo.add(attachment.node());
            } else if (change instanceof Change.Remove remove && remove.object() instanceof Pod pod) {
                maybeGone.remove(pod.subject().qualifiedName());
                podsByName.computeIfPresent(
                        pod.subject().qualifiedName(),
                        (name, held) -> held.uid().equals(pod.uid()) ? null : held);
            }
            sink.accept(change);
        }
    }

    private void put(Pod pod) {
        if (deleted.contains(pod.uid())) {
            return;
        }
        String name = pod.subject().qualifiedName();
        Pod before = podsByName.put(name, pod);
        Pod.Deletion deletion = pod.deletion();
        if (before != null && !before.uid().equals(pod.uid())) {
            // A later snapshot does not say that a pod has gone, but a new pod under its name does.
            sink.accept(new Change.Remove(before));
        } else if (before != null
                && !before.version().equals(pod.version())
                && deletion != null
                && deletion.graceSeconds() == 0) {
            // kubectl get -w prints a deleted pod once more, and nothing else tells it from one that is still there.
            if (deletion.finalizers().isEmpty()) {
                if (!pod.subject().lacksUid()) {
                    deleted.add(pod.uid());
                }
                accept(new Change.Remove(pod));
                return;
            }
            if (deletion.equals(before.deletion()) && pod.status().equals(before.status())) {
                maybeGone.add(name);
            }
        }
        sink.accept(new Change.Put(pod));
        for (Event event : requireNonNullElse(early.remove(name), List.<Event>of())) {
            earlyCount--;
            put(pod, event);
        }
    }

    /** An Event whose pod is not known yet is passed on all the same, since it dates the input. */
    private void put(Event event) {
        String name = event.about().qualifiedName();
        Pod pod = podsByName.get(name);
        if (pod != null) {
            put(pod, event);
            return;
        }
        sink.accept(new Change.Put(event));
        if (isEvidence.test(event) && !lostEvents) {
            early.computeIfAbsent(name, absent -> new ArrayList<>(3)).add(event);
            if (++earlyCount > MAX_EARLY_EVENTS) {
                early.values().removeIf(events -> events.stream().allMatch(PodEvents::isProgress));
                earlyCount = early.values().stream().mapToInt(List::size).sum();
                lostEvents = earlyCount > MAX_EARLY_EVENTS / 2;
            }
        }
    }

    /** Where either was trimmed of its UID, the name ties the two. */
    private void put(Pod pod, Event event) {
        Pod.Deletion deletion = pod.deletion();
        if (deletion != null
                && event.reason().equals(KubeletEvents.KILL_FAILED)
                && event.lastSeen().isAfter(deletion.deadline())) {
            stillReported.add(pod.uid());
        }
        sink.accept(new Change.Put(
                pod.subject().lacksUid() || event.about().lacksUid() ? event.about(pod.subject()) : event));
    }
}
