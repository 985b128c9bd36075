package io.podstall.app.rollout;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.FindingsView;
import io.podstall.model.objects.ObjectRef;
import io.podstall.model.objects.ProbeSpec;
import io.podstall.model.util.Times;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RolloutJudgeTest {
    private static final ObjectRef WEB = ObjectRef.parse("deploy/web").in("shop");

    private final Scene scene = new Scene(NamespaceWatch.THRESHOLDS);
    private RolloutJudge judge = new RolloutJudge(WEB, null);
    private List<ProbeSpec> liveness = List.of();
    private Instant livenessFailedAt = Times.UNKNOWN;

    private String uid = "uid";
    private long generation = 1;
    private String newest = "web-new";

    private static PodJson pod(String revision) {
        return PodJson.pod("web-" + revision + "-x")
                .ownedBy("ReplicaSet", "web-" + revision)
                .label("pod-template-hash", revision);
    }

    private WaitResult look(Rollout.Phase phase, long second) {
        FindingsView findingsView = scene.assessAt(second);
        return judge.judge(
                new RolloutReader.Reading(uid, generation, new Rollout(phase, "is so", true), newest, liveness),
                scene.engine.pods(WEB::concerns),
                pod -> livenessFailedAt,
                findingsView);
    }

    /** The second at which it ends, or -1. */
    private int endsAt(Rollout.Phase phase) {
        return IntStream.range(0, 600)
                .filter(second -> look(phase, second).outcome() != WaitResult.Outcome.TIMED_OUT)
                .findFirst()
                .orElse(-1);
    }

    @ParameterizedTest
    @CsvSource({
        "new,ErrImagePull,manifest unknown,23",
        "old,ErrImagePull,manifest unknown,-1",
        "new,ErrImagePull,429 Too Many Requests,-1"
    })
    void itGivesUpOnlyOnTheNewestRevisionAndOnlyOnceWaitingCannotHelp(
            String revision, String reason, String message, int second) {
        PodJson pod = pod(revision).waiting(reason, message);
        scene.put(pod, pod.event("Failed", "Failed to pull image: " + message, 0, 0));

        assertThat(endsAt(Rollout.Phase.UNDER_WAY)).isEqualTo(second);
        assertThat(look(Rollout.Phase.UNDER_WAY, 600).findingsView().findings())
                .as("the result says what it waited for")
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"1,-1", "2,3"})
    void itGivesUpAtTheThirdCrash(int restarts, int second) {
        scene.put(pod("new")
                .phase("Running")
                .state("terminated", "exitCode", 1, "startedAt", at(-1), "finishedAt", T0)
                .with("status.containerStatuses.0.restartCount", restarts));

        assertThat(endsAt(Rollout.Phase.UNDER_WAY)).isEqualTo(second);
    }

    @ParameterizedTest
    @CsvSource({"0,0,5", "1,0,30", "0,3600,5"})
    void podsMustStayUpForAMoment(int restarts, int readyAt, int second) {
        scene.put(pod("new")
                .running()
                .ready(true, readyAt)
                .with("status.containerStatuses.0.restartCount", restarts)
                .with("status.containerStatuses.0.state.running.startedAt", T0));

        assertThat(endsAt(Rollout.Phase.DONE)).isEqualTo(second);
    }

    @ParameterizedTest
    @CsvSource({"0,64,-1", "0,128,131", "-500,-100,-1", "-500,60,63"})
    void aSecretIsGivenUpOnOnlyAtALateTryDuringTheWait(int first, int last, int second) {
        PodJson pod = pod("new").with("metadata.creationTimestamp", at(first)).with("status.startTime", at(first));
        IntFunction<Manifest> tried = time -> pod.event(
                "FailedMount", "MountVolume.SetUp failed for volume \"v\" : secret \"a\" not found", first, time);
        scene.put(pod, tried.apply(Math.min(last, first + 1)));

        assertThat(IntStream.range(0, 300)
                        .filter(now -> {
                            if (now == Math.max(0, last)) {
                                scene.put(tried.apply(last));
                            }
                            return look(Rollout.Phase.UNDER_WAY, now).outcome() == WaitResult.Outcome.FAILED;
                        })
                        .findFirst()
                        .orElse(-1))
                .isEqualTo(second);
    }

    @Test
    void aQuotaInWhichAnOldPodHasJustMadeRoomIsGivenAnotherTry() {
        Manifest set =
                new Manifest("apps/v1", "ReplicaSet", "web-bcdfg").in("shop").with("spec.replicas", 2);
        String refusal = "Error creating: pods \"x\" is forbidden: exceeded quota: q";
        PodJson old = pod("old").running().dueToGoAt(30, 30);
        newest = "web-bcdfg";
        scene.put(set, old, set.event("FailedCreate", refusal, 0, 20));
        look(Rollout.Phase.UNDER_WAY, 30);

        scene.remove(old);

        assertThat(IntStream.range(31, 80))
                .allMatch(second -> look(Rollout.Phase.UNDER_WAY, second).outcome() == WaitResult.Outcome.TIMED_OUT);
        scene.put(set.event("FailedCreate", refusal, 0, 80));
        look(Rollout.Phase.UNDER_WAY, 80);
        assertThat(look(Rollout.Phase.UNDER_WAY, 83).outcome()).isEqualTo(WaitResult.Outcome.FAILED);
    }

    @Test
    void aRollbackIsToldAndAReplacementIsNotFollowed() {
        look(Rollout.Phase.UNDER_WAY, 0);
        generation++;
        newest = "web-old";
        assertThat(look(Rollout.Phase.DONE, 1).findingsView().notExamined())
                .anyMatch(note -> note.contains("revision web-old and not web-new"));

        uid = "other";
        assertThat(look(Rollout.Phase.DONE, 2).outcome()).isEqualTo(WaitResult.Outcome.FAILED);
    }

    @ParameterizedTest
    @CsvSource({"ErrImagePull,103", "ContainerCreating,-1"})
    void anImageThatMayHaveBeenPushedSinceGetsOneMoreTry(String afterNextTry, int second) {
        PodJson pod = pod("new")
                .with("metadata.creationTimestamp", at(-900))
                .with("status.startTime", at(-900))
                .waiting("ImagePullBackOff", "Back-off pulling image \"a\"");
        scene.put(
                pod,
                pod.event("Failed", "Failed to pull image \"a\": manifest unknown", -900, -10),
                pod.event("Failed", "Error: ImagePullBackOff", -890, 50));

        assertThat(IntStream.range(0, 100))
                .allMatch(now -> look(Rollout.Phase.UNDER_WAY, now).outcome() == WaitResult.Outcome.TIMED_OUT);
        scene.put(pod.waiting(afterNextTry, "manifest unknown"));
        if (second < 0) {
            scene.put(pod.event("Pulled", "Successfully pulled image", 99, 99));
        }

        assertThat(IntStream.range(100, 500)
                        .filter(now -> look(Rollout.Phase.UNDER_WAY, now).outcome() == WaitResult.Outcome.FAILED)
                        .findFirst()
                        .orElse(-1))
                .isEqualTo(second);
    }

    private void probedEvery(int seconds, int delay) {
        liveness = List.of(new ProbeSpec(
                ProbeSpec.Protocol.TCP,
                "80",
                "",
                Duration.ofSeconds(delay),
                Duration.ofSeconds(1),
                Duration.ofSeconds(seconds),
                3));
    }

    @ParameterizedTest
    @CsvSource({"0,0", "90,90"})
    void stableSaysHowLongPodsMustHaveBeenReady(int stable, int second) {
        judge = new RolloutJudge(WEB, Duration.ofSeconds(stable));
        scene.put(pod("new").running().ready(true, 0));
        assertThat(endsAt(Rollout.Phase.DONE)).isEqualTo(second);
    }

    @ParameterizedTest
    @CsvSource({"0,13", "20,33", "60,5"})
    void aLivenessProbesFirstResultIsWaitedForIfItComesSoon(int delay, int second) {
        probedEvery(10, delay);
        scene.put(pod("new").running().ready(true, 0));
        assertThat(endsAt(Rollout.Phase.DONE)).isEqualTo(second);
    }

    @Test
    void aShortStableTimeStillCoversThatResult() {
        judge = new RolloutJudge(WEB, Duration.ofSeconds(6));
        probedEvery(10, 10);
        scene.put(pod("new").running().ready(true, 0));
        assertThat(endsAt(Rollout.Phase.DONE)).isEqualTo(23);
    }

    @Test
    void aResultThatWasNotWaitedForIsMentioned() {
        probedEvery(10, 60);
        scene.put(pod("new").running().ready(true, 0));
        assertThat(look(Rollout.Phase.DONE, 5).state()).endsWith("may not have run yet");
    }

    @ParameterizedTest
    @CsvSource({"-5,3", "5,-1"})
    void aCrashIsFinalOnlyIfTheRestOfTheReleaseHadStartedBeforeIt(int othersStarted, int second) {
        judge.othersWereStartingUntil(at(othersStarted));
        scene.put(pod("new")
                .phase("Running")
                .state("terminated", "exitCode", 1, "startedAt", at(-1), "finishedAt", T0)
                .with("status.containerStatuses.0.restartCount", 2));
        assertThat(endsAt(Rollout.Phase.UNDER_WAY)).isEqualTo(second);
    }

    @Test
    void aLivenessProbeThatHasJustFailedIsNoPassUntilItHasHadTheChanceToPass() {
        probedEvery(10, 0);
        livenessFailedAt = at(0);
        scene.put(pod("new").running().ready(true, -600));
        assertThat(look(Rollout.Phase.DONE, 0).state()).endsWith("but a liveness probe is failing");
        assertThat(endsAt(Rollout.Phase.DONE)).isEqualTo(13);
    }
}
