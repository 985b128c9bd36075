package io.podstall.features.running;

import io.podstall.core.detect.PodView;
import io.podstall.core.detect.Suspicion;
import io.podstall.model.findings.EarlyWarning;
import io.podstall.model.findings.Finding;
import io.podstall.model.objects.NodeState;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;

/** What a lost node last said of its pods is stale. */
final class LostNode {
    /** Long enough for a kubelet to restart or a node to reboot, without the finding ending and opening again. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private LostNode() {}

    /** Such a status opens no finding, and keeps one open only for a while. */
    static Suspicion hold(PodView view, Suspicion suspicion) {
        if (view.nodeState() == NodeState.READY || view.nodeState() == NodeState.UNKNOWN) {
            return suspicion;
        }
        Instant lostAt = view.node() == null ? Times.UNKNOWN : view.node().readyChangedAt();
        Finding finding = suspicion
                .finding()
                .with(new EarlyWarning("is on a node that is not Ready, so its status may be stale"));
        return new Suspicion(finding, Times.NEVER, Times.earliest(suspicion.until(), lostAt.plus(PATIENCE)));
    }
}
