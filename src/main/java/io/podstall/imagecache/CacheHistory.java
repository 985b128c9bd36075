package io.podstall.imagecache;

import static java.util.Objects.requireNonNull;

import io.podstall.detect.Classifier;
import io.podstall.detect.Suspicion;
import io.podstall.model.CacheJob;
import io.podstall.model.ImageCache;
import io.podstall.model.Node;
import io.podstall.model.NodeImages;
import io.podstall.model.Phase;
import io.podstall.model.Pod;
import io.podstall.model.Times;
import io.podstall.model.Truth;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What watching one cache has shown. kube-fledged deletes its jobs when an operation ends, and their causes with them. */
public final class CacheHistory {
    /** A kubelet takes up to 40 s to report an image that it has pulled. */
    private static final Duration IMAGE_LIST_LAG = Duration.ofMinutes(2);

    private static final int MAX_JOBS_REMEMBERED = 20_000;

    private record Work(String image, String hostname) {}

    /** What was seen of the newest pod for one piece of work. */
    private static final class Seen {
        final String uid;
        final String job;
        final Instant createdAt;
        final boolean alwaysPulls;

        @Nullable
        Diagnosis diagnosis;

        boolean succeeded;

        Seen(Pod pod, CacheJob job) {
            this.uid = pod.uid();
            this.job = job.job().name();
            this.createdAt = pod.createdAt();
            this.alwaysPulls = job.alwaysPulls();
        }
    }

    private final Map<Work, Seen> jobs = new HashMap<>();
    private final Map<String, Instant> selectedAt = new HashMap<>();
    private ImageCache cache;
    private ImageCache.@Nullable Operation last;
    private ImageCache.@Nullable Operation beforeLast;
    private List<CacheView.Fault> faults = List.of();
    private Instant changedAt = Times.UNKNOWN;
    private Instant triggeredAt = Times.UNKNOWN;
    private Instant specChangedAt = Times.UNKNOWN;
    private Instant newestPodAt = Times.UNKNOWN;
    private Instant flippedPodAt = Times.UNKNOWN;
    private Instant failingSince = Times.UNKNOWN;
    private Instant succeededAt = Times.UNKNOWN;
    private Instant wholeAt = Times.UNKNOWN;
    private Instant purgeStartedAt = Times.UNKNOWN;

    public CacheHistory(ImageCache cache) {
        this.cache = cache;
    }

    public void cacheChanged(ImageCache next, Instant now) {
        ImageCache.Operation operation = next.operation();
        if (!next.groups().equals(cache.groups())) {
            specChangedAt = now;
        }
        if (!next.version().equals(cache.version())) {
            changedAt = now;
        }
        if (!operation.startedAt().equals(cache.operation().startedAt())) {
            triggeredAt = Times.UNKNOWN;
        } else if (!cache.triggers().containsAll(next.triggers())) {
            triggeredAt = now;
        }
        cache = next;
        jobs.values().removeIf(seen -> seen.createdAt.isBefore(operation.startedAt()));
        if (operation.isPurge()) {
            purgeStartedAt = operation.startedAt();
        }
        if (operation.isOver() && !operation.equals(last)) {
            beforeLast = last;
            last = operation;
            faults = List.of();
            failingSince = operation.hasFailed() ? Times.orElse(failingSince, operation.endedAt()) : Times.UNKNOWN;
            succeededAt = operation.hasFailed() ? succeededAt : operation.endedAt();
        }
    }

    public void nodeChanged(@Nullable Node before, @Nullable Node after, Instant now) {
        if (after == null) {
            selectedAt.remove(requireNonNull(before).name());
        } else if (before != null
                && cache.groups().stream().anyMatch(group -> group.selects(after) && !group.selects(before))) {
            selectedAt.put(after.name(), now);
        }
    }

    public void podChanged(CacheJob job, @Nullable Pod before, Pod after) {
        newestPodAt = Times.latest(newestPodAt, after.createdAt());
        Phase from = before == null ? Phase.UNREPORTED : before.phase();
        if (from == Phase.FAILED && after.phase() == Phase.SUCCEEDED && !seen(after, job).succeeded) {
            flippedPodAt = Times.latest(flippedPodAt, after.createdAt());
        }
        seen(after, job).succeeded |= from == Phase.SUCCEEDED || after.phase() == Phase.SUCCEEDED;
    }

    /** A pod that has finished or is being deleted shows less than it did, so only a live one can clear its diagnosis. */
    public void diagnosed(CachePod pod, List<Suspicion> suspicions) {
        Optional<Diagnosis> known =
                Diagnosis.of(pod, suspicions).filter(found -> found.nature() != Diagnosis.Nature.UNKNOWN);
        if (known.isPresent() || (!pod.pod().phase().isTerminal() && pod.pod().deletion() == null)) {
            seen(pod.pod(), pod.job()).diagnosis = known.orElse(null);
        }
    }

