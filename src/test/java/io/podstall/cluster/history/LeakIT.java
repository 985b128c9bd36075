package io.podstall.cluster.history;

import static io.podstall.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.testing.ControlPlane;
import io.podstall.testing.InstalledChart;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.PodJson;
import io.podstall.testing.Podstall;
import io.podstall.testing.Scene;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A pod's words reach only those who may read the pod, and its credentials nobody. */
@Needs({Need.CONTROL_PLANE, Need.HELM})
class LeakIT {
    private static final String WORDS = "cannot connect to postgres://app:";

    @AutoClose
    private static final ControlPlane CLUSTER = new ControlPlane();

    private static String mayItself(String request) {
        return CLUSTER.sh(
                "kubectl auth can-i -n watch --as system:serviceaccount:watch:watch-podstall " + request + " || true");
    }

    @Test
    void aViewerOfPodstallsNamespaceReadsNoMessageAndTheApiNoPassword() {
        InstalledChart chart = InstalledChart.in(CLUSTER, "watch");
        // Without a controller manager nothing fills the role view, so its source is bound.
        CLUSTER.sh("kubectl -n watch create rolebinding viewer --clusterrole system:aggregate-to-view --user viewer");
        CLUSTER.createNamespace("payments");
        CLUSTER.plant(Manifest.node("node-1", "True", Scene.T0));
        CLUSTER.plant(PodJson.spec("api")
                .in("payments")
                .on("node-1")
                .waiting("CreateContainerConfigError", WORDS + "hunter2@db"));

        try (Podstall replica =
                chart.startReplica("{detect: {unexplainedStartAfter: 0s}, publish: {history: true, events: true}}")) {
            Manifest secret = new Manifest("v1", "Secret", "podstall-history").in("watch");
            until(() -> CLUSTER.get(secret).has("data")
                    && CLUSTER.sh("kubectl get events -n payments").contains("api"));

            String stored = new HistoryCodec(List.of())
                    .decode(CLUSTER.get(secret).text("data", "history.json.gz"))
                    .toString();
            assertThat(List.of(
                            stored,
                            replica.api("/api/v1/findings").body(),
                            CLUSTER.sh("kubectl get events -n payments")))
                    .allSatisfy(text -> assertThat(text).contains(WORDS + "***@db"));
            assertThat(replica.log())
                    .contains("finding opened", "subject=payments/api")
                    .doesNotContain(WORDS);
            assertThat(replica.probe("/metrics").body()).doesNotContain(WORDS);
        }
        assertThat(CLUSTER.sh("kubectl --as viewer -n watch get configmaps -o name"))
                .doesNotContain("history");
        assertThat(CLUSTER.sh("kubectl --as viewer -n watch get secret podstall-history 2>&1 || true"))
                .contains("Forbidden");
        assertThat(Stream.of("get secret/other", "list secrets", "create secrets")
                        .map(LeakIT::mayItself))
                .containsOnly("no");
    }
}
