package io.podstall.features.imagecache;

import static java.util.Objects.requireNonNull;

import io.podstall.core.detect.Classifier;
import io.podstall.core.detect.Suspicion;
import io.podstall.model.objects.CacheJob;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeImages;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What watching one cache has shown. */
public final class CacheHistory {
    /** A kubelet takes up to 40 s to report an image that it has pulled. */
    static final Duration IMAGE_LIST_LAG = Duration.ofMinutes(2);

    private final ControllerHistory controller;
    private final JobHistory jobs = new JobHistory();
    private final Warming warming = new Warming();
    private final Leftovers leftovers = new Leftovers();
    private Set<String> cold = Set.of();
    private ImageCache cache;
    private ImageCache.@Nullable Operation last;
    private ImageCache.@Nullable Operation beforeLast;
    private List<CacheView.Fault> faults = List.of();
    private Instant changedAt = Times.UNKNOWN;
    private Requests requests;
    /** It only grows during an operation, as those that were ahead of it end and are forgotten. */
    private Instant queuedUntil = Times.UNKNOWN;

    private Instant firstSeenAt = Times.NEVER;
    private Instant workedAt = Times.UNKNOWN;
    private Instant specChangedAt = Times.UNKNOWN;

    private Instant failingSince = Times.UNKNOWN;
    private Instant succeededAt = Times.UNKNOWN;
    private Instant servedAt = Times.UNKNOWN;
    private Instant wholeAt = Times.UNKNOWN;
    private Instant purgeStartedAt = Times.UNKNOWN;

    /** When the last operation for every image began. From kube-fledged 0.11, an edit pulls only the images that it adds. */
    private Instant triedUntil;

    CacheHistory(ImageCache cache, ControllerHistory controller) {
        this.cache = cache;
        this.controller = controller;
        this.requests = Requests.first(cache);
        this.triedUntil = cache.operation().startedAt();
    }

    public void cacheChanged(ImageCache next, Collection<Node> nodes, Instant now) {
        ImageCache.Operation operation = next.operation();
        if (!next.groups().equals(cache.groups())) {
            specChangedAt = now;
            leftovers.edited(
                    cache,
                    next,
                    cache.operation().isProcessing() && requests.latest().own(),
                    now);
        }
        if (!next.version().equals(cache.version())) {
            changedAt = now;
        }
        firstSeenAt = Times.earliest(firstSeenAt, now);
        requests = requests.after(cache, next, jobs.areClearedAway(), now);
        if (Requests.begins(cache, next)) {
            operationBegan(next, nodes);
        }
        cache = next;
        jobs.operationBegan(operation.startedAt());
        if (operation.isPurge()) {
            purgeStartedAt = operation.startedAt();
        }
        if (operation.isOver() && !operation.equals(last)) {
            beforeLast = last;
            last = operation;
            jobs.operationEnded(operation.failures());
            faults = List.of();
            failingSince = operation.hasFailed() ? Times.orElse(failingSince, operation.endedAt()) : Times.UNKNOWN;
            succeededAt = operation.hasFailed() ? succeededAt : operation.endedAt();
        }
    }

    private void operationBegan(ImageCache next, Collection<Node> nodes) {
        ImageCache.Operation operation = next.operation();
        leftovers.operationBegan(cache, next, nodes);
        if (!operation.isUpdate()) {
            triedUntil = operation.startedAt();
        }
        if (operation.isRefresh() && requests.latest().own()) {
            warming.refreshedFor(cold, operation.startedAt());
        } else if (operation.isRefresh()
                && operation.isProcessing()
                && !requests.latest().annotated()) {
            controller.refreshedUnasked(operation.startedAt());
        }
    }

    public void nodeChanged(@Nullable Node before, @Nullable Node after, Instant now) {
        warming.nodeChanged(cache, before, after, now);
    }

    /** Empty if there is nothing that a restart would lose. */
    Optional<CacheNote> note() {
        CacheNote note = new CacheNote(
                cache.operation().startedAt(),
                CacheNote.digestOf(cache),
                requests.latest().own(),
                requests.latest().overlapped(),
                requests.owed(),
                leftovers.skipped(),
                leftovers.leftBehind());
        return Optional.of(note)
                .filter(any -> note.owed() != Requests.Owed.NOTHING
                        || !note.leftBehind().isEmpty());
    }

