package io.podstall.features.imagecache;

import static java.util.Objects.requireNonNull;

import io.podstall.core.detect.Suspicion;
import io.podstall.model.objects.CacheJob;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What was seen of the pods of a cache's latest operation. kube-fledged deletes them when it ends, and their causes with them. */
final class JobHistory {
    private static final int MAX_JOBS_REMEMBERED = 20_000;

    private record Work(String image, String hostname) {}

    /** What was seen of the newest pod for one piece of work. */
    static final class Seen {
        final String uid;
        final CacheJob job;
        final Instant createdAt;

        @Nullable
        JobFailure diagnosis;

        boolean succeeded;
        /** It left the phase Succeeded, or another pod of its job came after it. */
        boolean regressed;

        boolean finished;
        boolean deleted;

        Seen(Pod pod, CacheJob job) {
            this.uid = pod.uid();
            this.job = job;
            this.createdAt = pod.createdAt();
        }
    }

    private final Map<Work, Seen> jobs = new HashMap<>();
    /** The pods that may yet succeed, and for which the operation is worth its wait. */
    private final Set<String> hopeful = new HashSet<>();
    /** Those of them with nothing wrong so far. */
    private final Set<String> sound = new HashSet<>();

    /** The unfinished pods whose pull the registry refuses. */
    private final Set<String> refused = new HashSet<>();

    private boolean anyFailed;
    private Set<String> failedImages = Set.of();
    private Instant startedAt = Times.UNKNOWN;
    private Instant newestPodAt = Times.UNKNOWN;
    private Instant flippedPodAt = Times.UNKNOWN;

    void operationBegan(Instant at) {
        if (!at.equals(startedAt)) {
            startedAt = at;
            jobs.values().removeIf(seen -> seen.createdAt.isBefore(at));
            Set<String> kept = jobs.values().stream().map(seen -> seen.uid).collect(Collectors.toSet());
            Stream.of(hopeful, sound, refused).forEach(pods -> pods.retainAll(kept));
            anyFailed = false;
        }
    }

    void podChanged(CacheJob job, @Nullable Pod before, Pod after) {
        newestPodAt = Times.latest(newestPodAt, after.createdAt());
        Phase from = before == null ? Phase.UNREPORTED : before.phase();
        Seen seen = seen(after, job);
        if (from == Phase.FAILED && after.phase() == Phase.SUCCEEDED && !seen.succeeded) {
            flippedPodAt = Times.latest(flippedPodAt, after.createdAt());
        }
        seen.succeeded |= from == Phase.SUCCEEDED || after.phase() == Phase.SUCCEEDED;
        if (hasSucceeded(job) && after.phase() != Phase.SUCCEEDED) {
            requireNonNull(of(job.image(), job.hostname())).regressed = true;
        }
        if (after.phase().isTerminal()) {
            seen.finished = true;
            // The kubelet also fails the pods that the controller deletes at its deadline.
            anyFailed |= after.phase() == Phase.FAILED
                    && after.deletion() == null
                    && !after.createdAt().isBefore(startedAt);
            stopWaitingFor(after);
        }
    }

    void podDeleted(CacheJob job, Pod pod) {
        seen(pod, job).deleted = true;
        stopWaitingFor(pod);
    }

    private void stopWaitingFor(Pod pod) {
        hopeful.remove(pod.uid());
        sound.remove(pod.uid());
        refused.remove(pod.uid());
    }

    /** A pod that has finished or is being deleted shows less than it did, so only a live one can clear its diagnosis. */
    void diagnosed(CachePod pod, List<Suspicion> suspicions) {
        Optional<JobFailure> known =
                JobFailure.of(pod, suspicions).filter(found -> found.nature() != JobFailure.Nature.UNKNOWN);
        boolean live = !pod.pod().phase().isTerminal() && pod.pod().deletion() == null;
        if (known.isPresent() || live) {
            seen(pod.pod(), pod.job()).diagnosis = known.orElse(null);
        }
        stopWaitingFor(pod.pod());
        if (!live || !pod.isAwaited()) {
            return;
        }
        JobFailure failure = pod.hasRun() ? null : known.orElse(null);
        if (failure == null) {
            sound.add(pod.pod().uid());
        }
        boolean isRefused = failure != null && failure.nature() == JobFailure.Nature.PULL_REFUSED;
        if (isRefused) {
            refused.add(pod.pod().uid());
        }
        if (failure == null || !failure.isDoom() || (isRefused && failedLastTime(pod.job()))) {
            hopeful.add(pod.pod().uid());
        }
    }

    void operationEnded(List<ImageCache.Failure> failures) {
        failedImages = failures.stream().map(ImageCache.Failure::image).collect(Collectors.toSet());
    }

    boolean failedLastTime(CacheJob job) {
        return failedImages.contains(job.image());
    }

    boolean anyHopeful() {
        return !hopeful.isEmpty();
    }

    boolean anyRefused() {
        return !refused.isEmpty();
    }

    /** The operation can no longer succeed. */
    boolean anyFailed() {
        return anyFailed;
    }

    boolean anySound() {
        return !sound.isEmpty();
    }

    /** The controller has had every result, and deletes the Jobs only as it ends the operation. */
    boolean areClearedAway() {
        return !jobs.isEmpty() && jobs.values().stream().allMatch(seen -> seen.finished && seen.deleted);
    }

    /** How many jobs a refresh would make again. */
    long toRepeat() {
        return jobs.values().stream()
                .filter(seen -> !seen.succeeded || seen.job.alwaysPulls())
                .count();
    }

    /** The controller keeps one result for each Job's name, so a second pod's failure would overwrite the first's success. */
    boolean hasSucceeded(CacheJob job) {
        Seen held = of(job.image(), job.hostname());
        return held != null
                && held.succeeded
                && held.job.job().name().equals(job.job().name());
    }

    boolean hasPulled(String image, Node node) {
        Seen held = of(image, node.hostname());
        // A machine that is installed anew keeps its name, but not its images.
        return held != null && held.succeeded && !held.job.deletes() && !held.createdAt.isBefore(node.createdAt());
    }

    @Nullable
    Seen of(String image, String hostname) {
        return jobs.get(new Work(image, hostname));
    }

    Collection<Seen> all() {
        return jobs.values();
    }

    Instant newestPodAt() {
        return newestPodAt;
    }

    /** A pod of the operation went from Failed to Succeeded. */
    boolean anyFlipped() {
        return Times.isKnown(flippedPodAt) && !flippedPodAt.isBefore(startedAt);
    }

    /** What is noted of a pod that is not kept goes nowhere. */
    private Seen seen(Pod pod, CacheJob job) {
        Work work = new Work(job.image(), job.hostname());
        Seen held = jobs.get(work);
        if (held != null && held.uid.equals(pod.uid())) {
            return held;
        }
        Seen fresh = new Seen(pod, job);
        boolean newest = !pod.createdAt().isBefore(held != null ? held.createdAt : startedAt);
        if (newest
                && !hasSucceeded(job)
                && !job.job().name().isEmpty()
                && (held != null || jobs.size() < MAX_JOBS_REMEMBERED)) {
            jobs.put(work, fresh);
        }
        return fresh;
    }
}
