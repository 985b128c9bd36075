package io.podstall.features.termination;

import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForceDeleteTest {
    private final Scene scene = new Scene().list(ResourceKind.NODE, Manifest.node("node-1", "True", at(-900)));
    private final PodJson pod =
            PodJson.pod("web").ownedBy("ReplicaSet", "web").exited(0, 0).dueToGoAt(0, 30);

    @ParameterizedTest
    @CsvSource({
        "emptyDir,Eligible",
        "configMap,Eligible",
        "secret,Eligible",
        "projected,Eligible",
        "downwardAPI,Eligible",
        "hostPath,Eligible",
        "persistentVolumeClaim,RemoteVolume",
        "ephemeral,RemoteVolume",
        "csi,RemoteVolume",
        "nfs,RemoteVolume",
        "notYetInvented,RemoteVolume"
    })
    void onlyVolumesKnownToBeLocalAllowIt(String type, String verdict) {
        assertThat(scene.put(pod.volume(type)).repairsAt(600)).containsExactly("forceDeletePod " + verdict);
    }

    @ParameterizedTest
    @CsvSource({
        "apps/v1,DaemonSet,Eligible",
        "batch/v1,Job,Eligible",
        "apps.kruise.io/v1beta1,StatefulSet,StatefulSetPod",
        "batch.volcano.sh/v1alpha1,Job,UnknownOwner",
        "v1,ReplicationController,UnknownOwner"
    })
    void onlyOwnersThatReplaceTheirPodsAllowIt(String apiVersion, String kind, String verdict) {
        pod.ownedBy(kind, "web").with("metadata.ownerReferences.0.apiVersion", apiVersion);

        assertThat(scene.put(pod).repairsAt(600)).containsExactly("forceDeletePod " + verdict);
    }

    @Test
    void itWaitsItsTimeAndTheFindingShowsThat() {
        assertThat(scene.put(pod).findingsAt(599).get(0).verdict().summary())
                .startsWith("forceDeletePod Waiting (TooEarly): not before 2026-01-05T10:10:00Z");
    }

    @Test
    void aKillThatStillFailsOrANodeThatIsNotKnownForbidsIt() {
        assertThat(new Scene().put(pod).repairsAt(600)).containsExactly("forceDeletePod NodesUnknown");
        scene.put(pod, pod.event("FailedKillPod", "error killing pod: KillContainerError", 500, 590));
        assertThat(scene.repairsAt(600)).containsExactly("forceDeletePod MayStillRun");
    }

    @Test
    void aDebugContainerThatStillRunsForbidsIt() {
        pod.with(
                "status.ephemeralContainerStatuses",
                List.of(Json.object("name", "debug", "state", Map.of("running", Map.of()))));

        assertThat(scene.put(pod).repairsAt(600)).containsExactly("forceDeletePod MayStillRun");
    }

    @ParameterizedTest
    @ValueSource(strings = {"spec.resourceClaims", "status.extendedResourceClaimStatus"})
    void aResourceClaimForbidsIt(String field) {
        Object claim = Map.of("name", "gpu");
        assertThat(scene.put(pod.with(field, field.startsWith("spec") ? List.of(claim) : claim))
                        .repairsAt(600))
                .containsExactly("forceDeletePod ResourceClaim");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "failed to destroy network for sandbox",
                "KillContainerError|failed to destroy network",
                "words that nobody has seen"
            })
    void anyKillThatStillFailsForbidsItWhicheverCauseIsNamed(String messages) {
        scene.put(pod);
        Stream.of(messages.split("\\|")).forEach(message -> scene.put(pod.event("FailedKillPod", message, 500, 590)));
        assertThat(scene.repairsAt(600)).containsExactly("forceDeletePod MayStillRun");
    }

    @Test
    void withItsEventsExpiredOnlyATerminalPhaseShowsThatThePodWasTornDown() {
        assertThat(scene.put(pod.phase("Running")).repairsAt(600)).containsExactly("forceDeletePod TeardownIncomplete");
        assertThat(scene.put(pod.phase("Failed")).repairsAt(601)).containsExactly("forceDeletePod Eligible");
    }

    @Test
    void aNodeThatCannotBeDecodedHoldsUpOnlyItsOwnPods() {
        scene.put(Manifest.node("node-2", "True", at(-900)), pod)
                .engine
                .apply(new Change.Unreadable(ResourceKind.NODE, "u", "bad", "node-2", false));
        assertThat(scene.repairsAt(600)).containsExactly("forceDeletePod Eligible");
        assertThat(scene.put(pod.on("node-2")).repairsAt(601)).containsExactly("forceDeletePod NodesUnknown");
        assertThat(scene.put(Manifest.node("node-2", "True", at(-900))).repairsAt(602))
                .containsExactly("forceDeletePod Eligible");
    }
}