    /** What the user has asked for since this replica began to watch comes first. */
    void recall(CacheNote note) {
        leftovers.recall(note, cache);
        if (note.overlapped() && note.operation().equals(cache.operation().startedAt())) {
            Requests.Latest latest =
                    new Requests.Latest(requests.latest().annotated(), note.own(), /* overlapped= */ true);
            requests = new Requests(requests.pending(), latest, requests.owed());
        }
        if (!Times.isKnown(requests.pending().triggeredAt())
                && !requests.owed().editDropped()
                && note.owedBy(cache) != Requests.Owed.NOTHING) {
            requests = new Requests(requests.pending(), requests.latest(), note.owedBy(cache));
        }
    }

    public void podChanged(CacheJob job, @Nullable Pod before, Pod after) {
        jobs.podChanged(job, before, after);
    }

    /** The deletion of its Jobs shows as that of their pods. */
    void podDeleted(CacheJob job, Pod pod, Instant now) {
        jobs.podDeleted(job, pod);
        workedAt = now;
    }

    public void diagnosed(CachePod pod, List<Suspicion> suspicions) {
        jobs.diagnosed(pod, suspicions);
    }

    public boolean hasSucceeded(CacheJob job) {
        return jobs.hasSucceeded(job);
    }

    JobHistory jobs() {
        return jobs;
    }

    public CacheView view(
            List<Pod> pods,
            List<ImageCache> namesakes,
            Collection<Node> nodes,
            boolean nodesListed,
            Classifier classifier,
            int maxSurge,
            Instant now) {
        if (cache.operation().isOver()) {
            faults = faults(nodes, nodesListed, classifier);
            if (!faults.isEmpty() && faults.stream().allMatch(CacheView.Fault::isOnANodeThatIsDown)) {
                servedAt = cache.operation().endedAt();
            }
        }
        Instant listedAt = Times.latest(last == null ? Times.UNKNOWN : last.endedAt(), specChangedAt)
                .plus(IMAGE_LIST_LAG);
        Spread spread =
                Spread.of(cache, nodes, warming::arrivalOf, coveredUntil(listedAt, now), triedUntil, jobs::hasPulled);
        cold = spread.cold().keySet();
        if (spread.coverage().missing() == 0 && spread.coverage().present() > 0) {
            wholeAt = now;
        }

        Instant newestPodAt = pods.stream().map(Pod::createdAt).reduce(jobs.newestPodAt(), Times::latest);
        Instant lastWorkAt =
                Times.latest(workedAt, newestPodAt, cache.operation().endedAt());
        String name = cache.subject().qualifiedName();
        controller.set(name, backlog(pods, spread.pairs(), lastWorkAt));
        controller.noteSurge(maxSurge, now);
        if (cache.operation().isOver() && requests.hasDisplacedEdit()) {
            controller.reserveAfter(cache.operation().endedAt());
        }
        ControllerView queue = controller.viewFor(name, cache.operation().startedAt(), queuedUntil);
        queuedUntil = cache.operation().isProcessing() ? queue.queuedUntil() : Times.UNKNOWN;
        Instant recheckAt = now.isBefore(listedAt) ? listedAt : Times.NEVER;
        long alwaysPulled =
                jobs.all().stream().filter(seen -> seen.job.alwaysPulls()).count();
        CacheView.Memory memory = new CacheView.Memory(
                firstSeenAt,
                changedAt,
                requests,
                newestPodAt,
                lastWorkAt,
                failingSince,
                succeededAt,
                Times.latest(succeededAt, servedAt),
                wholeAt,
                purgeStartedAt,
                jobs.anyFlipped(),
                jobs.areClearedAway(),
                last != null && last.isAborted() && last.startedAt().equals(purgeStartedAt),
                jobs.all().stream()
                        .filter(seen -> seen.succeeded)
                        .map(seen -> seen.uid)
                        .collect(Collectors.toSet()),
                alwaysPulled,
                reachableHosts(pods, nodes, nodesListed),
                queue,
                warming.dueAt(spread.cold()));
        return new CacheView(
                cache,
                last,
                faults,
                troubles(),
                spread,
                leftovers.view(cache, nodes, nodesListed, now),
                pods,
                namesakes,
                memory,
                recheckAt);
    }

    private static Set<String> reachableHosts(List<Pod> pods, Collection<Node> nodes, boolean nodesListed) {
        Set<String> hosts = pods.stream()
                .filter(pod -> pod.deletion() != null)
                .map(pod -> requireNonNull(pod.traits().cacheJob()).hostname())
                .collect(Collectors.toSet());
        return hosts.isEmpty() || !nodesListed
                ? hosts
                : nodes.stream()
                        .filter(node -> node.ready() != Truth.UNKNOWN)
                        .map(Node::hostname)
                        .filter(hosts::contains)
                        .collect(Collectors.toSet());
    }

