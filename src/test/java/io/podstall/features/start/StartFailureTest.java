package io.podstall.features.start;

import static io.podstall.testing.PodJson.pod;
import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Signal;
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
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StartFailureTest {
    private static final String HOST_PATH =
            "MountVolume.SetUp failed for volume \"sock\" : hostPath type check failed: /run/a.sock is not a file";
    private static final String NO_SECRET = "MountVolume.SetUp failed for volume \"s\" : secret \"late\" not found";
    private static final String NO_IMAGE = "Failed to pull image \"app:1\": manifest unknown";

    private final Scene scene = new Scene().list(ResourceKind.NODE, Manifest.node("node-1", "True", T0));
    private final PodJson pod = pod("web");

    @Test
    void aPermanentFailureOpensAfterTwentySecondsWithNoFurtherUpdate() {
        scene.put(pod, pod.event("FailedMount", HOST_PATH, 5, 5));
        assertThat(scene.causesAt(24)).isEmpty();
        assertThat(scene.causesAt(25)).containsExactly("HostPathInvalid");
    }

    @Test
    void aTransientFailureGetsThreeMinutes() {
        scene.put(pod, pod.event("FailedMount", NO_SECRET, 5, 60));
        assertThat(scene.causesAt(184)).isEmpty();
        assertThat(scene.causesAt(185)).containsExactly("ConfigMissing");
    }

    @Test
    void anEventMayPrecedeItsPod() {
        assertThat(scene.put(pod.event("FailedMount", HOST_PATH, 0, 0), pod).causesAt(20))
                .containsExactly("HostPathInvalid");
    }

    @Test
    void theEventsOfANamesakeAreNotEvidence() {
        scene.put(pod.event("FailedMount", HOST_PATH, 0, 0), pod.with("metadata.uid", "another"));
        assertThat(scene.causesAt(100)).isEmpty();
    }

    @Test
    void aLateSecretDoesNotCondemnTheSlowPullAfterIt() {
        scene.put(pod, pod.event("FailedMount", NO_SECRET, 0, 30), pod.event("Pulling", "Pulling image", 40, 40));
        assertThat(scene.causesAt(7200)).isEmpty();
    }

    @Test
    void retryingAPullIsNoProgress() {
        scene.put(
                pod.waiting("ImagePullBackOff", "Back-off pulling image \"app:1\""),
                pod.event("Failed", NO_IMAGE, 2, 2),
                pod.event("Pulling", "Pulling image", 1, 15));
        assertThat(scene.causesAt(22)).containsExactly("ImageNotFound");
    }

    @Test
    void theMostSpecificEvidenceWinsOverTheNewest() {
        scene.put(
                pod,
                pod.event("FailedMount", HOST_PATH, 0, 100),
                pod.event(
                        "FailedMount",
                        "Unable to attach or mount volumes: timed out waiting for the condition",
                        120,
                        120));
        assertThat(scene.causesAt(130)).containsExactly("HostPathInvalid");
    }

    @Test
    void anUnknownFailureShowsItsMessage() {
        scene.put(pod.waiting("CreateContainerError", "the flux capacitor is cold"));
        assertThat(scene.causesAt(599)).isEmpty();
        assertThat(scene.findingsAt(600)).singleElement().satisfies(finding -> {
            assertThat(finding.cause()).isEqualTo("Unknown");
            assertThat(Evidence.lines(finding.evidence()).get(0)).contains("the flux capacitor is cold");
        });
    }

    @Test
    void aPodThatStandsStillIsUnexplained() {
        assertThat(scene.put(pod).causesAt(599)).isEmpty();
        assertThat(scene.causesAt(600)).containsExactly("Unknown");
    }

    @Test
    void aMissingCommandIsSeenThroughItsCrashLoop() {
        pod.waiting("CrashLoopBackOff", "back-off 10s")
                .phase("Running")
                .with(
                        "status.containerStatuses.0.lastState.terminated",
                        Json.object(
                                "exitCode",
                                128,
                                "reason",
                                "StartError",
                                "message",
                                "exec: \"x\": executable file not found in $PATH"));
        assertThat(scene.put(pod).causesAt(30)).containsExactly("CommandNotFound");
    }

    @Test
    void aFinishedPodsFailureResolvesAfterFifteenMinutes() {
        pod.neverRestarts()
                .phase("Failed")
                .state(
                        "terminated",
                        "exitCode",
                        128,
                        "reason",
                        "StartError",
                        "message",
                        "executable file not found",
                        "finishedAt",
                        at(10));
        assertThat(scene.put(pod).causesAt(909)).containsExactly("CommandNotFound");
        assertThat(scene.causesAt(910)).isEmpty();
    }

    @Test
    void resolvesWhenThePodStarts() {
        assertThat(scene.put(pod, pod.event("FailedMount", NO_SECRET, 0, 200)).causesAt(200))
                .hasSize(1);
        assertThat(scene.put(pod.running()).causesAt(201)).isEmpty();
    }

    static Stream<PodJson> notFindings() {
        return Stream.of(
                pod("crashing")
                        .waiting("CrashLoopBackOff", "")
                        .with(
                                "status.containerStatuses.0.lastState.terminated",
                                Json.object("exitCode", 1, "finishedAt", at(5))),
                pod("slow-init")
                        .waiting("PodInitializing", "")
                        .with("spec.initContainers", List.of(Json.object("name", "init")))
                        .with(
                                "status.initContainerStatuses",
                                List.of(Json.object("name", "init", "state", Map.of("running", Map.of())))),
                pod("in-grace").dueToGoAt(100_000, 100_000));
    }

    @ParameterizedTest
    @MethodSource("notFindings")
    void doesNotCryWolf(PodJson healthy) {
        assertThat(scene.put(Manifest.node("lost", "Unknown", T0), healthy).causesAt(7200))
                .as(healthy.name())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"rpc error: code = DeadlineExceeded desc = context deadline exceeded", "no space left on device"
            })
    void whateverADeviceDriverSaysIsItsOwnFaultAndMakesNoNodeUnfit(String words) {
        Stream.of(pod("a"), pod("b"))
                .forEach(one -> scene.put(one, one.event("FailedPrepareDynamicResources", words, 1, 190)));
        assertThat(scene.causesAt(200)).containsExactly("DevicePrepareFailed", "DevicePrepareFailed");
        assertThat(scene.engine.snapshot().signals().nodes().get("node-1").health())
                .isEqualTo(Signal.Health.DEGRADED);
    }

    private Manifest ofContainer(String reason, String message, long first, long last) {
        return pod.event(reason, message, first, last).with("involvedObject.fieldPath", "spec.containers{main}");
    }

    @Test
    void anImageVolumeThatIsPresentHidesNeitherAFailingPullNorAStall() {
        pod.image("app:1").volume("image", "reference", "model:1");
        scene.put(pod, pod.event("Pulled", "Container image \"model:1\" already present on machine", 1, 690));
        assertThat(scene.causesAt(700)).containsExactly("Unknown");
        scene.put(ofContainer("Failed", NO_IMAGE, 5, 680));
        assertThat(scene.blameAt(701)).containsExactly("Image app:1 ×1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "Back-off pulling image \"model:1\"",
                "failed to pull and unpack image \"docker.io/library/model:1\": manifest unknown"
            })
    void aVolumesImageIsBlamedForItsOwnFailureUntilItIsPulled(String status) {
        pod.volume("image", "reference", "model:1").waiting("ErrImagePull", status);
        scene.put(
                pod,
                pod.event("Failed", "Failed to pull image \"model:1\": manifest unknown", 1, 20),
                ofContainer("Failed", "Error: ErrImagePull", 1, 20));
        assertThat(scene.blameAt(30)).containsExactly("Image model:1 ×1");
        assertThat(scene.put(pod.event("Pulled", "Successfully pulled image \"model:1\"", 40, 40))
                        .causesAt(41))
                .isEmpty();
    }

    @Test
    void aSlowPullIsAtWorkWhetherOfTheVolumeOrBesideIt() {
        pod.volume("image", "reference", "model:1");
        assertThat(scene.put(pod, pod.event("Pulling", "Pulling image \"model:1\"", 1, 1))
                        .causesAt(2000))
                .isEmpty();
        scene.put(
                ofContainer("Pulling", "Pulling image", 2001, 2001),
                pod.event("Pulled", "Pulled \"model:1\"", 2000, 2100));
        assertThat(scene.causesAt(4000)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"Always,true,1", "Always,false,0", ",true,0"})
    void onlyASidecarThatHasStartedLeavesNothingAtWork(String policy, boolean started, int findings) {
        pod.waiting("PodInitializing", "")
                .with("spec.initContainers", List.of(Json.object("name", "proxy", "restartPolicy", policy)))
                .with(
                        "status.initContainerStatuses",
                        List.of(Map.of("name", "proxy", "started", started, "state", Map.of("running", Map.of()))));
        assertThat(scene.put(pod).findingsAt(600)).hasSize(findings);
    }

    @Test
    void thePodsOwnReasonAndMessageAreShown() {
        pod.with("status", Map.of("phase", "Pending", "reason", "ProviderFailed", "message", "quota exceeded"));
        assertThat(Evidence.lines(scene.put(pod).findingsAt(600).get(0).evidence()))
                .contains("Seen: its status says ProviderFailed: quota exceeded");
    }

    @ParameterizedTest
    @CsvSource({"Terminated,0", "Evicted,0", "DeadlineExceeded,1"})
    void aPodThatItsNodeEndedDidNotFailToStart(String reason, int findings) {
        scene.put(pod.phase("Failed").with("status.reason", reason), pod.event("FailedMount", HOST_PATH, 5, 50));
        assertThat(scene.findingsAt(60))
                .filteredOn(Finding::kind, StartModule.KIND)
                .hasSize(findings);
    }

    @ParameterizedTest
    @CsvSource({"1,Unknown", "8,SandboxLost"})
    void aSandboxThatIsMadeAnewIsAFaultOnlyIfThatGoesOn(int count, String cause) {
        scene.put(
                pod,
                pod.event("SandboxChanged", "Pod sandbox changed, it will be killed and re-created.", 5, 200)
                        .with("count", count));
        assertThat(scene.causesAt(900)).containsExactly(cause);
    }

    @Test
    void aSandboxThatCannotBeMadeIsNotCalledLost() {
        scene.put(
                pod,
                pod.event("FailedCreatePodSandBox", "moon phase", 5, 199),
                pod.event("SandboxChanged", "Pod sandbox changed", 5, 200).with("count", 9));
        assertThat(scene.findingsAt(900))
                .singleElement()
                .satisfies(finding ->
                        assertThat(Evidence.lines(finding.evidence()).get(0)).contains("moon phase"));
    }

    @Test
    void aPodThatALostNodeNeverTookUpIsNoFailureToStart() {
        scene.put(
                Manifest.node("lost", "Unknown", T0),
                pod("web").on("lost").with("status", Json.object("phase", "Pending")));

        assertThat(scene.causesAt(7200)).containsExactly("NodeUnreachable");
    }
}
