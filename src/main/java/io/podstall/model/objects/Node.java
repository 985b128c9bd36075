package io.podstall.model.objects;

import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * @param versions those of its kubelet, runtime and operating system, by their fields in nodeInfo
 * @param cordonedAt when it was closed to new pods, as before a drain; unknown if it does not say, and {@link Times#NEVER} if it is open
 */
public record Node(
        Subject subject,
        String version,
        Instant createdAt,
        boolean optedOut,
        Map<String, String> labels,
        Condition readiness,
        Instant heartbeatAt,
        boolean diskPressure,
        NodeImages images,
        List<String> volumesInUse,
        Map<String, String> versions,
        Instant cordonedAt,
        boolean deleting,
        List<Taint> taints,
        Resources allocatable,
        NodeMarks marks)
        implements Resource {

    /** The labels by which EKS, GKE, AKS and Karpenter name a node's pool. */
    public static final List<String> POOL_LABELS = List.of(
            "eks.amazonaws.com/nodegroup",
            "cloud.google.com/gke-nodepool",
            "kubernetes.azure.com/agentpool",
            "karpenter.sh/nodepool");

    private static final Duration REGISTRATION = Duration.ofSeconds(30);

    /** @param detail its message, or its reason */
    public record Condition(Truth status, Instant changedAt, String detail) {}

    @Override
    public ResourceKind kind() {
        return ResourceKind.NODE;
    }

    public String name() {
        return subject.name();
    }

    /** UNKNOWN once the kubelet has stopped reporting. */
    public Truth ready() {
        return readiness.status();
    }

    public Instant readyChangedAt() {
        return readiness.changedAt();
    }

    /** What kube-fledged calls the node, which need not be its name. */
    public String hostname() {
        return labels.getOrDefault(Names.HOSTNAME, name());
    }

    /** The same in all that health and selectors rest on. A heartbeat or a new image changes none of that. */
    public boolean looksLike(Node other) {
        return subject.equals(other.subject)
                && readiness.equals(other.readiness)
                && diskPressure == other.diskPressure
                && optedOut == other.optedOut
                && marks.equals(other.marks)
                && labels.equals(other.labels)
                && versions.equals(other.versions);
    }

    /** The value by which a label or a version puts it in a group. */
    public @Nullable String group(String key) {
        return labels.getOrDefault(key, versions.get(key));
    }

    public boolean meets(List<Requirement> requirements) {
        return requirements.stream()
                .allMatch(one -> one.accepts(one.key().equals(Requirement.NODE_NAME) ? name() : labels.get(one.key())));
    }

    /** By the labels that kubeadm and other installers give it. */
    public boolean isControlPlane() {
        return labels.containsKey("node-role.kubernetes.io/control-plane")
                || labels.containsKey("node-role.kubernetes.io/master")
                || labels.containsKey("node-role.kubernetes.io/controlplane")
                || "master".equals(labels.get("kubernetes.io/role"));
    }

    public boolean isCordoned() {
        return !cordonedAt.equals(Times.NEVER);
    }

    /** It has not been Ready since it registered. One that was Ready and fell silent cannot have been marked so that soon. */
    public boolean isJoining() {
        return ready() != Truth.TRUE && !readyChangedAt().isAfter(createdAt.plus(REGISTRATION));
    }

    @Override
    public Instant latestTime() {
        return Times.latest(readyChangedAt(), heartbeatAt, isCordoned() ? cordonedAt : Times.UNKNOWN);
    }
}