    /** The controller keeps one result for each Job's name, so a second pod's failure would overwrite the first's success. */
    public boolean hasSucceeded(CacheJob job) {
        Seen held = jobs.get(new Work(job.image(), job.hostname()));
        return held != null && held.succeeded && held.job.equals(job.job().name());
    }

    /** What is noted of a pod that is not kept goes nowhere. */
    private Seen seen(Pod pod, CacheJob job) {
        Work work = new Work(job.image(), job.hostname());
        Seen held = jobs.get(work);
        if (held != null && held.uid.equals(pod.uid())) {
            return held;
        }
        Seen fresh = new Seen(pod, job);
        boolean newest = !pod.createdAt()
                .isBefore(held != null ? held.createdAt : cache.operation().startedAt());
        if (newest
                && !hasSucceeded(job)
                && !job.job().name().isEmpty()
                && (held != null || jobs.size() < MAX_JOBS_REMEMBERED)) {
            jobs.put(work, fresh);
        }
        return fresh;
    }

    public CacheView view(
            List<Pod> pods,
            List<ImageCache> namesakes,
            Collection<Node> nodes,
            boolean nodesListed,
            Classifier classifier,
            Instant now) {
        if (cache.operation().isOver()) {
            faults = faults(nodes, nodesListed, classifier);
        }
        Instant listedAt = Times.latest(last == null ? Times.UNKNOWN : last.endedAt(), specChangedAt)
                .plus(IMAGE_LIST_LAG);
        Spread spread = Spread.of(cache, nodes, this::arrivalOf, coveredUntil(listedAt, now));
        if (spread.coverage().missing() == 0 && spread.coverage().present() > 0) {
            wholeAt = now;
        }
        CacheView.Memory memory = new CacheView.Memory(
                changedAt,
                triggeredAt,
                pods.stream().map(Pod::createdAt).reduce(newestPodAt, Times::latest),
                failingSince,
                succeededAt,
                wholeAt,
                Times.isKnown(flippedPodAt)
                        && !flippedPodAt.isBefore(cache.operation().startedAt()),
                last != null && last.isAborted() && last.startedAt().equals(purgeStartedAt),
                jobs.values().stream()
                        .filter(seen -> seen.succeeded)
                        .map(seen -> seen.uid)
                        .collect(Collectors.toSet()));
        return new CacheView(
                cache,
                last,
                faults,
                troubles(),
                spread,
                pods,
                namesakes,
                memory,
                now.isBefore(listedAt) ? listedAt : Instant.MAX);
    }

    private Instant arrivalOf(Node node) {
        return Times.latest(
                node.createdAt(), node.readyChangedAt(), selectedAt.getOrDefault(node.name(), Times.UNKNOWN));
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
                .map(failure -> {
                    Seen seen = jobs.get(new Work(failure.image(), failure.hostname()));
                    Node node = byHostname.get(failure.hostname());
                    // kube-fledged makes no job for an image that the node lists, unless its tag can move.
                    boolean pulledAnyway = node != null
                            && !cache.operation().isPurge()
                            && node.images().has(failure.image()) == Truth.TRUE
                            && !NodeImages.normalise(failure.image()).endsWith(":latest")
                            && (seen == null || !seen.alwaysPulls);
                    // An image that a purge left on a node stays there, whether or not the cache still selects the
                    // node.
                    boolean moot = node == null
                            ? nodesListed
                            : pulledAnyway
                                    || (!cache.selects(node)
                                            && !cache.operation().isPurge());
                    return new CacheView.Fault(failure, diagnose(failure, seen, node, classifier), node, moot);
                })
                .toList();
    }

    private Diagnosis diagnose(
            ImageCache.Failure failure, @Nullable Seen seen, @Nullable Node node, Classifier classifier) {
        if (seen != null && seen.succeeded) {
            return Diagnosis.SUCCESS_OVERWRITTEN;
        }
        boolean stayedReady = node != null
                && node.ready() == Truth.TRUE
                && !node.readyChangedAt().isAfter(cache.operation().startedAt());
        return seen != null && seen.diagnosis != null ? seen.diagnosis : Diagnosis.of(failure, stayedReady, classifier);
    }

    private Map<String, List<Diagnosis>> troubles() {
        Map<String, List<Diagnosis>> troubles = new HashMap<>();
        jobs.forEach((work, seen) -> {
            if (cache.operation().isProcessing() && seen.diagnosis != null && !seen.succeeded) {
                troubles.computeIfAbsent(work.hostname(), absent -> new ArrayList<>())
                        .add(seen.diagnosis);
            }
        });
        return troubles;
    }
}
