package io.podstall.features.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Signal;
import io.podstall.model.objects.Names;
import io.podstall.testing.PodJson;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TaintNodeTest {
    private NodeScene scene = new NodeScene("taintNode");

    private Fleet fleet() {
        return scene.fleet;
    }

    @Test
    void aNodeThatStartsNothingIsTaintedAfterItsWaitAndStaysSoWhileItsPodsFail() {
        fleet().breakNode("node-1");
        assertThat(scene.run(299)).isEmpty();
        assertThat(scene.run(2)).containsExactly("taint node-1");
        assertThat(scene.run(3600)).isEmpty();
        assertThat(scene.verdicts("taintNode")).containsExactly("InPlace");
    }

    @Test
    void byDefaultAllThreeRepairsOfANodeAreShownAndNothingIsWritten() {
        scene = new NodeScene();
        fleet().breakNode("node-1");
        assertThat(scene.run(1000)).isEmpty();
        assertThat(scene.replica.told)
                .containsOnlyOnce("taintNode DryRun", "markNode DryRun")
                .contains("movePod DryRun");
        assertThat(scene.world.ledger).isEmpty();
    }

    @Test
    void oneWorkloadProvesNothing() {
        fleet().breakNode("node-1").stream().limit(1).forEach(pod -> scene.world.remove(pod.decoded()));
        fleet().fail(fleet().pod("api", "node-1"), Fleet.HANG);
        assertThat(scene.run(600)).isEmpty();
    }

    @Test
    void aPodThatCameLaterAndStartedClearsTheNode() {
        fleet().breakNode("node-1");
        scene.run(60);
        PodJson job = fleet().start(fleet().pod("batch", "node-1"));
        scene.run(1);
        scene.delete(List.of(job));
        assertThat(scene.run(600)).isEmpty();
    }

    @Test
    void aPodThatWasAlreadyUnderWayOnlyRestartsTheWait() {
        PodJson slow = fleet().pod("batch", "node-1");
        scene.world.put(slow);
        scene.run(10);
        fleet().breakNode("node-1");
        scene.run(100);
        fleet().start(slow);
        assertThat(scene.run(299)).isEmpty();
        assertThat(scene.run(5)).containsExactly("taint node-1");
    }

    @Test
    void untilAPodStartsElsewhereTheFaultMayBeTheClusters() {
        fleet().start(fleet().pod("web", "node-2"));
        scene.run(1);
        Stream.of("web", "api").forEach(workload -> fleet().fail(fleet().pod(workload, "node-1"), Fleet.HANG));
        assertThat(scene.run(600)).isEmpty();
        assertThat(scene.verdicts("taintNode")).containsExactly("NoContrast");

        fleet().start(fleet().pod("other", "node-2"));
        assertThat(scene.run(5)).containsExactly("taint node-1");
    }

    @Test
    void aCauseThatThePodsCanBringAlongCountsOnlyOnceOneOfThemStartsElsewhere() {
        Stream.of("web", "api").forEach(workload -> fleet().fail(fleet().pod(workload, "node-1"), Fleet.NO_NETWORK));
        fleet().start(fleet().pod("other", "node-2"));
        assertThat(scene.run(600)).isEmpty();

        fleet().start(fleet().pod("web", "node-2"));
        assertThat(scene.run(5)).containsExactly("taint node-1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FailedMount | MountVolume.SetUp failed for volume "data" : driver name disk.example.com not found in the list of registered CSI drivers
            Failed      | Failed to pull image "localhost/busybox:1": dial tcp 10.0.0.1:443: i/o timeout
            Failed      | Failed to pull image "localhost/busybox:1": manifest unknown
            """)
    void noFaultOfADriverARegistryOrAnImageCounts(String reason, String message) {
        for (String workload : List.of("web", "api", "mail")) {
            PodJson pod = fleet().pod(workload, "node-1");
            scene.world.put(reason.equals("Failed") ? pod.waiting("ErrImagePull", message) : pod);
            scene.world.put(pod.event(reason, message, 1, 1));
            fleet().start(fleet().pod(workload, "node-2"));
        }
        assertThat(scene.run(600)).isEmpty();
        assertThat(scene.replica.opened).hasSize(3);
    }

    @Test
    void noNodeOfAFailingGroupIsTainted() {
        for (String node : List.of("node-1", "node-2", "node-3", "node-4")) {
            fleet().edit(node, one -> one.label("topology.kubernetes.io/zone", "b"));
            fleet().breakNode(node);
        }
        IntStream.range(10, 20).forEach(i -> fleet().start(fleet().pod("web", "node-" + i)));
        assertThat(scene.run(600)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"9,0", "10,1", "19,1", "20,2"})
    void atMostATenthOfTheNodesAreTainted(int nodes, int tainted) {
        scene = new NodeScene(nodes, NodeScene.enforcing("taintNode"));
        fleet().breakNode("node-1");
        fleet().breakNode("node-2");
        fleet().start(fleet().pod("web", "node-3"));
        assertThat(scene.run(600)).hasSize(tainted);
    }

    @Test
    void theLastReadyNodeOfAPoolIsLeftAlone() {
        Stream.of("node-1", "node-2")
                .forEach(node -> fleet().edit(node, one -> one.label("karpenter.sh/nodepool", "gpu")));
        fleet().edit("node-2", one -> one.with("spec.unschedulable", true));
        fleet().breakNode("node-1");
        assertThat(scene.run(600)).isEmpty();
        assertThat(scene.verdicts("taintNode")).containsExactly("LastOfPool");

        fleet().edit("node-2", one -> one.with("spec.unschedulable", false));
        assertThat(scene.run(5)).containsExactly("taint node-1");
    }

    @ParameterizedTest
    @CsvSource({"dedicated,LastOfPool", "node.kubernetes.io/disk-pressure,InPlace"})
    void aTaintThatReservesANodeMakesItAPoolOfItsOwn(String key, String verdict) {
        fleet().edit("node-1", one -> one.with("spec.taints", List.of(Map.of("key", key, "effect", "NoSchedule"))));
        fleet().breakNode("node-1");
        scene.run(600);
        assertThat(scene.verdicts("taintNode")).containsExactly(verdict);
    }

    @Test
    void theTimeUntilProbationDoublesWithEachRelapseAndOutlastsARestart() {
        for (int minutes : List.of(10, 20, 40)) {
            List<PodJson> pods = fleet().breakNode("node-1");
            assertThat(scene.run(300)).containsExactly("taint node-1");
            scene.delete(pods);
            scene.restart();
            assertThat(scene.run(60 * minutes - 5)).isEmpty();
            assertThat(scene.replica
                            .engine
                            .snapshot()
                            .signals()
                            .nodes()
                            .get("node-1")
                            .health())
                    .isEqualTo(Signal.Health.UNFIT);
            assertThat(scene.run(10)).containsExactly("lift node-1");
        }
    }

    @Test
    void aNodeWhosePodsStartAfterAllIsLetBackSooner() {
        List<PodJson> pods = fleet().breakNode("node-1");
        scene.run(310);
        pods.forEach(fleet()::start);
        assertThat(scene.run(100)).isEmpty();
        assertThat(scene.run(20)).containsExactly("lift node-1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pause", "dry-run", "disabled", "opt out", "damage"})
    void itIsTakenBackWhenNoLongerWanted(String how) {
        fleet().breakNode("node-1");
        scene.run(310);
        switch (how) {
            case "pause" -> scene.world.paused = true;
            case "damage" -> scene.world.ledger = "{";
            case "opt out" -> fleet().edit("node-1", one -> one.annotation(Names.REMEDIATE, "false"));
            default -> {
                scene.world.configure("remediate: {taintNode: {mode: " + how + "}}");
                scene.restart();
            }
        }
        scene.run(600);
        assertThat(fleet().writes()).containsExactly("taint node-1", "lift node-1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{\"version\":1,\"spends\":[],\"claims\":[],\"marks\":[],\"onlyByHand\":true}"})
    void aPodstallThatNeverEnforcedLeavesAnothersTaintAlone(String ledger) {
        scene = new NodeScene();
        scene.world.ledger = ledger;
        fleet().edit(
                        "node-1",
                        one -> one.with(
                                "spec.taints", List.of(Map.of("key", Names.UNFIT_TAINT, "effect", "NoSchedule"))));
        assertThat(scene.run(1000)).isEmpty();
        assertThat(scene.verdicts("taintNode")).containsExactly("NotOurs");
    }

    @Test
    void aTaintThatWasAskedForByHandOutlastsADryRun() {
        scene = new NodeScene();
        scene.world.ledger = "{\"version\":1,\"spends\":[],\"claims\":[],\"marks\":[]}";
        fleet().edit(
                        "node-1",
                        one -> one.with(
                                "spec.taints",
                                List.of(Map.of("key", Names.UNFIT_TAINT, "value", "manual", "effect", "NoSchedule"))));
        assertThat(scene.run(1000)).isEmpty();
    }

    @Test
    void aPodThatStartsBetweenTheSnapshotAndTheFreshReadStopsIt() {
        PodJson web = fleet().breakNode("node-1").get(0);
        scene.run(299);
        scene.world.interference = step -> {
            if (step.equals("read")) {
                fleet().start(web);
            }
        };
        assertThat(scene.run(10)).isEmpty();
    }

    @Test
    void aLeaderThatStallsAfterItsFreshReadDoesNotWrite() {
        fleet().breakNode("node-1");
        scene.run(299);
        scene.world.interference = step -> {
            if (step.equals("swapLedger")) {
                scene.world.now = scene.world.now.plusSeconds(30);
            }
        };
        assertThat(scene.run(2)).isEmpty();
        assertThat(scene.replica.told).contains("taintNode Changed");
    }
}
