package io.podstall.features.scheduling;

import io.podstall.core.detect.FilteredPattern;
import io.podstall.model.findings.Cause;
import io.podstall.model.util.Text;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a pod gets no node. Where the scheduler gives several reasons, the earliest here is named: the later ones mostly say
 * which nodes the pod was not meant for.
 */
enum ScheduleCause implements Cause {
    CLAIM_UNBOUND(
            "unbound (immediate )?PersistentVolumeClaim|persistentvolumeclaim .{0,260}(not found|being deleted|"
                    + "not bound)|find available persistent volumes|binding volumes|VolumeBinding|"
                    + "not have enough free storage|waiting for ephemeral volume controller|non-existent (pv|persistentvolume)",
            "A claim of the pod has no volume. Read the claim's Events with kubectl describe pvc, then check its "
                    + "StorageClass and that the provisioner runs."),
    CLAIM_IN_USE(
            "ReadWriteOncePod",
            "Another pod uses a claim that only one pod may use. A rolling update never ends with such a claim, so give the Deployment the Recreate strategy; otherwise find the other pod with kubectl describe pvc."),
    DEVICE_UNAVAILABLE(
            "device ?class .{0,260}(does not exist|not found)|resourceclaim (not available on the node|in use)|resourceclaim .{0,260}(not found|being deleted)",
            "A device that it claims cannot be had. Check that the DeviceClass exists and its driver runs, and whether the ResourceClaim is allocated on a node that the pod cannot use."),
    INSUFFICIENT_RESOURCE(
            "Insufficient \\S|Too many pods|no nodes available to schedule|cannot allocate all claims|"
                    + "PodFitsResources|PodExceedsFree|exceed limits for|no instance type .{0,40}(enough resources|"
                    + "satisfied resources)",
            "No node that the pod may use has room for its requests. Compare them with what kubectl describe node"
                    + " shows as allocated, then lower them or add nodes."),
    VOLUME_LIMIT_REACHED(
            "exceed max volume count|MaxVolumeCount|MaxCSIVolumeCount",
            "The nodes that the pod may use can attach no more volumes. Add nodes, or use a type that takes more."),
    HOST_PORT_IN_USE(
            "have free ports|PodFitsHostPorts|PodFitsPorts",
            "Another pod holds the same hostPort on every node that this one may use. Drop the hostPort or "
                    + "hostNetwork, or let the rollout stop the old pod first."),
    POD_AFFINITY_UNSATISFIED(
            "pod affinity|pods? anti-affinity|topology spread|MatchInterPodAffinity|unsatisfiable topology",
            "Its affinity, anti-affinity or spread rules leave no node. Add nodes or zones, run fewer replicas, "
                    + "or make the rule a preference."),
    VOLUME_NODE_CONFLICT(
            "volume node affinity conflict|PersistentVolume.s node affinity|no available volume zone|"
                    + "NoVolumeZoneConflict|VolumeNodeAffinityConflict",
            "Its volume lies in a zone or on a node where the pod cannot run. Bring a node up there, or restore "
                    + "the data to a new volume elsewhere."),
    FEATURE_MISSING(
            "match Pod.s required features|node declared features",
            "The pod uses a feature that the nodes which it may use do not declare. Upgrade their kubelets or turn on the feature gate, or take the feature out of the pod."),
    NODE_SELECTOR_MISMATCH(
            "match (Pod.s )?node (affinity|selector)|MatchNodeSelector|satisfy plugin\\(s\\) \\[NodeAffinity|"
                    + "incompatible requirements",
            "No node has the labels that its nodeSelector or node affinity asks for. Compare them with kubectl "
                    + "get nodes --show-labels."),
    TAINT_NOT_TOLERATED(
            "taint|were unschedulable|were not ready|had (disk|memory|pid) pressure|were out of disk|NodeNotReady|"
                    + "NodeUnschedulable|NodeUnder\\w+Pressure",
            "The nodes that it may use are tainted or cordoned. If the taint marks a fault of the node, fix that;"
                    + " otherwise add a toleration or uncordon the node."),
    /** It is shown to whoever asks about the pod, and is never a finding. */
    GATED(
            "The controller that set the gate removes it, as Kueue does when it admits the pod. If the pod has waited too long, check that controller and its queue."),
    NOT_ATTEMPTED("No scheduler has tried the pod. Check that the one in its schedulerName runs, and that every "
            + "ResourceClaim which it names exists."),
    UNKNOWN("Read the scheduler's message, and the pod's Events with kubectl describe.");

    private final String label = Text.camelCase(this);

    @SuppressWarnings("ImmutableEnumChecker") // It only compiles its patterns late.
    private final @Nullable FilteredPattern words;

    private final String advice;

    ScheduleCause(String words, String advice) {
        this.words = new FilteredPattern(words);
        this.advice = advice;
    }

    /** For one that no message names. */
    ScheduleCause(String advice) {
        this.words = null;
        this.advice = advice;
    }

    static ScheduleCause of(String message) {
        return Stream.of(values())
                .filter(cause -> cause.isIn(message))
                .findFirst()
                .orElse(UNKNOWN);
    }

    boolean isIn(String message) {
        return words != null && words.isFoundIn(message);
    }

    @Override
    public String advice() {
        return advice;
    }

    @Override
    public String toString() {
        return label;
    }
}
