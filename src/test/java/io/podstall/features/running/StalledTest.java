package io.podstall.features.running;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Evidence;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StalledTest {
    private final Scene scene = new Scene();
    private final PodJson pod = PodJson.pod("web").running().ready(false, 0);

    @Test
    void aPodThatIsNeverReadyShowsWhatItsProbeGot() {
        scene.put(
                pod, pod.event("Unhealthy", "Readiness probe failed: HTTP probe failed with statuscode: 404", 5, 800));

        assertThat(scene.causesAt(899)).isEmpty();
        assertThat(Evidence.lines(scene.findingsAt(900).get(0).evidence()))
                .anyMatch(line -> line.endsWith("statuscode: 404"));
    }

    @Test
    void aMomentOfReadinessDoesNotEndItButHalfAMinuteDoes() {
        scene.put(pod)
                .advanceTo(1000)
                .put(pod.ready(true, 1000))
                .advanceTo(1001)
                .put(pod.ready(false, 1001));
        assertThat(scene.causesAt(1100)).containsExactly("NotReady");
        assertThat(scene.engine.recentlyResolved()).isEmpty();

        assertThat(scene.put(pod.ready(true, 1100)).advanceTo(1100).causesAt(1130))
                .isEmpty();
    }

    @Test
    void itsProbesAllowanceIsRespected() {
        scene.put(pod.with("spec.containers.0.startupProbe", Map.of("periodSeconds", 60, "failureThreshold", 60)));

        assertThat(scene.causesAt(3600)).isEmpty();
        assertThat(scene.causesAt(3660)).hasSize(1);
    }

    @Test
    void aStandbyIsSilentWhileASiblingServesAndThroughAFailover() {
        PodJson leader =
                PodJson.pod("leader").ownedBy("ReplicaSet", "db").running().ready(true, 0);

        assertThat(scene.put(pod.ownedBy("ReplicaSet", "db"), leader).causesAt(5000))
                .isEmpty();
        assertThat(scene.put(leader.ready(false, 5000)).causesAt(5119)).isEmpty();
        assertThat(scene.causesAt(5899)).containsExactly("ReadinessLost");
        assertThat(scene.causesAt(5900)).hasSize(2);
        assertThat(scene.put(leader.ready(true, 5900))
                        .advanceTo(5900)
                        .advanceTo(5905)
                        .causesAt(5935))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"DaemonSet,a", "StatefulSet,b"})
    void neitherADaemonSetsPodNorAnotherRevisionStandsBy(String kind, String revision) {
        scene.put(
                pod.ownedBy(kind, "web").label("controller-revision-hash", "a"),
                PodJson.pod("other")
                        .ownedBy(kind, "web")
                        .label("controller-revision-hash", revision)
                        .running()
                        .ready(true, 0));
        assertThat(scene.causesAt(900)).containsExactly("NotReady");
    }

    @Test
    void aSealedVaultIsMeantToWait() {
        assertThat(scene.put(pod, pod.event("Unhealthy", "Readiness probe failed: Key Value\nSealed    true", 5, 800))
                        .causesAt(9000))
                .isEmpty();
    }

    @Test
    void aHookThatHangsIsNoStartFailure() {
        PodJson hooked = PodJson.pod("web").with("spec.containers.0.lifecycle.postStart.exec.command", List.of("wait"));
        scene.put(
                hooked,
                hooked.event("Started", "Started container main", 5, 5)
                        .with("involvedObject.fieldPath", "spec.containers{main}"));

        assertThat(scene.causesAt(904)).isEmpty();
        assertThat(scene.causesAt(905)).containsExactly("PostStartHookRunning");
    }

    @ParameterizedTest
    @CsvSource({"Job,istio-proxy,1", "Job,cloudsql-export,0", "Runner,istio-proxy,0"})
    void onlyAJobsContainerThatIsNamedAsASidecarHoldsItUp(String owner, String name, int findings) {
        PodJson job = PodJson.pod("web")
                .ownedBy(owner, "load")
                .neverRestarts()
                .exited(0, 10)
                .phase("Running");
        job.with("spec.containers", List.of(Map.of("name", "main"), Map.of("name", name)))
                .with(
                        "status.containerStatuses",
                        List.of(
                                job.tree().list("status", "containerStatuses").get(0),
                                Map.of("name", name, "state", Map.of("running", Map.of()))));

        assertThat(scene.put(job).causesAt(910)).hasSize(findings);
    }

    @Test
    void whereMostServeAPodThatNeverDidIsNoStandby() {
        scene.put(pod.ownedBy("ReplicaSet", "web"));
        Stream.of("a", "b")
                .forEach(name -> scene.put(
                        PodJson.pod(name).ownedBy("ReplicaSet", "web").running().ready(true, 10)));

        assertThat(scene.causesAt(909)).isEmpty();
        assertThat(scene.causesAt(910)).containsExactly("NotReady");
    }
}
