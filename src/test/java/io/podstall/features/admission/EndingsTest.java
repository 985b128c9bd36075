package io.podstall.features.admission;

import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.model.findings.Signal;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndingsTest {
    private static final String MEMORY =
            "The node was low on resource: memory. Container main was using 9Gi, request is 1Gi.";

    private final Scene scene = new Scene();

    private static PodJson ended(String name, String reason, String message, long second) {
        return PodJson.pod(name)
                .with(
                        "status",
                        Json.object("phase", "Failed", "reason", reason, "message", message, "startTime", at(second)));
    }

    private static PodJson evicted(String name, String owner, long second) {
        return ended(name, "Evicted", MEMORY, second).ownedBy("ReplicaSet", owner);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    Rejected/OutOfResource       | OutOfpods                | Pod was rejected: Node didn't have enough resource: pods
    Rejected/DeviceUnavailable   | UnexpectedAdmissionError | Pod was rejected: Allocate failed due to no healthy devices present
    Rejected/DeviceUnavailable   | TopologyAffinityError    | Pod Resources cannot be allocated with Topology locality
    Rejected/NodeMismatch        | NodeAffinity             | Pod Predicate NodeAffinity failed
    Rejected/NodePressure        | Evicted                  | Pod The node had condition: [DiskPressure].
    Rejected/Unsupported         | SysctlForbidden          | Pod was rejected: forbidden sysctl
    Rejected/Unknown             | Later                    | Pod was rejected: for a reason of a later release
    Evicted/NodeDiskPressure     | Evicted                  | The node was low on resource: ephemeral-storage.
    Evicted/NodePidPressure      | Evicted                  | The node was low on resource: pids.
    Evicted/StorageLimitExceeded | Evicted                  | Container main exceeded its local ephemeral storage limit "1Gi".
                                 | NodeShutdown             | Pod was rejected: Pod was rejected as the node is shutting down.
                                 | Terminated               | Pod was terminated in response to imminent node shutdown.
    """)
    void aPodThatNothingReplacesIsReportedAtOnceAndForAWhile(String finding, String reason, String message) {
        assertThat(scene.put(ended("once", reason, message, 0)).findingsAt(1))
                .extracting(found -> found.kind() + "/" + found.cause())
                .isEqualTo(Stream.ofNullable(finding).toList());
        assertThat(scene.findingsAt(900)).isEmpty();
    }

    @Test
    void aWorkloadIsReportedAtTheThirdTimeOnceAndThoughItsPodsAreDeleted() {
        for (int i = 0; i < 3; i++) {
            assertThat(scene.findingsAt(400L * i)).isEmpty();
            scene.put(evicted("web-" + i, "web", 400L * i).on("node-" + i))
                    .remove(evicted("web-" + i, "web", 400L * i).on("node-" + i));
        }
        assertThat(scene.blameAt(800)).containsExactly("Workload shop/web ×1");
        assertThat(scene.advanceTo(1900).put(evicted("web-3", "web", 1900)).causesAt(3099))
                .containsExactly("NodeMemoryPressure");
        assertThat(scene.causesAt(3100)).isEmpty();
        assertThat(scene.engine.recentlyResolved()).hasSize(1);
    }

    @Test
    void timesThatAreFurtherApartAreNoSeries() {
        assertThat(scene.put(evicted("a", "web", 0), evicted("b", "web", 500), evicted("c", "web", 1000))
                        .causesAt(1000))
                .isEmpty();
    }

    @Test
    void severalWorkloadsPointToTheNodeWhichStaysFit() {
        scene.list(ResourceKind.NODE, Manifest.node("node-1", "True", at(-900)))
                .put(evicted("a", "a", 0), evicted("b", "b", 10), evicted("c", "c", 20));

        assertThat(scene.blameAt(30)).containsExactly("Node node-1 ×1");
        assertThat(scene.engine.snapshot().signals().nodes().get("node-1").health())
                .isEqualTo(Signal.Health.DEGRADED);
        assertThat(scene.repairsAt(30)).isEmpty();
    }

    @Test
    void podsThatARestartedKubeletRefusesAreNoSeries() {
        for (String name : List.of("a", "b", "c")) {
            scene.put(PodJson.pod(name)
                    .ownedBy("ReplicaSet", "web")
                    .exited(137, 10)
                    .with("status.reason", "NodeAffinity")
                    .with("status.message", "Pod was rejected: Predicate NodeAffinity failed"));
        }
        assertThat(scene.causesAt(20)).isEmpty();
    }

    @Test
    void aDrainIsNoEviction() {
        PodJson pod = PodJson.pod("web").running();
        assertThat(scene.put(pod, pod.event("Evicted", "Evicted pod: Underutilized", 5, 5))
                        .causesAt(10))
                .isEmpty();
    }

    @Test
    void aDaemonSetThatLeavesARejectedPodInPlaceHasTriedOften() {
        scene.put(ended("agent-x", "NodePorts", "Pod was rejected: no free ports", 0)
                .ownedBy("DaemonSet", "agent"));

        assertThat(scene.causesAt(119)).isEmpty();
        assertThat(scene.causesAt(120)).containsExactly("HostPortInUse");
    }

    @Test
    void onceIsEnoughForAJobThatGivesUp() {
        assertThat(scene.put(ended("load-x", "Evicted", MEMORY, 0).ownedBy("Job", "load"))
                        .causesAt(1))
                .isEmpty();
        assertThat(scene.put(new Manifest("batch/v1", "Job", "load").in("shop").event("BackoffLimitExceeded", "", 2, 2))
                        .causesAt(3))
                .containsExactly("NodeMemoryPressure");
    }
}
