package io.podstall.core.blame;

import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Impact;
import io.podstall.model.findings.Incident;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What becomes of an incident and its alerts as a fault widens, worsens, ends and comes back. */
class AlertCourseTest {
    private final Scene scene = new Scene();

    @BeforeEach
    void addNodes() {
        IntStream.range(0, 60).forEach(n -> scene.put(Fleets.node(n)));
    }

    private static PodJson crashing(int app, long second) {
        return Fleets.replica("crash-" + app, app, app, second - 100)
                .waiting("CrashLoopBackOff", "back-off 5m0s restarting failed container")
                .phase("Running")
                .with("status.containerStatuses.0.restartCount", 9)
                .with(
                        "status.containerStatuses.0.lastState.terminated",
                        Json.object(
                                "reason",
                                "Error",
                                "exitCode",
                                1,
                                "startedAt",
                                at(second - 1),
                                "finishedAt",
                                at(second)));
    }

    private static PodJson badTag(String name, long second) {
        return Fleets.replica(name, 1, 1, second).waiting("ErrImagePull", "manifest unknown");
    }

    private static PodJson serving(int app, long second) {
        return Fleets.replica("well-" + app, app, app, second).running().ready(true, second);
    }

    private static PodJson stuck(String name, long second) {
        return PodJson.pod(name).exited(0, 1).dueToGoAt(second, 30);
    }

    private void loseNetwork(int app, int node, long second) {
        scene.put(Fleets.withoutNetwork(Fleets.replica("pod-" + app + "-" + node, app, node, second), second));
    }

    private List<String> alertsAt(long second) {
        return scene.assessAt(second).alerts().stream()
                .map(alert -> (alert.isCurrent() ? "" : "held ") + alert.blame().name() + " "
                        + alert.audience().impact())
                .toList();
    }

    private Incident incidentAt(long second) {
        List<Incident> incidents = scene.assessAt(second).incidents();
        assertThat(incidents).hasSize(1);
        return incidents.get(0);
    }

    @Test
    void theAlertsThatAnOutageTookInNeverResolveAndOutlastIt() {
        scene.put(crashing(0, -3600), crashing(1, -3600));
        List<String> before = alertsAt(0);
        List<Incident> own = scene.assessAt(0).incidents();

        IntStream.range(2, 32).forEach(app -> scene.put(crashing(app, 10)));
        assertThat(alertsAt(20))
                .containsExactly("cluster widespread", "held team-0/app0 down", "held team-1/app1 down");
        assertThat(incidentAt(20).since()).isEqualTo(at(10));

        IntStream.range(2, 32).forEach(app -> scene.remove(crashing(app, 10)).put(serving(app, 100)));
        assertThat(alertsAt(100)).contains("cluster widespread");
        assertThat(alertsAt(1000)).containsAll(before).contains("held cluster widespread");
        assertThat(alertsAt(1120)).isEqualTo(before);
        assertThat(scene.assessAt(1120).incidents()).isEqualTo(own);
    }

    @Test
    void anOutageThatFewPodsStillMeetLastsUntilOneGetsPastIt() {
        IntFunction<PodJson> pull =
                app -> Fleets.replica("pull-" + app, app, app, 0).waiting("ErrImagePull", Fleets.REFUSED);
        IntStream.range(0, 10).forEach(app -> scene.put(pull.apply(app)));
        scene.assessAt(200);
        IntStream.range(1, 10).forEach(app -> scene.remove(pull.apply(app)));
        scene.assessAt(300);
        assertThat(scene.blameAt(7200)).containsExactly("Registry registry.example ×1");

        scene.put(serving(5, 7200));

        assertThat(scene.blameAt(7260)).containsExactly("Image registry.example/app0:1 ×1");
    }

    /** Thirty programs crash, and from the 100th second only two of them are left. */
    private void leaveTwoStragglers() {
        IntStream.range(0, 30).forEach(app -> scene.put(crashing(app, 0)));
        scene.assessAt(20);
        IntStream.range(2, 30).forEach(app -> scene.remove(crashing(app, 0)));
        assertThat(alertsAt(100)).containsExactly("cluster widespread");
    }

    private static PodJson runningAgain(int app, long second) {
        return crashing(app, second - 10)
                .with("status.containerStatuses.0.state", Json.object("running", Json.object("startedAt", at(second))))
                .ready(true, second);
    }

    @Test
    void aStragglerThatIsReadyBetweenTwoCrashesShowsNoRecovery() {
        leaveTwoStragglers();

        scene.put(runningAgain(0, 200)).assessAt(200);
        scene.put(crashing(0, 300)).assessAt(300);

        assertThat(scene.blameAt(2000)).containsExactly("Cluster cluster ×2");
    }

    @Test
    void aNewPodThatIsReadyUntilItsFirstCrashShowsNoRecovery() {
        leaveTwoStragglers();

        scene.put(serving(5, 200)).assessAt(200);
        scene.put(serving(5, 200).ready(false, 300)).assessAt(300);

        assertThat(alertsAt(2000)).contains("cluster widespread");
    }

    @Test
    void aStragglerThatStaysUpShowsARecovery() {
        leaveTwoStragglers();

        scene.put(runningAgain(0, 200)).assessAt(200);

        assertThat(scene.blameAt(1060)).containsExactly("Workload team-1/app1 ×1");
    }

    @Test
    void anOutageThatIsOverDoesNotWaitForItsStragglersToBeReplaced() {
        leaveTwoStragglers();
        scene.put(serving(5, 100)).assessAt(900);

        scene.remove(crashing(0, 0)).remove(crashing(1, 0));

        assertThat(alertsAt(950)).containsExactly("cluster widespread");
        assertThat(alertsAt(1010)).isEmpty();
    }

