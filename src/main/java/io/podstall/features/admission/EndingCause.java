package io.podstall.features.admission;

import io.podstall.model.findings.Cause;
import io.podstall.model.findings.Kind;
import io.podstall.model.util.Text;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Why a kubelet ends a pod. */
enum EndingCause implements Cause {
    // It refuses a pod that was sent to it. Each is told by the status reason and message together.
    NODE_PRESSURE(
            "The node (had condition|was low on resource: \\[)",
            "The node is short of memory, disk or process ids, and admits no pod until that has passed. Free some"
                    + " on the node, and see why the pod was sent there in spite of the taint."),
    OUT_OF_RESOURCE(
            "^OutOf|didn't have enough resource|no set of running pods found to reclaim|^VolumeAttachmentLimitExceeded|^Insufficient",
            "The node has less room than the sender thought. If the pod sets nodeName, let the scheduler place "
                    + "it; otherwise look for static pods or a second scheduler."),
    DEVICE_UNAVAILABLE(
            "^TopologyAffinityError|^SMTAlignmentError|Allocate failed|healthy devices|devices unavailable|"
                    + "unregistered device|plugin resources failed",
            "The kubelet cannot give the pod its devices or CPUs. Check the device plugin on the node, and the "
                    + "topology and CPU manager policies, which the scheduler does not know."),
    HOST_PORT_IN_USE(
            "^NodePorts|^PodFitsHostPorts|^HostPortConflict",
            "Another pod on the node holds the same hostPort. Drop the port, or let the scheduler place the pod."),
    NODE_MISMATCH(
            "^NodeAffinity|^MatchNodeSelector|^NodeSelectorMismatching|^NodeName|^TaintToleration|"
                    + "^PodToleratesNodeTaints",
            "The node lacks a label that the pod asks for, or has a taint that it does not tolerate. Check what "
                    + "sets the node's labels, and whether the pod sets nodeName."),
    UNSUPPORTED(
            "^SysctlForbidden|^AppArmor|^PodOS|^PodFeatureUnsupported|^\\w*NotSupported|"
                    + "^InitContainerRestartPolicyForbidden|^Forbidden",
            "The pod asks for something that this node does not allow, such as a sysctl, an AppArmor profile or "
                    + "another operating system. Enable it there, or keep the pod off such nodes with a nodeSelector."),
    UNKNOWN_REJECTION("", "Read the kubelet's message, and its log on the node."),

    // It evicts a pod that it was running.
    STORAGE_LIMIT_EXCEEDED(
            "Usage of EmptyDir volume|ephemeral local storage usage exceeds|"
                    + "exceeded its local ephemeral storage limit",
            "The pod wrote more than its own limit allows, and its replacement will do the same. Raise the "
                    + "sizeLimit or the ephemeral-storage limit, or write less; logs count too."),
    NODE_MEMORY_PRESSURE(
            "low on (resource: )?memory|must evict.{0,50}memory",
            "The node ran short of memory, and evicted the pods that were furthest above their requests. Raise "
                    + "the requests to what the pods use, or reserve more for the system."),
    NODE_DISK_PRESSURE(
            "low on resource: (ephemeral-storage|nodefs|imagefs|containerfs|inodes)|must evict.{0,50}(storage|fs|inodes)",
            "The node ran short of disk or inodes. Find what fills it with df and du on the node, then limit "
                    + "ephemeral-storage or enlarge the disk."),
    NODE_PID_PRESSURE(
            "low on resource: pids",
            "The node ran short of process ids. Find the pod that leaks processes or threads, and set the "
                    + "kubelet's podPidsLimit."),
    UNKNOWN_EVICTION(
            "",
            "The pod's status message says why: read it with kubectl describe, and the node's conditions and "
                    + "Events.");

    static final Set<EndingCause> REJECTIONS = EnumSet.range(NODE_PRESSURE, UNKNOWN_REJECTION);
    static final Set<EndingCause> EVICTIONS = EnumSet.range(STORAGE_LIMIT_EXCEEDED, UNKNOWN_EVICTION);

    private final String label = Text.camelCase(this);
    private final Pattern words;
    private final String advice;

    EndingCause(String words, String advice) {
        this.words = Pattern.compile(words, Pattern.CASE_INSENSITIVE);
        this.advice = advice;
    }

    static EndingCause of(Set<EndingCause> among, String message) {
        return among.stream()
                .filter(cause -> cause.words.matcher(message).find())
                .findFirst()
                .orElseThrow();
    }

    Kind kind() {
        return REJECTIONS.contains(this) ? AdmissionModule.REJECTED : AdmissionModule.EVICTED;
    }

    boolean liesWithNode() {
        return switch (this) {
            case NODE_PRESSURE, DEVICE_UNAVAILABLE, NODE_MEMORY_PRESSURE, NODE_DISK_PRESSURE, NODE_PID_PRESSURE -> true;
            default -> false;
        };
    }

    /** One pod may ask for too much, but the pods of several workloads point to the node. */
    boolean mayLieWithNode() {
        return liesWithNode() || this == OUT_OF_RESOURCE;
    }

    @Override
    public String advice() {
        return advice;
    }

    @Override
    public String toString() {
        return this == UNKNOWN_REJECTION || this == UNKNOWN_EVICTION ? Cause.UNKNOWN_LABEL : label;
    }
}
