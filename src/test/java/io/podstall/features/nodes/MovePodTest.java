package io.podstall.features.nodes;

import static io.podstall.testing.Scene.T0;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.objects.Names;
import io.podstall.testing.PodJson;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class MovePodTest {
    private NodeScene scene = new NodeScene("taintNode", "movePod");

    static Stream<Arguments> podsThatStay() {
        Object ran = Map.of("terminated", Map.of("exitCode", 1, "reason", "Error", "startedAt", T0));
        Object required =
                Map.of("requiredDuringSchedulingIgnoredDuringExecution", List.of(Map.of("topologyKey", "zone")));
        return Stream.of(
                stays(
                        "HasRun",
                        pod -> pod.with("spec.initContainers", List.of(Map.of("name", "init")))
                                .with(
                                        "status.initContainerStatuses",
                                        List.of(Map.of(
                                                "name",
                                                "init",
                                                "state",
                                                Map.of("waiting", Map.of()),
                                                "lastState",
                                                ran)))),
                stays("LocalVolume", pod -> pod.volume("hostPath", "path", "/data")),
                stays("LocalVolume", pod -> pod.volume("persistentVolumeClaim", "claimName", "data")),
                stays("ResourceClaim", pod -> pod.with("spec.resourceClaims", List.of(Map.of("name", "gpu")))),
                stays("Pinned", pod -> pod.with("spec.nodeSelector", Map.of(Names.HOSTNAME, "node-1"))),
                stays("NoRoom", pod -> pod.with("spec.containers.0.resources.requests.cpu", "9")),
                stays("FitUnknown", pod -> pod.with("spec.affinity.podAntiAffinity", required)),
                stays("FitUnknown", pod -> pod.with("spec.containers.0.ports", List.of(Map.of("hostPort", 80)))),
                stays(
                        "FitUnknown",
                        pod -> pod.with(
                                "spec.topologySpreadConstraints",
                                List.of(Map.of("whenUnsatisfiable", "DoNotSchedule")))),
                stays("NodeStillOpen", pod -> pod.with("spec.tolerations", List.of(Map.of("operator", "Exists")))),
                stays("OptedOut", pod -> pod.annotation(Names.REMEDIATE, "false")));
    }

    private static Arguments stays(String reason, UnaryOperator<PodJson> change) {
        return Arguments.of(reason, change);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("podsThatStay")
    void somePodsStay(String reason, UnaryOperator<PodJson> change) {
        scene.fleet.breakNode("node-1");
        scene.fleet.fail(change.apply(scene.fleet.pod("mail", "node-1")), Fleet.HANG);
        assertThat(scene.run(400)).containsExactlyInAnyOrder("taint node-1", "evict web-0", "evict api-1");
        assertThat(scene.verdicts("movePod")).containsExactly(reason);
    }

    @Test
    void soDoesOneWhoseTemplateNamesTheNodeAndOneOfAJob() {
        scene.world.put(Fleet.replicaSet("web").with("spec.template.spec.nodeName", "node-1"));
        scene.fleet.breakNode("node-1");
        scene.fleet.fail(scene.fleet.pod("batch", "node-1").ownedBy("Job", "batch"), Fleet.HANG);
        assertThat(scene.run(400)).containsExactly("taint node-1", "evict api-1");
        assertThat(scene.verdicts("movePod")).containsExactly("Pinned");
    }

    @Test
    void anEmptyDirOfAPodThatNeverRanHoldsNothing() {
        scene.fleet.breakNode("node-1");
        scene.fleet.fail(scene.fleet.pod("mail", "node-1").volume("emptyDir"), Fleet.HANG);
        assertThat(scene.run(400)).contains("evict mail-4");
    }

    @Test
    void twoPodsAreNotPromisedTheSameRoom() {
        scene.fleet.edit("node-2", node -> node.with("status.allocatable.cpu", "20"));
        Stream.of("web", "api")
                .forEach(workload -> scene.fleet.fail(
                        scene.fleet.pod(workload, "node-1").with("spec.containers.0.resources.requests.cpu", "12"),
                        Fleet.HANG));
        scene.fleet.start(scene.fleet.pod("other", "node-3"));
        assertThat(scene.run(301)).containsExactly("taint node-1", "evict api-1");
    }

    @Test
    void itWaitsUntilTheNodeTakesNoPodsAndACordonWillDo() {
        scene = new NodeScene("movePod");
        scene.fleet.breakNode("node-1");
        assertThat(scene.run(400)).isEmpty();
        assertThat(scene.verdicts("movePod")).containsOnly("NodeStillOpen");

        scene.fleet.edit("node-1", node -> node.with("spec.unschedulable", true));
        assertThat(scene.run(5)).containsExactlyInAnyOrder("evict web-0", "evict api-1");
    }

    @Test
    void theLastPodIsMovedThoughItAloneWouldProveNothing() {
        scene.fleet.breakNode("node-1");
        scene.run(290);
        scene.fleet.fail(scene.fleet.pod("mail", "node-1"), Fleet.HANG);
        scene.run(30);
        scene.restart();
        assertThat(scene.run(300)).containsExactly("evict mail-4");
    }

    @Test
    void aBudgetsRefusalIsAVerdictAndCostsNothing() {
        scene.world.budgetRefuses = pod -> true;
        scene.fleet.breakNode("node-1");
        assertThat(scene.run(400)).containsExactly("taint node-1");
        assertThat(scene.verdicts("movePod")).containsOnly("DisruptionBudget");
        assertThat(scene.world.ledger).doesNotContain("movePod");
    }
}
