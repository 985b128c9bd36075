package io.podstall.features.running;

import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podstall.codec.Json;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Impact;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.NextCommand;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.List;
import java.util.Map;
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
    void itOpensWhenTheThirdRestartFailsTooAndAtAPodsStartEndsAfterTwoMinutesOfReadiness() {
        assertThat(scene.put(after(up(40), 3, "Error", 1, 19, 20)).causesAt(41)).isEmpty();
        assertThat(scene.put(after(down("40s"), 3, "Error", 1, 40, 42)).causesAt(43))
                .containsExactly("ExitedWithError");
        assertThat(scene.put(after(up(82), 4, "Error", 1, 40, 42)).causesAt(201))
                .hasSize(1);
        assertThat(scene.causesAt(202)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"2000,2,600", "100,60,300"})
    void aLaterLoopOrOneOfLongerRunsTakesLongerToEnd(long started, int length, int calm) {
        long up = started + length + 40;
        scene.put(after(up(up), 9, "Error", 1, started, started + length));

        assertThat(scene.causesAt(up + calm - 1)).hasSize(1);
        assertThat(scene.causesAt(up + calm)).isEmpty();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
an exit every 12 minutes        | 120 | Error     | 1   | 720   | 86400   | ExitedWithError
one that began after a month    | 96  | Error     | 1   | 900   | 2592000 | ExitedWithError
an OOM kill every 4 hours       | 6   | OOMKilled | 137 | 14400 | 86400   | OutOfMemory
too few to tell                 | 3   | OOMKilled | 137 | 14400 | 43200   |
a runner that exits by design   | 120 | Completed | 0   | 720   | 86400   |
a node that reboots often       | 6   | Unknown   | 255 | 14400 | 86400   |
reboots of a long life          | 20  | Error     | 1   | 14400 | 7776000 |
crashes at its start, one since | 5   | OOMKilled | 137 | 14400 | 14500   |
once a day                      | 30  | Error     | 1   | 86400 | 2592000 |
""")
    void longRunsAreALoopIfTheyKeepFailing(
            String what, int restarts, String reason, int code, long length, long age, String cause) {
        scene.put(after(up(age), restarts, reason, code, age - length, age));

        assertThat(scene.causesAt(age + length * 3 / 2)).isEqualTo(cause == null ? List.of() : List.of(cause));
        assertThat(scene.causesAt(age + 2 * length)).isEmpty();
    }

    @Test
    void aSlowLoopThatBeginsLateInALifeIsCountedByTheWatchAndTakesNothingDown() {
        scene.advanceTo(OLD).put(up(OLD));
        for (int crash = 1; crash <= 4; crash++) {
            long at = OLD + crash * 7200L;
            assertThat(scene.causesAt(at)).isEmpty();
            scene.put(after(up(at), crash, "OOMKilled", 137, at - 7200, at));
        }

        assertThat(scene.assessAt(OLD + 30_000).incidents())
                .extracting(Incident::impact)
                .containsExactly(Impact.DEGRADED);
    }

    @Test
    void aGracefulRebootIsNoCrash() {
        PodJson pod = after(up(86_400), 6, "Error", 143, 72_000, 86_300)
                .with(
                        "status.conditions",
                        List.of(
                                Map.of("type", "Ready", "status", "True"),
                                Map.of(
                                        "type",
                                        "PodReadyToStartContainers",
                                        "status",
                                        "True",
                                        "lastTransitionTime",
                                        at(86_390))));

        assertThat(scene.put(pod).causesAt(86_500)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"3600,1", "7776000,0"})
    void restartsOfAllContainersAreALoopIfTheyAreDense(long age, int findings) {
        PodJson pod = up(age).phase("Running")
                .with("status.containerStatuses.0.restartCount", 30)
                .with(
                        "status.containerStatuses.0.lastState.terminated",
                        Map.of("reason", "RestartingAllContainers", "exitCode", 137));

        assertThat(scene.put(pod).causesAt(age + 5)).hasSize(findings);
    }

    @ParameterizedTest
    @CsvSource({"42,1", "0,0"})
    void aRestartRuleHoldsOnlyForItsExitCodes(int exitCode, int findings) {
        PodJson pod = after(PodJson.pod("web").neverRestarts().exited(exitCode, 100), 4, "Error", 42, 80, 90)
                .with(
                        "spec.containers.0.restartPolicyRules",
                        List.of(Map.of(
                                "action", "Restart", "exitCodes", Map.of("operator", "In", "values", List.of(42)))));

        assertThat(scene.put(pod).causesAt(110)).hasSize(findings);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
     |      | 32Mi | share a memory limit of 32Mi
32Mi | 64Gi |      | its memory limit is 32Mi; the resize to 64Gi has not been made
     | 16Mi | 32Mi | its memory limit is 16Mi
""")
    void theMemoryLimitIsTheOneInForce(String inStatus, String inSpec, String ofPod, String shown) {
        PodJson pod = after(down("5m0s"), 7, "OOMKilled", 137, 600, 610)
                .with("status.containerStatuses.0.resources.limits.memory", inStatus)
                .with("spec.containers.0.resources.limits.memory", inSpec)
                .with("spec.resources.limits.memory", ofPod);

        assertThat(Evidence.lines(scene.put(pod).findingsAt(620).get(0).evidence()))
                .anyMatch(line -> line.endsWith(shown));
    }

    @ParameterizedTest
    @CsvSource({"failed: timeout,LivenessProbeFailed", "errored: no port is named web,ExitedCleanly"})
    void aProbeThatCannotRunKillsNothing(String outcome, String cause) {
        PodJson pod = after(down("5m0s"), 7, "Completed", 0, 550, 610);

        assertThat(scene.put(
                                pod,
                                pod.event("Unhealthy", "Liveness probe " + outcome, 5, 605)
                                        .with("count", 40))
                        .causesAt(620))
                .containsExactly(cause);
    }

    @Test
    void theLogOfTheLastRunIsAskedForAsTheKubeletHasIt() {
        assertThat(NextCommand.logOfLastRun(down("5m0s").decoded().containers().get(0))
                        .template())
                .doesNotContain("--previous");
        assertThat(NextCommand.logOfLastRun(up(5).decoded().containers().get(0)).template())
                .endsWith("--previous");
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
    @CsvSource({"10s,0", "20s,0", "30s,1", "40s,1", "5m0s,1"})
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
        assertThat(scene.causesAt(1299)).containsOnlyOnce("ExitedWithError");
        assertThat(scene.causesAt(1300)).containsOnly("NodeUnreachable");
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
    @CsvSource({"OOMKilled,true", "Error,false"})
    void runsOfTwelveMinutesAreALoopIfTheyEndOutOfMemoryOrWereNeverReady(String reason, boolean wasReady) {
        scene.put(after(up(7210).ready(wasReady, wasReady ? 7210 : 0), 10, reason, 137, 6480, 7200));
        assertThat(scene.causesAt(7210 + 800))
                .filteredOn(cause -> !cause.equals("NotReady"))
                .hasSize(1);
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
