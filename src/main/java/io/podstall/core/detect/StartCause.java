package io.podstall.core.detect;

import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Cause;
import io.podstall.model.findings.NextCommand;

/**
 * A reason for which pods fail to start.
 *
 * @param permanent waiting cannot help
 * @param sameOnEveryNode peers that run elsewhere only started earlier, so they do not point to the node
 * @param command the template of a {@link NextCommand}; empty for the usual one
 * @param fromRegistry a registry can fail so for all its images at once
 */
public record StartCause(
        String name,
        boolean permanent,
        Blame.Kind blame,
        boolean sameOnEveryNode,
        String advice,
        String command,
        boolean fromRegistry,
        NodeIs nodeIs)
        implements Cause {

    public StartCause(String name, boolean permanent, Blame.Kind blame, boolean sameOnEveryNode, String advice) {
        this(name, permanent, blame, sameOnEveryNode, advice, "", false, NodeIs.SUSPECT);
    }

    public static final StartCause UNKNOWN = new StartCause(
            UNKNOWN_LABEL,
            false,
            Blame.Kind.WORKLOAD,
            false,
            "Read the pod's Events with kubectl describe, and the kubelet's log on its node. "
                    + "A message that recurs can be given a name under detect.catalogue.",
            NextCommand.KUBELET_LOG.template(),
            false,
            NodeIs.SUSPECT);

    @Override
    public String label() {
        return name;
    }
}
