package io.podstall.features.regression;

import static io.podstall.testing.PodJson.pod;
import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.podstall.codec.Json;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RegressionReconcilerTest {
    private final Scene scene = new Scene();
    private final PodJson pod = pod("job").neverRestarts();

    @ParameterizedTest
    @CsvSource({
        "Succeeded,Pending,LeftTerminalPhase",
        "Failed,Running,LeftTerminalPhase",
        "Failed,Succeeded,TerminalPhaseFlipped",
        "Succeeded,Failed,TerminalPhaseFlipped",
        "Running,Pending,",
        "Pending,Failed,",
        "Running,Succeeded,"
    })
    void onlyLeavingATerminalPhaseIsARegression(String from, String to, String cause) {
        scene.put(pod.running().phase(from)).put(pod.phase(to));
        assertThat(scene.causesAt(1)).isEqualTo(cause == null ? List.of() : List.of(cause));
    }

    @Test
    void oneThatHealedAtOnceIsCountedOnceAndStaysFifteenMinutes() {
        scene.put(pod.exited(0, 1)).put(pod.phase("Pending")).put(pod.phase("Succeeded"));
        assertThat(scene.regressions).hasSize(1);
        assertThat(scene.causesAt(10)).containsExactly("LeftTerminalPhase");
        assertThat(scene.causesAt(909)).hasSize(1);
        assertThat(scene.causesAt(910)).isEmpty();
    }

    @Test
    void oneThatLastsStaysOpenUntilItsPodGoes() {
        assertThat(scene.put(pod.exited(0, 1)).put(pod.phase("Pending")).causesAt(1))
                .hasSize(1);
        assertThat(scene.causesAt(5000)).hasSize(1);
        assertThat(scene.remove(pod).causesAt(5000)).hasSize(1);
        assertThat(scene.causesAt(5900)).isEmpty();
    }

    @Test
    void namesTheTransitionAndItsWriter() {
        scene.put(pod.exited(0, 1));
        scene.put(pod.phase("Pending")
                .with(
                        "metadata.managedFields",
                        List.of(Json.object(
                                "manager",
                                "rogue",
                                "subresource",
                                "status",
                                "time",
                                at(5),
                                "fieldsV1",
                                Map.of("f:status", Map.of("f:phase", Map.of()))))));
        assertThat(scene.findingsAt(6).get(0).details())
                .containsExactly(entry("from", "Succeeded"), entry("to", "Pending"), entry("writer", "rogue"));
    }

    @Test
    void theLastStateOfADeletedPodCounts() {
        assertThat(scene.put(pod.exited(0, 1)).remove(pod.phase("Pending")).causesAt(2))
                .containsExactly("LeftTerminalPhase");
    }

    @ParameterizedTest
    @CsvSource({"Never,0,1", "Never,1,1", "OnFailure,0,1", "OnFailure,1,0", "Always,0,0"})
    void aResultIsLostOnlyIfTheContainerMayNotRestart(String policy, int exitCode, int regressions) {
        scene.put(pod.with("spec.restartPolicy", policy).exited(exitCode, 1).phase("Running"))
                .put(pod.running());
        assertThat(scene.causesAt(2)).isEqualTo(Collections.nCopies(regressions, "ContainerResultLost"));
    }

    @Test
    void aNewUidUnderAnOldNameIsNone() {
        scene.put(pod.exited(0, 1)).list(ResourceKind.POD, pod.phase("Pending").with("metadata.uid", "second"));
        assertThat(scene.assessAt(2))
                .extracting(FindingsView::pods, FindingsView::incidents)
                .containsExactly(1, List.of());
    }

    @Test
    void snapshotsInTheWrongOrderAreNone() {
        scene.put(pod.exited(0, 1).with("metadata.resourceVersion", "100"))
                .put(pod.running().with("metadata.resourceVersion", "99"));
        assertThat(scene.causesAt(2)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aContainerThatMayNotRestartAndRanTwiceIsOneWhetherOrNotItsFirstRunWasSeen(boolean seen) {
        Scene cluster = new Scene();
        PodJson once = PodJson.pod("once").running().with("spec.containers.0.restartPolicy", "Never");
        if (seen) {
            cluster.put(once);
        }
        once.state("running", "startedAt", at(20))
                .with("status.containerStatuses.0.restartCount", 1)
                .with(
                        "status.containerStatuses.0.lastState.terminated",
                        Json.object("exitCode", 0, "reason", "Completed", "startedAt", T0, "finishedAt", at(10)));

        assertThat(cluster.put(once).findingsAt(30))
                .singleElement()
                .satisfies(finding -> assertThat(Evidence.lines(finding.evidence()))
                        .anyMatch(line -> line.endsWith("has run 2 times")));
    }
}
