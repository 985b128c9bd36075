package io.podstall.features.termination;

import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Cause;
import io.podstall.model.util.Text;
import java.util.regex.Pattern;

/** What keeps a deleted pod from going. Where several apply, the earlier is named. */
public enum TerminationCause implements Cause {
    FINALIZER(
            Blame.Kind.WORKLOAD,
            "Find the controller that owns the finalizer, and why it has not removed it. Forcing the deletion does "
                    + "nothing, and removing the finalizer by hand skips whatever clean-up it guards."),
    NODE_GONE(
            Blame.Kind.NODE,
            "The pod garbage collector removes such pods within a minute, so check kube-controller-manager. "
                    + "Force the deletion only once you know that the machine is off."),
    NODE_UNREACHABLE(
            Blame.Kind.NODE,
            "Bring the node or its kubelet back. If the machine is off for good, delete the Node or taint it "
                    + "node.kubernetes.io/out-of-service. Forcing the deletion can start a second copy beside one that still runs."),
    NETWORK_TEARDOWN_FAILED(
            Blame.Kind.NODE,
            "The network plugin cannot disconnect the pod. Read the log of its agent on this node; the kubelet "
                    + "finishes as soon as the plugin works. Forcing the deletion leaks the pod's address."),
    CONTAINER_KILL_FAILED(
            Blame.Kind.NODE,
            "The runtime cannot stop the pod. On the node, try crictl ps, read the runtime's log and look for "
                    + "processes in state D. Forcing the deletion leaves them running."),
    PULL_IN_PROGRESS(
            Blame.Kind.NODE,
            "The kubelet does not interrupt a pull, and removes the pod only once that has ended. Check the registry's "
                    + "speed and the pulls that are queued on the node; restarting the runtime aborts them."),
    DEVICE_TEARDOWN(
            Blame.Kind.NODE,
            "On the node, search the kubelet's log for NodeUnprepareResources, and read the log of the DRA driver's "
                    + "plugin. Forcing the deletion lets another pod be given a device that is still busy."),
    VOLUME_TEARDOWN(
            Blame.Kind.NODE,
            "On the node, search the kubelet's log for UnmountVolume and /proc/self/mountinfo for the pod's UID, then "
                    + "release what holds the volume. Never delete the pod's directory: it may still lead to live data."),
    UNKNOWN(
            Blame.Kind.WORKLOAD,
            "Search the kubelet's log on the node for the pod's UID, and check its containers with crictl ps. "
                    + "Do not force the deletion while they may still run.");

    private static final Pattern NETWORK_TEARDOWN = Pattern.compile(
            "(?i)(destroy|tear ?down|remove|delete) (pod \\S+ )?network|NetworkPlugin|\\bCNI\\b|failed \\(delete\\)|netns");

    private final String label = Text.camelCase(this);
    private final Blame.Kind blame;
    private final String advice;

    TerminationCause(Blame.Kind blame, String advice) {
        this.blame = blame;
        this.advice = advice;
    }

    public Blame.Kind blame() {
        return blame;
    }

    @Override
    public String advice() {
        return advice;
    }

    @Override
    public String toString() {
        return label;
    }

    static TerminationCause ofKillFailure(String message) {
        return NETWORK_TEARDOWN.matcher(message).find() ? NETWORK_TEARDOWN_FAILED : CONTAINER_KILL_FAILED;
    }
}
