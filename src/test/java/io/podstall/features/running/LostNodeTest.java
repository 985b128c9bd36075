package io.podstall.features.running;

import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Alert;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Impact;
import io.podstall.model.findings.Incident;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LostNodeTest {
    private final Scene scene = new Scene();
    private final PodJson db =
            PodJson.pod("db-0").ownedBy("StatefulSet", "db").running().ready(true, 10);
    private final PodJson web =
            PodJson.pod("web-a").ownedBy("ReplicaSet", "web").running().ready(true, 10);
    private final PodJson agent =
            PodJson.pod("agent-a").ownedBy("DaemonSet", "agent").running().ready(true, 10);
    private final PodJson elsewhere = PodJson.pod("web-b")
            .ownedBy("ReplicaSet", "web")
            .on("node-2")
            .running()
            .ready(true, 10);

    private static Manifest lost() {
        return Manifest.node("node-1", "Unknown", at(1000));
    }

    @Test
    void itIsOneAlertFromTwoMinutesOnThroughTheEvictionOfItsPods() {
        scene.put(lost(), db, web, elsewhere);
        assertThat(scene.causesAt(1119)).isEmpty();
        FindingsView first = scene.assessAt(1120);
        assertThat(Evidence.lines(first.findings().get(0).evidence()))
                .contains("Seen: it leaves no Ready pod of shop/db", "Seen: other nodes still serve shop/web");
        assertThat(first.incidents()).extracting(Incident::impact).containsExactly(Impact.DOWN);

        scene.advanceTo(1300).put(db.dueToGoAt(1330, 30), web.dueToGoAt(1420, 120));

        for (int second = 1301; second < 1700; second++) {
            FindingsView later = scene.assessAt(second);
            assertThat(later.alerts())
                    .extracting(Alert::labels)
                    .containsExactly(first.alerts().get(0).labels());
            assertThat(later.incidents())
                    .extracting(Incident::id)
                    .containsExactly(first.incidents().get(0).id());
            assertThat(later.findings()).hasSize(2);
        }
        assertThat(scene.findingsAt(1700))
                .extracting(finding -> finding.kind().name())
                .containsOnly("StuckTerminating");
    }

    @Test
    void itEndsWhenTheNodeIsBack() {
        assertThat(scene.put(lost(), db).causesAt(1200)).hasSize(1);
        assertThat(scene.put(Manifest.node("node-1", "True", at(1200))).causesAt(1201))
                .isEmpty();
    }

    @Test
    void aDatabaseThatIsFirstSeenTerminatingIsDownButAScaledDownPodIsNot() {
        scene.put(lost(), web.dueToGoAt(900, 30));
        assertThat(scene.assessAt(2000).incidents())
                .extracting(Incident::impact)
                .containsExactly(Impact.DEGRADED);

        assertThat(scene.put(db.dueToGoAt(1330, 30)).assessAt(2010).incidents())
                .extracting(Incident::impact)
                .containsExactly(Impact.DOWN);
    }

    @ParameterizedTest
    @CsvSource({"false,1", "true,0"})
    void itsDaemonSetsTellOfANodeUnlessThatWasDrained(boolean cordoned, int findings) {
        assertThat(scene.put(lost().with("spec.unschedulable", cordoned), agent).causesAt(5000))
                .hasSize(findings);
    }

    @Test
    void aNodeThatIsStillJoiningIsNotLost() {
        scene.put(
                Manifest.node("node-1", "False", at(1000)).with("metadata.creationTimestamp", at(1000)),
                agent.ready(false, 0));

        assertThat(scene.causesAt(1500)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {-9000, 1000})
    void aNetworkPluginThatKeepsItsNodeFromBeingReadyIsInACrashLoop(long nodeCreated) {
        scene.put(
                Manifest.node("node-1", "False", at(1000)).with("metadata.creationTimestamp", at(nodeCreated)),
                agent.ready(false, 1000)
                        .state("waiting", "reason", "CrashLoopBackOff")
                        .with("status.containerStatuses.0.restartCount", 16)
                        .with(
                                "status.containerStatuses.0.lastState.terminated",
                                Map.of("exitCode", 1, "startedAt", at(1400), "finishedAt", at(1401))));
        assertThat(scene.causesAt(1500)).containsExactly("ExitedWithError");
    }
}
