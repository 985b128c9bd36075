package io.podstall.features.nodes;

import io.podstall.core.detect.NodeIs;
import io.podstall.core.repair.Fresh;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Plan;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Text;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A Ready node on which several workloads cannot start, for a cause that lies with the node.
 *
 * @param witnesses the oldest failing pod of each workload
 * @param signs what the cause of each witness says about the machine
 * @param since when the second workload began to fail, or the node last showed a sign of life if that is later
 */
record NodeFault(
        String cause,
        String incident,
        List<Pod> witnesses,
        List<NodeIs> signs,
        int pods,
        Instant since,
        Contrast contrast) {
    /** One workload that fails, even for a reason of the node's, may itself be the reason. */
    static final int MIN_WORKLOADS = 2;

    /**
     * How the other nodes have done since the failures began.
     *
     * @param peerStarted a pod of the same template as a failing one has started on one of them
     */
    record Contrast(int starting, int failing, boolean peerStarted) {}

    Optional<Plan> objection() {
        // A fault of the whole cluster shows on one node first, and looks just the same there.
        if (contrast.starting() <= contrast.failing()) {
            String seen = contrast.starting() == 0
                    ? "no pod has started on another node since"
                    : "as many other nodes fail as have started a pod since";
            return Plan.decline(RefusalReason.NO_CONTRAST, seen + ", so the fault may be the whole cluster's");
        }
        return witnessesBut(NodeIs.SUSPECT) >= MIN_WORKLOADS ? Optional.empty() : objectionToWorkloads();
    }

    /** For a repair that costs the machine. */
    Optional<Plan> objectionToReplacing() {
        return witnessesBut(NodeIs.FULL) >= MIN_WORKLOADS
                ? objectionToWorkloads()
                : Plan.decline(
                        RefusalReason.NODE_FULL,
                        "the node has only run out of something (" + cause + "), as a new one would");
    }

    /** Two workloads with the same mistake would otherwise cost every node that they are sent to. */
    private Optional<Plan> objectionToWorkloads() {
        return contrast.peerStarted()
                ? Optional.empty()
                : Plan.decline(
                        RefusalReason.NO_CONTRAST,
                        "none of the failing workloads has started a pod on another node since, so the fault may be their own");
    }

    private long witnessesBut(NodeIs sign) {
        return signs.stream().filter(other -> other != sign).count();
    }

    /** Counts only, since everybody who may read nodes gets to see it. */
    String summary() {
        return Text.count(pods, "pod") + " of " + Text.count(witnesses.size(), "workload") + " cannot start on it ("
                + cause + "), while pods start on " + Text.count(contrast.starting(), "other node");
    }

    /** A fresh read need not cover every witness. */
    Stream<Lookup> lookups() {
        return witnesses.stream().limit(MIN_WORKLOADS).map(Lookup::of);
    }

    boolean stillShowsIn(Fresh fresh) {
        return witnesses.stream()
                .limit(MIN_WORKLOADS)
                .allMatch(pod ->
                        fresh.same(Pod.class, pod).filter(NodeFault::isStuck).isPresent());
    }

    static boolean isStuck(Pod pod) {
        return pod.deletion() == null && !pod.phase().isTerminal() && !NodeStarts.hasStarted(pod);
    }
}
