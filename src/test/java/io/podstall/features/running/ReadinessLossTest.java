package io.podstall.features.running;

import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Impact;
import io.podstall.model.findings.Incident;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadinessLossTest {
    private final Scene scene = new Scene();

    private static PodJson replica(int number, boolean ready, long second) {
        return PodJson.pod("db-" + number)
                .ownedBy("StatefulSet", "db")
                .running()
                .ready(ready, second);
    }

    private void turns(int number, boolean ready, long second) {
        scene.advanceTo(second)
                .put(replica(number, ready, second))
                .advanceTo(second + 1)
                .advanceTo(second + 7);
    }

    private List<String> lostAt(long second) {
        return scene.findingsAt(second).stream()
                .filter(finding -> finding.cause().equals("ReadinessLost"))
                .map(finding -> finding.subject().name())
                .toList();
    }

    @ParameterizedTest(name = "{1} of {0}")
    @CsvSource({"1,1,120,DOWN", "3,3,120,DOWN", "4,3,120,DEGRADED", "4,2,120,DEGRADED", "3,1,900,DEGRADED"})
    void halfAreFoundQuicklyAndFewerLater(int all, int lost, int after, Impact impact) {
        IntStream.range(0, all).forEach(i -> scene.put(i < lost ? replica(i, false, 1000) : replica(i, true, 10)));

        assertThat(scene.causesAt(999 + after)).isEmpty();
        assertThat(lostAt(1000 + after)).hasSize(lost);
        assertThat(scene.assessAt(1000 + after).incidents())
                .extracting(Incident::impact)
                .containsExactly(impact);
    }

    @Test
    void leadersThatHandOverAgainAndAgainStaySilent() {
        scene.put(replica(0, true, 10), replica(1, false, 0), replica(2, false, 0));
        turns(0, false, 1000);
        turns(1, true, 1020);
        turns(1, false, 3000);
        turns(2, true, 3040);
        turns(2, false, 3060);
        turns(0, true, 3070);

        assertThat(scene.causesAt(9000)).isEmpty();
        assertThat(scene.engine.recentlyResolved()).isEmpty();
    }

    @Test
    void aLeaderThatIsDeletedLeavesTimeForTheNext() {
        PodJson leader = replica(1, true, 1010);
        scene.put(replica(0, false, 1000), leader).advanceTo(5000);
        scene.put(leader.dueToGoAt(5030, 30).ready(false, 5000)).advanceTo(5006);

        assertThat(scene.causesAt(5100)).isEmpty();
        assertThat(lostAt(5120)).containsExactly("db-0");
    }

    @Test
    void oneThatRecoversExcusesNoneOfTheOthers() {
        scene.put(replica(0, true, 10), replica(1, true, 10));
        turns(0, false, 1000);
        turns(1, false, 1010);
        assertThat(lostAt(1130)).hasSize(2);

        turns(0, true, 1500);

        assertThat(lostAt(1600)).containsExactly("db-1");
    }

    @Test
    void aNewPodExcusesNoneWhileSeveralServe() {
        scene.put(
                replica(0, false, 1000),
                replica(1, false, 1000),
                replica(2, true, 10),
                replica(3, true, 1050).with("metadata.creationTimestamp", at(1030)));

        assertThat(lostAt(1120)).hasSize(2);
    }

    @Test
    void aStandbyThatARestartedKubeletCallsReadyForAMomentIsStillAStandby() {
        scene.put(replica(0, true, 10), replica(1, false, 0));
        turns(1, true, 1000);
        turns(1, false, 1008);

        assertThat(scene.causesAt(9000)).isEmpty();
    }

    @Test
    void oneScanLearnsOfThatRestartFromTheNodesEvent() {
        scene.put(
                replica(0, true, 10),
                replica(1, false, 1008),
                Manifest.node("node-1", "True", at(0)).event("Starting", "Starting kubelet.", 1000, 1000));

        assertThat(scene.causesAt(3000)).isEmpty();
    }

    @Test
    void aContainerThatWasRestartedGetsItsProbesAllowanceAgain() {
        scene.put(replica(0, false, 1000)
                .with("status.containerStatuses.0.state.running.startedAt", at(1005))
                .with(
                        "status.containerStatuses.0.lastState.terminated",
                        Map.of("exitCode", 1, "startedAt", at(0), "finishedAt", at(1000)))
                .with("spec.containers.0.readinessProbe", Map.of("initialDelaySeconds", 300)));

        assertThat(scene.causesAt(1364)).isEmpty();
        assertThat(lostAt(1365)).hasSize(1);
    }

    private static PodJson bornAt(long second, PodJson pod) {
        return pod.with("metadata.creationTimestamp", at(second));
    }

    @Test
    void aPodThatWasMadeMuchLaterIsNoHeir() {
        scene.put(replica(0, false, 1000), bornAt(5000, replica(1, true, 5010)));
        assertThat(lostAt(5200)).containsExactly("db-0");
    }

    @Test
    void aFormerLeaderStaysExcusedWhenItsHeirIsReplaced() {
        PodJson heir = replica(1, true, 1010);
        scene.put(replica(0, false, 1000), heir).advanceTo(5000);
        scene.remove(heir).put(bornAt(5000, replica(2, true, 5010)));
        assertThat(scene.causesAt(9000)).isEmpty();
    }

    @Test
    void aNewPodHidesNoOutage() {
        scene.advanceTo(9000)
                .put(replica(0, false, 1000), replica(1, false, 1000), bornAt(8990, replica(2, false, 8990)));
        assertThat(lostAt(9000)).hasSize(2);
    }

    @ParameterizedTest(name = "{0} Ready, {1} never")
    @CsvSource({"1,6,0", "1,7,7", "2,2,2"})
    void onlyAFewStandByAndOnlyBesideOne(int ready, int unready, int findings) {
        IntStream.range(0, ready + unready)
                .forEach(i -> scene.put(i < ready ? replica(i, true, 10) : replica(i, false, 0)));
        assertThat(scene.causesAt(5000)).hasSize(findings);
    }

    @ParameterizedTest(name = "last run from {0}, {1}")
    @CsvSource({"1100,Error", "0,Unknown"})
    void afterARebootOrTwoRestartsItGetsTheTimeOfANewPod(long lastRunBegan, String reason) {
        scene.put(replica(0, false, 1000)
                .with("status.containerStatuses.0.state.running.startedAt", at(1200))
                .with("status.containerStatuses.0.restartCount", 2)
                .with(
                        "status.containerStatuses.0.lastState.terminated",
                        Map.of(
                                "exitCode",
                                255,
                                "reason",
                                reason,
                                "startedAt",
                                at(lastRunBegan),
                                "finishedAt",
                                at(1190))));
        assertThat(scene.causesAt(2099)).isEmpty();
        assertThat(lostAt(2100)).hasSize(1);
    }
}
