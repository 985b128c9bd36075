package io.podstall.features.termination;

import static io.podstall.testing.PodJson.pod;
import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StuckTerminatingTest {
    private static final String KILL =
            "error killing pod: failed to \"KillContainer\" for \"main\" with KillContainerError: \"context deadline exceeded\"";
    private static final String CNI =
            "error killing pod: KillPodSandboxError: \"failed to destroy network for sandbox\"";

    private final Scene scene = new Scene().list(ResourceKind.NODE, Manifest.node("node-1", "True", T0));
    private final PodJson pod = pod("web").running().dueToGoAt(100, 30);

    @ParameterizedTest
    @CsvSource({"99,0", "219,0", "220,1"})
    void opensOnlyOnceTheToleranceHasPassed(int second, int findings) {
        assertThat(scene.put(pod).findingsAt(second)).hasSize(findings);
    }

    @Test
    void aFinalizerIsTheCauseOnlyOnceTheKubeletIsDone() {
        pod.with("metadata.finalizers", List.of("example.com/hold")).exited(0, 90);
        assertThat(scene.put(pod).causesAt(300)).containsExactly("VolumeTeardown");

        assertThat(scene.put(pod.dueToGoAt(70, 0)).findingsAt(301))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.cause()).isEqualTo("Finalizer");
                    assertThat(Evidence.lines(finding.evidence()).get(0)).contains("example.com/hold");
                });
    }

    @Test
    void aLostNodeOutranksWhatItsKubeletLastSaid() {
        scene.put(pod, pod.event("FailedKillPod", KILL, 100, 110));
        assertThat(scene.causesAt(300)).containsExactly("ContainerKillFailed");
        assertThat(scene.put(Manifest.node("node-1", "Unknown", at(300))).causesAt(301))
                .containsExactly("NodeUnreachable");
        assertThat(scene.list(ResourceKind.NODE).causesAt(302)).containsExactly("NodeGone");
    }

    @Test
    void aNodeIsGoneOnlyIfNodesWereListed() {
        assertThat(new Scene().put(pod).causesAt(300)).containsExactly("Unknown");
    }

    @Test
    void networkTeardownOutranksAFailedKill() {
        scene.put(pod, pod.event("FailedKillPod", CNI, 100, 110), pod.event("FailedKillPod", KILL, 120, 130));
        assertThat(scene.causesAt(300)).containsExactly("NetworkTeardownFailed");
    }

    @Test
    void aKillThatSucceededInTheEndIsNotTheCause() {
        scene.put(pod.exited(137, 150), pod.event("FailedKillPod", KILL, 100, 140));
        assertThat(scene.causesAt(300)).containsExactly("VolumeTeardown");
    }

    @Test
    void aSecondDeleteDoesNotRestartTheClock() {
        scene.put(pod).findingsAt(200);
        assertThat(scene.put(pod.dueToGoAt(210, 1)).findingsAt(220))
                .extracting(Finding::since)
                .containsExactly(at(100));
    }

    @Test
    void aNodeThatCameBackGetsAMinute() {
        scene.put(pod, Manifest.node("node-1", "True", at(1000)));
        assertThat(scene.causesAt(1059)).isEmpty();
        assertThat(scene.causesAt(1060)).containsExactly("Unknown");
    }

    @Test
    void resolvesWhenThePodGoes() {
        assertThat(scene.put(pod).findingsAt(300)).hasSize(1);
        assertThat(scene.remove(pod).findingsAt(301)).isEmpty();
        assertThat(scene.engine.recentlyResolved())
                .extracting(Finding::resolvedAt)
                .containsExactly(at(300));
    }

    @ParameterizedTest
    @CsvSource({
        "Running,true,DeviceTeardown",
        "Failed,true,VolumeTeardown",
        "Running,false,Unknown",
        "Failed,false,VolumeTeardown"
    })
    void volumesComeOnlyAfterTheSandboxAndTheDevices(String phase, boolean claimsDevices, String cause) {
        pod.exited(0, 90)
                .phase(phase)
                .with("status.conditions", List.of(Map.of("type", "PodReadyToStartContainers", "status", "False")))
                .with("spec.resourceClaims", claimsDevices ? List.of(Map.of("name", "gpu")) : null);
        assertThat(scene.put(pod).causesAt(300)).containsExactly(cause);
        assertThat(scene.blameAt(300)).containsExactly("Node node-1 ×1");
    }

    @Test
    void itSaysWhatThePodHoldsUp() {
        PodJson held = PodJson.pod("db")
                .volume("persistentVolumeClaim", "claimName", "data")
                .exited(0, 1)
                .dueToGoAt(0, 30);
        Scene cluster = new Scene().put(held, Manifest.claim("shop", "data", "pv"));
        assertThat(cluster.findingsAt(200).get(0).details()).isEmpty();

        cluster.put(
                new Manifest("v1", "Namespace", "shop").with("metadata.deletionTimestamp", at(200)),
                Manifest.claim("shop", "data", "pv").with("metadata.deletionTimestamp", at(200)));
        assertThat(Evidence.lines(cluster.findingsAt(201).get(0).evidence()))
                .contains("Inferred: it holds up the deletion of namespace shop and the deletion of claim data");
    }

    @ParameterizedTest
    @CsvSource({"Pulling,PullInProgress", "Pulled,Unknown"})
    void aPullThatHasNotEndedHoldsThePod(String last, String cause) {
        PodJson pulling = PodJson.pod("web").dueToGoAt(60, 30);
        assertThat(new Scene()
                        .put(pulling, pulling.event("Pulling", "image", 5, 5), pulling.event(last, "image", 6, 6))
                        .causesAt(200))
                .containsExactly(cause);
    }

    @ParameterizedTest
    @CsvSource({"150,ContainerKillFailed", "30,Unknown"})
    void aStopThatIsRepeatedPastTheDeadlineHasFailed(long last, String cause) {
        PodJson running = PodJson.pod("web").running().dueToGoAt(60, 30);
        assertThat(new Scene()
                        .put(
                                running,
                                running.event("Killing", "Stopping container main", 0, last)
                                        .with("count", 9))
                        .causesAt(200))
                .containsExactly(cause);
    }

    @Test
    void aFindingThatIsDisabledCallsForNoRepair() {
        PodJson done =
                PodJson.pod("web").ownedBy("ReplicaSet", "web").exited(0, 1).dueToGoAt(0, 30);
        assertThat(new Scene().put(done).repairsAt(900)).hasSize(1);
        assertThat(new Scene("detect: {disabled: [StuckTerminating]}").put(done).repairsAt(900))
                .isEmpty();
    }
}
