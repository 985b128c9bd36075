package io.podstall.features.imagecache;

import io.podstall.core.detect.PodView;
import io.podstall.core.repair.Fresh;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Plan;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.objects.CacheJob;
import io.podstall.model.objects.ContainerState;
import io.podstall.model.objects.Job;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeState;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A pod that carries kube-fledged's labels, with what ties it to a cache.
 *
 * @param node that which it is on, or was sent to
 * @param succeeded it, or another pod of its job, was seen Succeeded
 */
public record CachePod(
        PodView view, CacheJob job, @Nullable ImageCache cache, NodeState node, Owner owner, boolean succeeded) {
    /** Kubernetes cuts a generated name's prefix to this length. */
    private static final int MAX_PREFIX = 58;

    /** What a read of the pod's Job showed. Jobs are not watched. */
    public enum Owner {
        UNCHECKED,
        THE_CACHES,
        FOREIGN,
        GONE
    }

    Pod pod() {
        return view.pod();
    }

    /** Anyone can copy labels, so the pod must have the form, the owner and the name of a real one. Only one that is being deleted may have outlived its cache. */
    Optional<Plan> objection() {
        String prefix = job.cache() + "-";
        String flaw = "";
        if (job.job().name().isEmpty()) {
            flaw = "no Job controls it";
        } else if (cache == null && pod().deletion() == null) {
            flaw = "no ImageCache " + job.qualifiedCache() + " is known";
        } else if (job.image().isEmpty()) {
            flaw = "it has the form of neither a pull job nor a delete job";
        } else if (owner == Owner.FOREIGN
                || ((owner == Owner.GONE || cache == null)
                        && !job.job().name().startsWith(prefix.substring(0, Math.min(prefix.length(), MAX_PREFIX))))) {
            flaw = "its Job " + job.job().name() + " does not belong to that cache";
        }
        return flaw.isEmpty()
                ? Optional.empty()
                : Optional.of(new Plan.Decline(
                        RefusalReason.NOT_A_CACHE_JOB, "it carries kube-fledged's labels, but " + flaw));
    }

    /** The controller is still waiting for this pod's result. */
    boolean isAwaited() {
        return cache != null
                && cache.operation().isProcessing()
                && !pod().createdAt().isBefore(cache.operation().startedAt());
    }

    /** No kubelet has taken it up, so it has no sandbox. */
    static boolean isUntouched(Pod pod) {
        return !Times.isKnown(pod.status().takenUpAt())
                && pod.containers().stream()
                        .allMatch(container -> container.state().equals(ContainerState.UNREPORTED));
    }

    boolean hasRun() {
        return mainHasRun() || pod().hasRunningContainer();
    }

    boolean mainHasRun() {
        return pod().containers().stream()
                .anyMatch(container -> !container.init() && (container.hasStarted() || container.previous() != null));
    }

    @Nullable
    String optedOut() {
        if (pod().traits().optedOut()) {
            return "the pod";
        }
        return cache != null && cache.optedOut() ? "its ImageCache" : null;
    }

    List<Lookup> lookups() {
        String namespace = pod().namespace();
        String scheduled = pod().node();
        List<Lookup> lookups = new ArrayList<>(List.of(
                Lookup.of(pod()),
                Lookup.named(ResourceKind.JOB, namespace, job.job().name()),
                Lookup.named(ResourceKind.IMAGE_CACHE, namespace, job.cache())));
        if (node != NodeState.UNKNOWN) {
            lookups.add(
                    scheduled != null
                            ? Lookup.named(ResourceKind.NODE, "", scheduled)
                            : Lookup.labelled(ResourceKind.NODE, "", Names.HOSTNAME + "=" + job.hostname()));
        }
        return lookups;
    }

    Optional<CachePod> given(Fresh fresh) {
        ImageCache readCache = fresh.first(ImageCache.class).orElse(null);
        Node readNode = fresh.first(Node.class).orElse(null);
        Owner readOwner = fresh.first(Job.class)
                .filter(read -> read.subject().equals(job.job()))
                .map(read -> readCache != null
                                && read.owner().uid().equals(readCache.subject().uid())
                        ? Owner.THE_CACHES
                        : Owner.FOREIGN)
                .orElse(Owner.GONE);
        boolean nodeWasRead = node != NodeState.UNKNOWN;
        return fresh.same(Pod.class, pod())
                .filter(read -> job.equals(read.traits().cacheJob()) && Objects.equals(read.node(), pod().node()))
                .map(read -> new CachePod(
                        new PodView(read, view.events(), view.history(), readNode, nodeWasRead, view.report()),
                        job,
                        readCache,
                        NodeState.of(readNode, nodeWasRead),
                        readOwner,
                        succeeded));
    }
}