    @Test
    void anOutageWhosePodsAreAllReplacedHasShownNoRecovery() {
        IntFunction<PodJson> pull =
                app -> Fleets.replica("pull-" + app, app, app, 0).waiting("ErrImagePull", Fleets.REFUSED);
        IntStream.range(0, 10).forEach(app -> scene.put(pull.apply(app)));
        scene.assessAt(200);
        IntStream.range(0, 10).forEach(app -> scene.remove(pull.apply(app)));
        scene.assessAt(300);

        scene.put(Fleets.replica("next", 0, 0, 310).waiting("ErrImagePull", Fleets.REFUSED))
                .assessAt(500);

        assertThat(scene.blameAt(7200)).containsExactly("Registry registry.example ×1");
    }

    @Test
    void aTotalOutageThatBeginsWithOneRolloutComesToBeTheClusters() {
        IntStream.range(0, 12).forEach(node -> loseNetwork(1, node, 0));
        assertThat(alertsAt(200)).containsExactly("cluster widespread");

        IntStream.range(12, 60).forEach(node -> loseNetwork(node, node, 200));

        assertThat(alertsAt(400)).containsExactly("cluster cluster", "held cluster widespread");
    }

    @Test
    void anOutageDoesNotWorsenBecauseItsLastSuccessesHaveGrownOld() {
        IntStream.range(0, 12).forEach(node -> loseNetwork(node, node, 0));
        IntStream.range(20, 30).forEach(app -> scene.put(serving(app, 60)));

        assertThat(List.of(alertsAt(200), alertsAt(7200))).containsOnly(List.of("cluster widespread"));
    }

    @Test
    void aNodesAlertIsHeldWhileTheOutageThatTookItInFailsThere() {
        loseNetwork(1, 1, 0);
        assertThat(alertsAt(200)).containsExactly("node-1 down");
        IntStream.range(2, 30).forEach(node -> loseNetwork(node, node, 200));
        assertThat(alertsAt(400)).containsExactly("cluster cluster", "held node-1 down");

        scene.put(Fleets.replica("pod-1-1", 1, 1, 0).running());

        assertThat(alertsAt(500)).containsExactly("cluster cluster");
    }

    @Test
    void aLesserAlertIsHeldUntilTheWorseOneEnds() {
        scene.put(serving(1, -9000), badTag("surge", 0));
        assertThat(alertsAt(30)).containsExactly("registry.example/app1:1 degraded");

        scene.remove(serving(1, -9000));
        assertThat(alertsAt(9000))
                .containsExactly("registry.example/app1:1 down", "held registry.example/app1:1 degraded");

        scene.put(badTag("surge", 0).running());
        assertThat(alertsAt(9010)).isEmpty();
    }

    @Test
    void impactGoesOnWorseningAfterAClockThatWasAheadIsSetBack() {
        scene.put(serving(1, -9000), badTag("surge", 0)).assessAt(3630);

        scene.engine.clockWasSetBack(at(40));
        scene.remove(serving(1, -9000));

        assertThat(incidentAt(50).impact()).isEqualTo(Impact.DOWN);
    }

    @Test
    void anIncidentKeepsItsIdAndItsStartAndTheNextOnTheSameNodeHasOthers() {
        Incident first = scene.put(stuck("a", 0), stuck("b", 10))
                .assessAt(200)
                .incidents()
                .get(0);
        scene.remove(stuck("a", 0));
        assertThat(incidentAt(300)).extracting(Incident::id, Incident::since).containsExactly(first.id(), at(0));
        assertThat(scene.remove(stuck("b", 10)).assessAt(400).incidents()).isEmpty();

        scene.put(stuck("c", 1000));

        assertThat(incidentAt(1200).id()).isNotEqualTo(first.id());
    }

    @Test
    void aFaultThatComesBackWithItsOldDateIsAnotherIncident() {
        String first = scene.put(crashing(1, 0)).assessAt(10).incidents().get(0).id();
        assertThat(scene.put(crashing(1, 0).running()).assessAt(5000).incidents())
                .isEmpty();

        scene.put(crashing(1, 0));

        assertThat(incidentAt(9000).id()).isNotEqualTo(first);
    }

    @Test
    void aForcedPodThatGoesAtOnceGetsNoOtherCauseOnItsWay() {
        scene.put(stuck("a", 0)).assessAt(700);
        PodJson forced = stuck("a", 0).dueToGoAt(-30, 0);
        assertThat(scene.put(forced).causesAt(701)).containsExactly("VolumeTeardown");

        scene.remove(forced).assessAt(702);

        assertThat(scene.engine.recentlyResolved()).extracting(Finding::cause).containsExactly("VolumeTeardown");
    }

    @Test
    void aForcedPodWithinItsGracePeriodIsAFindingOnlyIfItStays() {
        scene.put(PodJson.pod("slow").running().dueToGoAt(3600, 3600)).advanceTo(700);

        assertThat(scene.put(PodJson.pod("slow").running().dueToGoAt(0, 0)).causesAt(701))
                .isEmpty();
        assertThat(scene.causesAt(710)).containsExactly("Unknown");
    }

    @Test
    void aPodThatStartedOnANodeBeforeTheFaultSpreadToItShowsNoRecovery() {
        IntStream.range(0, 3).forEach(node -> loseNetwork(node, node, 0));
        scene.assessAt(200);
        IntStream.range(1, 3).forEach(node -> scene.remove(Fleets.replica("pod-" + node + "-" + node, node, node, 0)));
        scene.put(serving(7, 300)).assessAt(300);

        loseNetwork(8, 7, 400);

        assertThat(scene.blameAt(2000)).containsExactly("Cluster cluster ×2");
    }
}
