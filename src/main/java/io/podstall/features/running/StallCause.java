package io.podstall.features.running;

import io.podstall.model.findings.Cause;
import io.podstall.model.util.Text;

/** What a pod that has started is waiting for. */
enum StallCause implements Cause {
    INIT_CONTAINER_RUNNING(
            "Read the init container's log to see what it waits for, which is often a Service, a database or a "
                    + "Job that is not there."),
    POST_START_HOOK_RUNNING(
            "Its postStart hook has not returned, and the kubelet starts nothing more until it has. On the node, "
                    + "find the hook's process and what it waits for."),
    NOT_READY("It gets no traffic until its readiness probe and gates pass. Check the probe's port, path and "
            + "timeout, and read the program's log for what it waits for."),
    READINESS_LOST(
            "It was Ready, and now gets no traffic. Read the probe's answer and the program's log. If several pods "
                    + "lost readiness together, look at what they all depend on, such as a database or a quorum."),
    NODE_UNREACHABLE("Bring the node or its kubelet back. If the machine is off for good, delete the Node or taint it "
            + "node.kubernetes.io/out-of-service, so that its pods and their volumes can move."),
    SIDECAR_STILL_RUNNING(
            "The Job cannot end while its sidecar runs. Make the sidecar an init container with restartPolicy: "
                    + "Always, or have the main container tell it to quit."),
    UNKNOWN("The pod is not Ready though its containers are. Search the kubelet's log for its name; restarting "
            + "the kubelet makes it write the status again.");

    private final String label = Text.camelCase(this);
    private final String advice;

    StallCause(String advice) {
        this.advice = advice;
    }

    @Override
    public String advice() {
        return advice;
    }

    @Override
    public Severity severity() {
        return this == INIT_CONTAINER_RUNNING ? Severity.INFO : Severity.WARNING;
    }

    @Override
    public String toString() {
        return label;
    }
}
