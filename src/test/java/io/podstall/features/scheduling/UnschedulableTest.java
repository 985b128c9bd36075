package io.podstall.features.scheduling;

import static io.podstall.testing.Scene.T0;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Evidence;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnschedulableTest {
    private static final String FULL =
            "0/3 nodes are available: 3 Insufficient cpu. preemption: 0/3 nodes are available: 3 No preemption victims found for incoming pod.";
    private static final String TAINTED_OR_OTHER =
            "0/3 nodes are available: 1 node(s) had untolerated taint(s), 2 node(s) didn't match Pod's node affinity/selector.";

    private final Scene scene = new Scene();
    private final PodJson pod = PodJson.pod("web").unscheduled(FULL);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    InsufficientResource   | 1 Too many pods, 5 node(s) didn't match Pod's node affinity/selector, 3 node(s) had untolerated taint {gpu: true}
    InsufficientResource   | 1 Insufficient memory, 2 node(s) had volume node affinity conflict
    NodeSelectorMismatch   | 1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane: }, 8 node(s) didn't match Pod's node affinity/selector
    TaintNotTolerated      | 1 node(s) had untolerated taint {node.kubernetes.io/unreachable: }, 8 node(s) didn't match Pod's node affinity/selector
    TaintNotTolerated      | 9 node(s) were unschedulable
    PodAffinityUnsatisfied | 3 node(s) had untolerated taint(s), 6 node(s) didn't satisfy existing pods anti-affinity rules
    HostPortInUse          | 1 node(s) didn't have free ports for the requested pod ports, 8 node(s) didn't satisfy plugin(s) [NodeAffinity]
    VolumeLimitReached     | 9 node(s) exceed max volume count
    VolumeNodeConflict     | 9 node(s) didn't match PersistentVolume's node affinity
    ClaimUnbound           | persistentvolumeclaim "data" is being deleted
    ClaimUnbound           | persistentvolumeclaim "data" bound to non-existent persistentvolume "pv-1"
    ClaimInUse             | 9 node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod
    DeviceUnavailable      | request gpu: device class gpu.example.com does not exist
    DeviceUnavailable      | 1 node(s) had untolerated taint(s), 8 resourceclaim not available on the node
    FeatureMissing         | 9 node(s) didn't match Pod's required features
    Unknown                | 1 node(s) had untolerated taint(s), 8 quantum link is down
    Unknown                | 1 node(s) had untolerated taint(s), 8 node(s) had no available disk
    NodeSelectorMismatch   | pod group is not ready, 9 node(s) didn't match Pod's node affinity/selector
    """)
    void theCauseIsWhatStopsItOnTheNodesThatItWasMeantFor(String cause, String reasons) {
        scene.put(pod.unscheduled("0/9 nodes are available: " + reasons
                + ". no new claims to deallocate, preemption: 0/9 nodes are available: 1 Insufficient cpu."));

        assertThat(scene.causesAt(299)).isEmpty();
        assertThat(scene.causesAt(300)).containsExactly(cause);
        assertThat(Evidence.lines(scene.findingsAt(300).get(0).evidence()).get(0))
                .endsWith("0/9 nodes are available: " + reasons);
    }

    @ParameterizedTest
    @CsvSource({"gpu,TaintNotTolerated", "gpuu,NodeSelectorMismatch"})
    void theNodesLabelsTellAMissingTolerationFromAMistypedSelector(String pool, String cause) {
        scene.list(ResourceKind.NODE, Manifest.node("node-1", "True", T0).label("pool", "gpu"));
        assertThat(scene.put(pod.unscheduled(TAINTED_OR_OTHER).with("spec.nodeSelector", Map.of("pool", pool)))
                        .causesAt(300))
                .containsExactly(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"TriggeredScaleUp", "Nominated"})
    void aNodeThatIsComingGetsFifteenMinutes(String reason) {
        scene.put(pod, pod.event(reason, "pool-a 3->4", 10, 10));

        assertThat(scene.causesAt(899)).isEmpty();
        assertThat(Evidence.lines(scene.findingsAt(900).get(0).evidence()))
                .anyMatch(line -> line.contains("pool-a 3->4"));
    }

    @Test
    void aRefusalEndsThatWaitAndALaterPromiseDoesNotCloseTheFinding() {
        scene.put(
                pod,
                pod.event("TriggeredScaleUp", "up", 10, 10),
                pod.event("NotTriggerScaleUp", "max node group size reached", 60, 60));

        assertThat(scene.causesAt(300)).hasSize(1);
        assertThat(scene.put(pod.event("TriggeredScaleUp", "up", 10, 310)).causesAt(320))
                .hasSize(1);
        assertThat(scene.put(PodJson.pod("web").running()).causesAt(321)).isEmpty();
    }

    @Test
    void theWaitBeginsWhenTheGateGoes() {
        scene.put(pod.with("spec.schedulingGates", List.of(Map.of("name", "queue")))
                .with("status.conditions.0.reason", "SchedulingGated"));

        assertThat(scene.causesAt(5000)).isEmpty();
        assertThat(scene.put(pod.with("spec.schedulingGates", null).unscheduled(FULL))
                        .causesAt(5299))
                .isEmpty();
        assertThat(scene.causesAt(5300)).hasSize(1);
    }

    @Test
    void aSchedulerThatWordsEachTryAnewDoesNotPutTheFindingOff() {
        for (int second = 0; second < 300; second += 2) {
            scene.advanceTo(second)
                    .put(pod, pod.event("FailedScheduling", "0/" + second + " nodes are available", second, second));
        }
        assertThat(scene.causesAt(300)).containsExactly("InsufficientResource");
    }

    @Test
    void anotherCauseMustLastBeforeItIsBelieved() {
        scene.put(pod)
                .advanceTo(400)
                .put(pod.unscheduled("0/1 nodes are available: 1 node(s) had untolerated taint(s)."))
                .advanceTo(400);

        assertThat(scene.causesAt(699)).containsExactly("InsufficientResource");
        assertThat(scene.causesAt(700)).containsExactly("TaintNotTolerated");
    }

    @Test
    void placeholdersAndQueuedPodsAreMeantToWait() {
        scene.put(
                pod.with("spec.priority", -10),
                PodJson.pod("gang").unscheduled("pod group is not ready, 2 Pending, 2 minAvailable"));
        assertThat(scene.causesAt(90_000)).isEmpty();
    }

    @Test
    void aJobsBacklogIsNoFindingUntilItStopsMoving() {
        PodJson sibling =
                PodJson.pod("first").ownedBy("Job", "load").neverRestarts().running();

        assertThat(scene.put(pod.ownedBy("Job", "load"), sibling).causesAt(5000))
                .isEmpty();
        assertThat(scene.put(sibling.exited(0, 5000)).causesAt(5299)).isEmpty();
        assertThat(scene.causesAt(5300)).hasSize(1);
    }

    @Test
    void aPreemptorWaitsForItsVictims() {
        scene.put(
                pod.with("status.nominatedNodeName", "node-1"),
                PodJson.pod("victim").running().dueToGoAt(3600, 3600));
        assertThat(scene.causesAt(3700)).isEmpty();
    }

    @Test
    void aClaimSaysWhatTheSchedulerDoesNot() {
        Manifest claim = Manifest.claim("shop", "data", "").with("metadata.uid", "c");
        scene.put(
                pod.unscheduled("").volume("persistentVolumeClaim", "claimName", "data"),
                claim,
                claim.event("ProvisioningFailed", "disk quota of the project is used up", 5, 50),
                claim.event("ExternalProvisioning", "Waiting", 5, 60));

        assertThat(scene.causesAt(300)).containsExactly("ClaimUnbound");
        assertThat(Evidence.lines(scene.findingsAt(300).get(0).evidence()))
                .anyMatch(line -> line.contains("claim data") && line.endsWith("is used up"));
    }

    @Test
    void aNodeThatIsNominatedWhileAVolumeIsAwaitedNeitherDelaysNorRestartsTheWait() {
        PodJson binding = PodJson.pod("db").unscheduled("").volume("persistentVolumeClaim", "claimName", "data");
        scene.put(binding.with("status.nominatedNodeName", "node-1")).advanceTo(200);
        scene.put(binding.with("status.nominatedNodeName", null))
                .advanceTo(201)
                .put(binding.with("status.nominatedNodeName", "node-1"));

        assertThat(scene.causesAt(299)).isEmpty();
        assertThat(scene.causesAt(300)).containsExactly("ClaimUnbound");
    }

    @Test
    void aPromiseOfANodeToOnePodCountsForItsSiblings() {
        PodJson promised = PodJson.pod("a").unscheduled(FULL).ownedBy("ReplicaSet", "web");
        scene.put(
                promised,
                promised.event("Nominated", "Pod should schedule on: nodeclaim/x", 3, 3),
                pod.ownedBy("ReplicaSet", "web"),
                PodJson.pod("other").unscheduled(FULL));

        assertThat(scene.findingsAt(899))
                .extracting(finding -> finding.subject().name())
                .containsExactly("other");
        assertThat(scene.findingsAt(900)).hasSize(3);
    }

    @Test
    void anIncompleteGroupIsNotBlamedOnTheScheduler() {
        scene.put(pod.unscheduled("").with("spec.schedulingGroup.podGroupName", "train"));

        assertThat(scene.findingsAt(300).get(0).advice()).contains("minCount").doesNotContain("schedulerName");
    }

    @ParameterizedTest
    @CsvSource({"False,true", "True,false"})
    void ifNoNodeIsReadyTheirOwnReasonIsShown(String otherIsReady, boolean shown) {
        scene.list(
                ResourceKind.NODE,
                Manifest.node("a", "False", T0)
                        .with(
                                "status.conditions",
                                List.of(Map.of("type", "Ready", "status", "False", "message", "no network plugin"))),
                Manifest.node("b", otherIsReady, T0));
        scene.put(pod.unscheduled("0/2 nodes are available: 2 node(s) had untolerated taint(s)."));

        assertThat(Evidence.lines(scene.findingsAt(300).get(0).evidence())
                        .toString()
                        .contains("no network plugin"))
                .isEqualTo(shown);
    }
}
