package io.podstall.features.running;

import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podstall.codec.Json;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.FindingsView;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CrashLoopTest {
    private static final long OLD = 90 * 86_400;

    private final Scene scene = new Scene();

    private static PodJson after(PodJson pod, int restarts, String reason, int exitCode, long started, long finished) {
        return pod.phase("Running")
                .with("status.containerStatuses.0.restartCount", restarts)
                .with(
                        "status.containerStatuses.0.lastState.terminated",
                        Json.object(
                                "reason",
                                reason,
                                "exitCode",
                                exitCode,
                                "startedAt",
                                at(started),
                                "finishedAt",
                                at(finished)));
    }

    private static PodJson down(String backoff) {
        return PodJson.pod("web")
                .waiting("CrashLoopBackOff", "back-off " + backoff + " restarting failed container=main");
    }

    private static PodJson up(long second) {
        return PodJson.pod("web").state("running", "startedAt", at(second)).ready(true, second);
    }

    @Test
    void itOpensWhenTheThirdRestartFailsTooAndEndsAfterTenMinutesOfRunning() {
        assertThat(scene.put(after(up(40), 3, "Error", 1, 19, 20)).causesAt(41)).isEmpty();
        assertThat(scene.put(after(down("40s"), 3, "Error", 1, 40, 42)).causesAt(43))
                .containsExactly("ExitedWithError");
        assertThat(scene.put(after(up(82), 4, "Error", 1, 40, 42)).causesAt(681))
                .hasSize(1);
        assertThat(scene.causesAt(682)).isEmpty();
    }

    @Test
    void theEvidenceHasTheExitCodeTheLastWordsAndTheLimit() {
        PodJson pod = after(down("5m0s"), 7, "OOMKilled", 1, 600, 610)
                .with("spec.containers.0.resources.limits.memory", "24Mi")
                .with(
                        "status.containerStatuses.0.lastState.terminated.message",
                        "noise\n".repeat(300) + "cannot grow the heap\n");

        assertThat(String.join(
                        "\n",
                        Evidence.lines(scene.put(pod).findingsAt(620).get(0).evidence())))
                .contains("7 times", "exit code 1 (OOMKilled) after 10s", "cannot grow the heap", "limit is 24Mi")
                .hasSizeLessThan(700);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    LivenessProbeFailed | 0   | 605 | Killing             | Container main failed liveness probe, will be restarted
    LivenessProbeFailed | 137 | 200 | Killing             | Container main failed liveness probe, will be restarted
    ExitedWithError     | 1   | 200 | Killing             | Container main failed liveness probe, will be restarted
    StartupProbeFailed  | 143 | 605 | Killing             | Container main failed startup probe, will be restarted
    PostStartHookFailed | 137 | 605 | FailedPostStartHook | PostStartHook failed
    ExitedWithError     | 137 | 605 | Unhealthy           | Readiness probe failed: connection refused
    ExitedCleanly       | 0   | 605 | Pulled              | present
    """)
    void onlyEventsShowThatTheKubeletDidTheKilling(
            String cause, int exitCode, long second, String reason, String message) {
        PodJson pod = after(down("5m0s"), 7, exitCode == 0 ? "Completed" : "Error", exitCode, 600, 610);
        assertThat(scene.put(pod, pod.event(reason, message, second, second)).causesAt(620))
                .containsExactly(cause);
    }

    @Test
    void restartsOfALongLifeDoNotCountButThoseInARowDo() {
        scene.advanceTo(OLD).put(after(up(OLD), 9, "Unknown", 255, 5, OLD - 60));

        for (int crash = 1; crash <= 3; crash++) {
            assertThat(scene.put(after(up(OLD + crash), 9 + crash, "Error", 1, OLD + crash - 1, OLD + crash))
                            .causesAt(OLD + crash))
                    .isEmpty();
        }
        assertThat(scene.put(after(up(OLD + 4), 13, "Error", 1, OLD + 3, OLD + 4))
                        .causesAt(OLD + 4))
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"10s,0", "20s,0", "40s,1", "5m0s,1"})
    void inOneScanTheBackOffShowsHowManyWereInARow(String backoff, int findings) {
        assertThat(scene.put(after(down(backoff), 20, "Error", 1, OLD, OLD + 1)).causesAt(OLD + 5))
                .hasSize(findings);
    }

    @ParameterizedTest
    @CsvSource({"5,0", "6,1"})
    void aJobMayRetryAsOftenAsItsDefaultLimitAllows(int restarts, int findings) {
        assertThat(scene.put(after(down("5m0s"), restarts, "Error", 1, 600, 610).ownedBy("Job", "load"))
                        .causesAt(620))
                .hasSize(findings);
    }

    @Test
    void aLostNodeOpensNoneAndKeepsOneOpenOnlyForAWhile() {
        PodJson pod = after(down("5m0s"), 7, "Error", 1, 600, 610);
        assertThat(scene.put(pod).causesAt(620)).hasSize(1);

        scene.put(
                Manifest.node("node-1", "Unknown", at(700)),
                pod.copy().with("metadata.name", "late").with("metadata.uid", "late"));
        assertThat(scene.causesAt(1299)).hasSize(1);
        assertThat(scene.causesAt(1300)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"CrashLoop,0", "CrashLoop/ExitedCleanly,0", "CrashLoop/OutOfMemory,1"})
    void whatIsDisabledIsLeftOutAndSaidToBe(String name, int findings) {
        FindingsView found = new Scene("detect: {disabled: [" + name + "]}")
                .put(after(down("5m0s"), 7, "Completed", 0, 600, 610))
                .assessAt(620);

        assertThat(found.findings()).hasSize(findings);
        assertThat(found.notExamined()).singleElement().asString().contains("detect.disabled", name);
    }

    @Test
    void aMisspeltNameIsRefused() {
        assertThatThrownBy(() -> new Scene("detect: {disabled: [CrashLoop/OutOfMemroy]}"))
                .hasMessageContainingAll("line 1", "CrashLoop/OutOfMemory");
    }

    @ParameterizedTest
    @CsvSource({"OOMKilled,true,1", "Error,false,1", "Error,true,0"})
    void runsOfTwelveMinutesAreALoopIfTheyEndOutOfMemoryOrWereNeverReady(
            String reason, boolean wasReady, int findings) {
        scene.put(after(up(7210).ready(wasReady, wasReady ? 7210 : 0), 10, reason, 137, 6480, 7200));
        assertThat(scene.causesAt(7210 + 800))
                .filteredOn(cause -> !cause.equals("NotReady"))
                .hasSize(findings);
    }

    @Test
    void theTimeThatANodeWasDownIsNoBackOff() {
        assertThat(scene.put(after(up(OLD + 720), 5, "Error", 143, OLD, OLD + 360))
                        .causesAt(OLD + 730))
                .isEmpty();
    }

    @Test
    void afterAStableRunThatWasWatchedEarlierRestartsDoNotCount() {
        scene.put(after(up(100), 30, "Error", 1, 90, 91))
                .advanceTo(5000)
                .put(after(up(5000), 31, "Error", 1, 100, 5000))
                .put(after(up(5010), 32, "Error", 1, 5000, 5001));
        assertThat(scene.causesAt(5011)).isEmpty();
    }
}
