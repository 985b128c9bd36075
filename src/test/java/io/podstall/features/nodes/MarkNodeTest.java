package io.podstall.features.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.JsonMap;
import io.podstall.core.repair.Write;
import io.podstall.model.objects.NodeMarks;
import io.podstall.testing.PodJson;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MarkNodeTest {
    private NodeScene scene = new NodeScene("markNode");

    private List<PodJson> marked() {
        List<PodJson> pods = scene.fleet.breakNode("node-1");
        assertThat(scene.run(899)).isEmpty();
        assertThat(scene.run(2)).containsExactly("mark node-1");
        return pods;
    }

    private NodeMarks.UnfitCondition condition() {
        return scene.fleet.node("node-1").marks().condition();
    }

    @Test
    void theConditionIsDatedWhenItIsWrittenAndNamesNoTenant() {
        marked();
        assertThat(condition().changedAt()).isEqualTo(scene.world.writes.get(0).at());
        Write.SetCondition write =
                (Write.SetCondition) scene.world.writes.get(0).write();
        assertThat(write.reason()).isEqualTo("RuntimeUnresponsive");
        assertThat(write.message())
                .matches(
                        "2 pods of 2 workloads cannot start on it \\(RuntimeUnresponsive\\), while pods start on 2 other nodes; incident \\w{12}");
    }

    @Test
    void itStaysAndIsRenewedThoughItsPodsLeaveAndPodstallRestarts() {
        scene.delete(marked());
        Instant changedAt = condition().changedAt();
        scene.restart();
        assertThat(scene.run(650)).containsExactly("renew node-1", "renew node-1");
        assertThat(condition()).isEqualTo(new NodeMarks.UnfitCondition(true, changedAt, changedAt.plusSeconds(600)));
        assertThat(scene.replica.told)
                .filteredOn(told -> told.startsWith("markNode"))
                .containsExactly("markNode InPlace");
    }

    @Test
    void aPodThatStartsTurnsItFalseAndLaterNothingIsLeft() {
        marked().forEach(scene.fleet::start);
        assertThat(scene.run(5)).containsExactly("clear node-1");
        assertThat(scene.run(920)).containsExactly("remove node-1");
    }

    @Test
    void aRebootClearsIt() {
        scene.delete(marked());
        scene.run(60);
        scene.fleet.edit(
                "node-1",
                node -> node.with(
                        "status.conditions",
                        node.tree().list("status", "conditions").stream()
                                .map(one -> one.text("type").equals("Ready")
                                        ? JsonMap.of(one.value()).with("lastTransitionTime", scene.world.now)
                                        : one.value())
                                .toList()));
        assertThat(scene.run(5)).containsExactly("clear node-1");
    }

    @Test
    void itIsClearedOnceTheFaultTurnsOutToBeTheClusters() {
        marked();
        IntStream.range(2, 8).forEach(i -> scene.fleet.fail(scene.fleet.pod("web", "node-" + i), Fleet.HANG));
        assertThat(scene.run(200)).containsExactly("clear node-1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void itGoesOnPauseAndWhenNoLongerEnforced(boolean pause) {
        marked();
        scene.world.paused = pause;
        scene.world.configure(pause ? NodeScene.enforcing("markNode") : "");
        scene.restart();
        scene.run(1000);
        assertThat(scene.fleet.writes()).containsExactly("mark node-1", "remove node-1");
    }

    @Test
    void twoWorkloadsThatStartNowhereCostNoMachine() {
        Stream.of("web", "api").forEach(workload -> scene.fleet.fail(scene.fleet.pod(workload, "node-1"), Fleet.HANG));
        scene.fleet.start(scene.fleet.pod("other", "node-2"));
        assertThat(scene.run(2000)).isEmpty();
        assertThat(scene.verdicts("markNode")).containsExactly("NoContrast");
    }

    @Test
    void aNodeThatIsOnlyFullIsTaintedAndNotReplaced() {
        scene = new NodeScene("taintNode", "markNode");
        String full = "Failed to create pod sandbox: add cmd: failed to assign an IP address to container";
        Stream.of("web", "api").forEach(workload -> scene.fleet.fail(scene.fleet.pod(workload, "node-1"), full));
        scene.fleet.start(scene.fleet.pod("web", "node-2"));
        assertThat(scene.run(2000)).containsExactly("taint node-1");
        assertThat(scene.verdicts("markNode")).containsExactly("NodeFull");
    }

    @Test
    void whereItsPodsAreMovedANodeIsMarkedWhenItFailsItsProbation() {
        scene = new NodeScene("taintNode", "markNode", "movePod");
        List<PodJson> pods = scene.fleet.breakNode("node-1");
        assertThat(scene.run(310)).containsExactlyInAnyOrder("taint node-1", "evict web-0", "evict api-1");
        scene.delete(pods);
        assertThat(scene.run(700)).containsExactly("lift node-1");
        scene.fleet.breakNode("node-1");
        assertThat(scene.run(310)).startsWith("mark node-1", "taint node-1");
    }
}