    private Backlog backlog(List<Pod> pods, int pairs, Instant lastWorkAt) {
        ImageCache.Operation operation = cache.operation();
        List<Pod> own = pods.stream()
                .filter(pod -> pod.deletion() == null && !pod.createdAt().isBefore(operation.startedAt()))
                .toList();
        int unfinished =
                (int) own.stream().filter(pod -> !pod.phase().isTerminal()).count();
        return operation.isProcessing()
                ? new Backlog(operation.startedAt(), Times.NEVER, pairs, own.size(), unfinished, lastWorkAt)
                : new Backlog(operation.startedAt(), operation.endedAt(), pairs, 0, 0, lastWorkAt);
    }

    /** Until nodes can have reported the last operation's images, the one before stands in, so that no finding flaps. */
    private Instant coveredUntil(Instant listedAt, Instant now) {
        if (last == null || !pulledAll(last) || cache.operation().isPurge()) {
            return Times.UNKNOWN;
        }
        if (!now.isBefore(listedAt)) {
            return cache.operation().isProcessing() && specChangedAt.isAfter(last.startedAt())
                    ? Times.UNKNOWN
                    : last.startedAt();
        }
        boolean standsIn = beforeLast != null
                && pulledAll(beforeLast)
                && !specChangedAt.isAfter(beforeLast.endedAt())
                && !now.isBefore(beforeLast.endedAt().plus(IMAGE_LIST_LAG));
        return beforeLast != null && standsIn ? beforeLast.startedAt() : Times.UNKNOWN;
    }

    private static boolean pulledAll(ImageCache.Operation operation) {
        return operation.hasSucceeded() && !operation.isPurge();
    }

    private List<CacheView.Fault> faults(Collection<Node> nodes, boolean nodesListed, Classifier classifier) {
        List<ImageCache.Failure> failures = cache.operation().failures();
        Map<String, Node> byHostname = new HashMap<>();
        if (!failures.isEmpty()) {
            nodes.forEach(node -> byHostname.put(node.hostname(), node));
        }
        return failures.stream()
                .filter(failure -> !failure.foundImageGone())
                .map(failure -> {
                    JobHistory.Seen seen = jobs.of(failure.image(), failure.hostname());
                    Node node = byHostname.get(failure.hostname());
                    // kube-fledged makes no job for an image that the node lists, unless its tag can move.
                    boolean pulledAnyway = node != null
                            && !cache.operation().isPurge()
                            && node.images().has(failure.image()) == Truth.TRUE
                            && !NodeImages.normalise(failure.image()).endsWith(":latest")
                            && (seen == null || !seen.job.alwaysPulls());
                    boolean deletes = cache.operation().isPurge()
                            || (seen != null
                                    ? seen.job.deletes()
                                    : cache.operation().isUpdate() && !cache.lists(failure.image()));
                    // An image that a purge left on a node stays there, whether or not the cache still selects the
                    // node.
                    boolean moot = (!deletes && !cache.lists(failure.image()))
                            || (node == null ? nodesListed : !deletes && (pulledAnyway || !cache.selects(node)));
                    return new CacheView.Fault(
                            failure,
                            diagnose(failure, seen, node, classifier),
                            node,
                            moot,
                            deletes,
                            JobFailure.wasFailedFast(failure, classifier));
                })
                .toList();
    }

    private JobFailure diagnose(
            ImageCache.Failure failure, JobHistory.@Nullable Seen seen, @Nullable Node node, Classifier classifier) {
        if (seen != null && seen.succeeded) {
            return seen.regressed ? JobFailure.SUCCESS_OVERWRITTEN : JobFailure.RESULT_MISSED;
        }
        boolean stayedReady = node != null
                && node.ready() == Truth.TRUE
                && !node.readyChangedAt().isAfter(cache.operation().startedAt());
        return seen != null && seen.diagnosis != null
                ? seen.diagnosis
                : JobFailure.of(failure, stayedReady, classifier);
    }

    private Map<String, List<JobFailure>> troubles() {
        Map<String, List<JobFailure>> troubles = new HashMap<>();
        jobs.all().forEach(seen -> {
            if (cache.operation().isProcessing() && seen.diagnosis != null && !seen.succeeded) {
                troubles.computeIfAbsent(seen.job.hostname(), absent -> new ArrayList<>())
                        .add(seen.diagnosis);
            }
        });
        return troubles;
    }
}
