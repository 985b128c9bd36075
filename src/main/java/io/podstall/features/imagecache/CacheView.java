package io.podstall.features.imagecache;

import io.podstall.core.repair.Fresh;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Plan;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that may be known of one cache.
 *
 * @param last its latest operation that is over, which while another runs is no longer in its status
 * @param faults the failures of that operation
 * @param namesakes the caches of its name in other namespaces
 * @param troubles the diagnoses of the running operation's pods, by host name
 */
public record CacheView(
        ImageCache cache,
        ImageCache.@Nullable Operation last,
        List<Fault> faults,
        Map<String, List<JobFailure>> troubles,
        Spread spread,
        Leftovers.View leftovers,
        List<Pod> pods,
        List<ImageCache> namesakes,
        Memory memory,
        Instant recheckAt) {
    /**
     * A failure with its cause.
     *
     * @param node null if it has gone, or nodes are not known
     * @param moot a retry need not succeed there
     * @param deletes the job was to delete the image
     * @param failedFast podstall failed its pod
     */
    record Fault(
            ImageCache.Failure failure,
            JobFailure diagnosis,
            @Nullable Node node,
            boolean moot,
            boolean deletes,
            boolean failedFast) {
        boolean isOnANodeThatIsDown() {
            return node != null && node.ready() != Truth.TRUE;
        }
    }

    /**
     * What only watching has shown. Each time is unknown if it was not seen.
     *
     * @param workedAt the last sign of work on this cache
     * @param servedAt when an operation last ended that failed on no Ready node
     * @param wholeAt when every node last had every image
     * @param flipped a pod of the last operation went from Failed to Succeeded
     * @param jobsClearedAway every job of the latest operation has finished and been deleted
     * @param abortedPurge the last operation was a purge, which an Aborted status no longer says
     * @param succeededPods the UIDs of those that were ever seen Succeeded
     * @param alwaysPulled how many of its jobs every refresh makes again
     * @param reachableHosts of those with a pod of it that is being deleted, the ones whose kubelet may still report
     * @param warmAt when a refresh is due for the nodes that are cold
     */
    record Memory(
            Instant firstSeenAt,
            Instant changedAt,
            Requests requests,
            Instant newestPodAt,
            Instant workedAt,
            Instant failingSince,
            Instant succeededAt,
            Instant servedAt,
            Instant wholeAt,
            Instant purgeStartedAt,
            boolean flipped,
            boolean jobsClearedAway,
            boolean abortedPurge,
            Set<String> succeededPods,
            long alwaysPulled,
            Set<String> reachableHosts,
            ControllerView controller,
            Instant warmAt) {}

    boolean lastWasPurge() {
        return last != null && (last.isPurge() || memory.abortedPurge());
    }

    /** The controller has begun something else, or has started anew, since the purge that the annotation asks for. */
    boolean hasUnservedPurge() {
        Requests.Pending pending = memory.requests().pending();
        // It takes no notice of an annotation that is already there when it starts.
        boolean mayYetBegin = Times.isKnown(pending.unansweredSince())
                && !memory.controller().refreshedAt().isAfter(pending.triggeredAt());
        return cache.triggers().contains(Names.PURGE_CACHE)
                && Times.isKnown(cache.operation().startedAt())
                && !cache.operation().isPurge()
                && !(memory.abortedPurge() && cache.operation().isAborted())
                && !mayYetBegin;
    }

    /** Pulls were still running when the purge began, and nodes are not known to be rid of the images. */
    boolean hasOvertakenPurge() {
        Requests requests = memory.requests();
        return cache.operation().isPurge()
                && cache.operation().hasSucceeded()
                && requests.latest().overlapped()
                && !requests.latest().own()
                && spread.coverage().present() + spread.coverage().unknown() > 0;
    }

    /** The last purge is over, but passed over some node. */
    boolean hasUnpurgedNodes() {
        return cache.operation().isPurge()
                && cache.operation().isOver()
                && !leftovers.unpurged().isEmpty();
    }

    List<Lookup> lookups() {
        return Stream.concat(Stream.of(cache), namesakes.stream())
                .map(Lookup::of)
                .toList();
    }

    /** Any change at all may be the controller at work, so only the very same caches will do. */
    boolean isUnchangedIn(Fresh fresh) {
        return fresh.objects().contains(cache) && fresh.objects().containsAll(namesakes);
    }

    /** The controller tells caches apart by name alone, so two of one name at work together wedge it. */
    Optional<Plan> clashWithNamesake(Instant now, CacheSettings controller) {
        Instant recent = now.minus(controller.pullDeadline().multipliedBy(2));
        return namesakes.stream()
                .filter(other -> other.operation().isProcessing()
                        && other.operation().startedAt().isAfter(recent))
                .findFirst()
                .map(other -> new Plan.Decline(
                        RefusalReason.OPERATION_IN_PROGRESS,
                        "its namesake " + other.subject().qualifiedName() + " is at work"));
    }
}
