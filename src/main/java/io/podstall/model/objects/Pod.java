package io.podstall.model.objects;

import static java.util.Objects.requireNonNullElse;

import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param staticUid for a mirror pod, the UID by which the kubelet knows it, in Events and on disk
 * @param containers init containers first, each group in the order of the spec
 */
public record Pod(
        String uid,
        String namespace,
        String name,
        String version,
        Instant createdAt,
        Workload workload,
        @Nullable String staticUid,
        @Nullable Deletion deletion,
        @Nullable String node,
        PodStatus status,
        List<Container> containers,
        PodTraits traits)
        implements Resource {

    /** A pending deletion. Its deadline is the deletionTimestamp, which already includes the grace period. */
    public record Deletion(Instant deadline, long graceSeconds, List<String> finalizers) {
        public Instant requestedAt() {
            return deadline.minusSeconds(graceSeconds);
        }
    }

    /** One that is known only in part, as from pasted text. */
    public static Pod partial(String uid, @Nullable String node, PodStatus status, List<Container> containers) {
        Workload own = new Workload("", "Pod", "", uid, null);
        return new Pod(uid, "", "", "", Times.UNKNOWN, own, null, null, node, status, containers, PodTraits.NONE);
    }

    @Override
    public ResourceKind kind() {
        return ResourceKind.POD;
    }

    public Phase phase() {
        return status.phase();
    }

    @Override
    public Subject subject() {
        return new Subject(kind().kind(), namespace, name, uid);
    }

    /** The UID that the kubelet's Events and directories carry. */
    public String uidOnNode() {
        return requireNonNullElse(staticUid, uid);
    }

    public boolean hasRunningContainer() {
        return status.debugging() || containers.stream().anyMatch(Container::isRunning);
    }

    /** A file that was trimmed of the node's name still shows that a kubelet reported on the pod. */
    public boolean isScheduled() {
        return node != null
                || containers.stream().anyMatch(container -> !container.state().equals(ContainerState.UNREPORTED));
    }

    /** Every container runs, or has at some time. */
    public boolean hasEverStarted() {
        return containers.stream()
                .allMatch(container -> container.hasStarted()
                        || (container.previous() != null && container.previous().ran()));
    }

    /** Every container runs, or ran. */
    public boolean hasStarted() {
        for (Container container : containers) {
            if (!container.hasStarted()) {
                return false;
            }
        }
        return !containers.isEmpty();
    }

    /** The kubelet has reported that nothing runs any more; silence does not count. */
    public boolean hasStopped() {
        if (hasRunningContainer()) {
            return false;
        }
        return phase().isTerminal()
                || (!containers.isEmpty()
                        && containers.stream().allMatch(c -> c.state() instanceof ContainerState.Terminated));
    }

    public Instant lastContainerFinishedAt() {
        return containers.stream().map(Container::finishedAt).reduce(Times.UNKNOWN, Times::latest);
    }

    @Override
    public Instant latestTime() {
        return containers.stream().map(Container::latestTime).reduce(lastChangeAt(), Times::latest);
    }

    /** When the pod as a whole last changed, which a restart of a container need not do. */
    public Instant lastChangeAt() {
        return Times.latest(
                createdAt,
                deletion == null ? Times.UNKNOWN : deletion.requestedAt(),
                status.takenUpAt(),
                status.readinessChangedAt(),
                status.sandboxChangedAt(),
                status.phaseWriter().at(),
                status.containersWriter().at(),
                lastContainerFinishedAt());
    }

    public Pod with(Workload owner, PodTraits newTraits) {
        return new Pod(
                uid,
                namespace,
                name,
                version,
                createdAt,
                owner,
                staticUid,
                deletion,
                node,
                status,
                containers,
                newTraits);
    }

    /** An equal pod that holds what has not changed in the earlier one's objects, which maps have as their keys anyway. */
    public Pod sharingWith(Pod earlier) {
        return version.equals(earlier.version) && equals(earlier)
                ? earlier
                : new Pod(
                        same(uid, earlier.uid),
                        namespace,
                        same(name, earlier.name),
                        version,
                        same(createdAt, earlier.createdAt),
                        workload,
                        staticUid,
                        deletion,
                        node,
                        same(status, earlier.status),
                        containers,
                        traits);
    }

    private static <T> T same(T value, T earlier) {
        return value.equals(earlier) ? earlier : value;
    }

    /** When it began to start, or failing that to wait. */
    public Instant beganAt() {
        return Times.latest(createdAt, status.scheduledAt(), status.takenUpAt());
    }

    public boolean isReady() {
        return status.conditions().ready() == Truth.TRUE;
    }

    /** It is on its node because the node is there, so no drain removes it and nothing would run it elsewhere. */
    public boolean belongsToNode() {
        return staticUid != null || workload.isDaemonSet();
    }

    /** Whether it was still meant to serve at the given moment. A StatefulSet cannot replace a pod until it has gone. */
    public boolean isMissedFrom(Instant moment) {
        boolean wanted = deletion == null
                || workload.isStatefulSet()
                || (workload.hasController() && deletion.requestedAt().isAfter(moment));
        return wanted && staticUid == null && !workload.isJob();
    }

    /** Those of the container that has had the most. */
    public int restarts() {
        return containers.stream()
                .mapToInt(container -> container.detail().restarts())
                .max()
                .orElse(0);
    }
}
