package io.podstall.cli;

import static io.podstall.testing.Scene.at;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WhyCommandTest {
    @TempDir
    Path directory;

    private Shell why(String argument, Manifest... objects) throws IOException {
        String dump = Stream.concat(Stream.of(Manifest.node("node-1", "True", at(-900))), Stream.of(objects))
                .map(Manifest::json)
                .collect(joining("\n"));
        return Cli.run(
                "why",
                argument,
                "-f",
                Files.writeString(directory.resolve("dump"), dump).toString(),
                "--now",
                at(150).toString());
    }

    @Test
    void itGivesTheCauseItsHistoryThePeersAndTheNextCommand() throws IOException {
        PodJson pod = PodJson.pod("web").waiting("CreateContainerError", "no users found");

        Shell result = why(
                "pod/web",
                pod,
                pod.event("Pulled", "Container image \033[2J is present", 2, 2),
                PodJson.pod("neighbour").image("other").running(),
                PodJson.pod("twin").on("node-2").running());

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.out())
                .doesNotContain("\033", "Force")
                .containsSubsequence(
                        "shop/web cannot start: ImageUserMissing",
                        "2m30s ago   created",
                        "2m28s ago   Pulled",
                        "on node-1: 1 started",
                        "with image localhost/busybox:1: 1 started",
                        "Node node-1: the same image starts on other nodes",
                        "Seen",
                        "Inferred",
                        "kubectl -n shop describe pod web");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pod/web", "statefulset/db"})
    void volumesThatWereNotExaminedAreNotedOnlyWhereTheyCouldHoldAPodUp(String asked) throws IOException {
        Supplier<PodJson> pod = () ->
                PodJson.pod("web").ownedBy("StatefulSet", "db").volume("persistentVolumeClaim", "claimName", "data");

        assertThat(why(asked, pod.get().running()).out())
                .contains("Events were not examined")
                .doesNotContain("disks", "attachments");
        assertThat(why(asked, pod.get().waiting("ContainerCreating", "")).out()).contains("attachments");
        assertThat(why(asked, pod.get().running().dueToGoAt(60, 30)).out()).contains("disks were not examined");
        assertThat(why("node/node-1", pod.get().running()).out()).contains("disks were not examined");
    }

    @ParameterizedTest
    @CsvSource({"ReplicaSet,Safe: ", "StatefulSet,Not safe (StatefulSetPod)"})
    void itSaysWhetherForceIsSafeEvenBeforeARepairWouldBeDue(String owner, String verdict) throws IOException {
        assertThat(why(
                                "web",
                                PodJson.pod("web")
                                        .ownedBy(owner, "web")
                                        .exited(0, 1)
                                        .dueToGoAt(0, 30))
                        .out())
                .contains(
                        "is stuck terminating: VolumeTeardown", verdict, "kubectl debug node/node-1 ", "--pod uid-web");
    }

    @Test
    void aPodThatIsNoFindingIsCalledHealthyOnlyIfItIs() throws IOException {
        assertThat(why("web", PodJson.pod("web").running().ready(true, 1)).ok()).startsWith("shop/web is healthy");
        assertThat(why("web", PodJson.pod("web").running()).ok()).contains("does not say whether it is Ready");
        assertThat(why("web", PodJson.pod("web").running().ready(false, 0)).ok())
                .startsWith("shop/web runs, but is not Ready")
                .contains("NotReady: a finding in 12m30s");
        assertThat(why(
                                "web",
                                PodJson.pod("web")
                                        .running()
                                        .with(
                                                "status.containerStatuses.0.lastState.terminated",
                                                Json.object("exitCode", 1, "finishedAt", at(140))))
                        .ok())
                .contains("has been crashing");
        assertThat(why("web", PodJson.pod("web")).ok()).contains("is starting");
        assertThat(why("web", PodJson.spec("web").phase("Pending")).ok()).contains("is not scheduled");
        assertThat(why("web", PodJson.pod("web").waiting("CrashLoopBackOff", "").phase("Running"))
                        .ok())
                .contains("has been crashing", "logs web -c main");
        assertThat(why("web", PodJson.pod("web").waiting("ErrImagePull", "i/o timeout"))
                        .ok())
                .contains("RegistryUnreachable: a finding in 30s");
    }

    @Test
    void aNameThatIsMissingOrAmbiguousIsRefused() throws IOException {
        Cli.assertRefused(why("api", PodJson.pod("web")), "there is no pod api in the input");
        Cli.assertRefused(
                why("web", PodJson.pod("web"), PodJson.pod("web").in("test").with("metadata.uid", "2")),
                "choose with -n from: shop, test");
    }

    @Test
    void anOrphanIsCalledOne() throws IOException {
        PodJson pod = PodJson.pod("web").running();
        Manifest report = new Manifest("podstall.io/v1alpha1", "NodeReport", "node-1")
                .with("status.orphans", List.of(Map.of("uid", "uid-web", "cause", "Leftover")));
        Manifest deleted = new Manifest("", "", "").with("type", "DELETED").with("object", pod.tree());
        assertThat(why("web", pod, deleted, report).out())
                .startsWith("shop/web left an orphaned volume: Leftover")
                .contains("get nodereport node-1");
    }

    @Test
    void aFailedPodIsGivenItsOwnReason() throws IOException {
        PodJson pod = PodJson.pod("web")
                .exited(137, 5)
                .with("status.reason", "Evicted")
                .with("status.message", "low on memory");
        assertThat(why("web", pod).out()).contains("Evicted: low on memory");
    }

    @Test
    void theSchedulersReasonsAreNeverCut() throws IOException {
        String reasons = "0/90 nodes are available: " + "7 node(s) had untolerated taint {a: b}, ".repeat(10)
                + "20 Insufficient nvidia.com/gpu";
        String message =
                reasons + ". preemption: 0/90 nodes are available: 90 Preemption is not helpful for scheduling.";
        PodJson pod = PodJson.pod("web").unscheduled(message);

        assertThat(why("web", pod, pod.event("FailedScheduling", message, 0, 0))
                        .ok()
                        .replaceAll("\\s+", " "))
                .contains(
                        "FailedScheduling: " + message,
                        "InsufficientResource/nvidia.com/gpu: a finding in 2m30s",
                        "says: " + reasons + " Next");
    }

    @Test
    void aPodThatExitedCleanlyWhenEvictedIsNotCalledHealthy() throws IOException {
        PodJson pod = PodJson.pod("web").ownedBy("ReplicaSet", "web").exited(0, 9);
        assertThat(why(
                                "web",
                                pod,
                                pod.event("Evicted", "Usage of EmptyDir volume \"s\" exceeds the limit \"1Mi\".", 8, 8))
                        .ok())
                .startsWith("shop/web was evicted: StorageLimitExceeded")
                .contains("not reported as a finding");
    }

    @Test
    void noCommandShowsACredential() throws IOException {
        String said = "mount failed: mount -t cifs -o username=app,password=hunter2 //files/share";
        PodJson pod = PodJson.pod("web");
        Path paste =
                Files.writeString(directory.resolve("paste"), "MountVolume.SetUp failed for volume \"data\" : " + said);

        assertThat(List.of(
                        why("web", pod, pod.event("FailedMount", said, 1, 140)), Cli.run("explain", paste.toString())))
                .allSatisfy(result ->
                        assertThat(result.out()).contains("password=***").doesNotContain("hunter2"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
Error     | -7200   | is healthy: it is Ready, though container main has been restarted 2 times, last 2h2m ago after Error
Error     | -1000   | is Ready, but container main has been restarted 2 times
OOMKilled | -7200   | is Ready, but container main has been restarted 2 times, last 2h2m ago after OOMKilled
OOMKilled | -100000 | is healthy: it is Ready, though
""")
    void restartsAreNeverPassedOver(String reason, long ended, String state) throws IOException {
        PodJson pod = PodJson.pod("web")
                .running()
                .ready(true, 1)
                .with("status.containerStatuses.0.restartCount", 2)
                .with(
                        "status.containerStatuses.0.lastState.terminated",
                        Map.of("reason", reason, "exitCode", 137, "startedAt", at(-900_000), "finishedAt", at(ended)));

        assertThat(why("web", pod).ok()).startsWith("shop/web " + state);
    }

    @Test
    void aRefusedResizeAndAGateAreNamed() throws IOException {
        PodJson resized = PodJson.pod("web")
                .running()
                .with(
                        "status.conditions",
                        List.of(
                                Map.of("type", "Ready", "status", "True"),
                                Map.of(
                                        "type",
                                        "PodResizePending",
                                        "status",
                                        "True",
                                        "reason",
                                        "Infeasible",
                                        "message",
                                        "no room")));
        PodJson gated = PodJson.pod("web")
                .unscheduled("")
                .with("spec.schedulingGates", List.of(Map.of("name", "example.com/queue")));

        assertThat(why("web", resized).ok()).startsWith("shop/web is Ready, but its resize is Infeasible: no room");
        assertThat(why("web", gated).ok()).startsWith("shop/web is held by its scheduling gate example.com/queue");
    }

    @Test
    void aPodThatHasFailedOrIsOnALostNodeExitsWithOne() throws IOException {
        assertThat(why("web", PodJson.pod("web").neverRestarts().exited(3, 10)).exitCode())
                .isEqualTo(1);
        assertThat(why(
                                "web",
                                Manifest.node("node-1", "Unknown", at(140)),
                                PodJson.pod("web").running())
                        .exitCode())
                .isEqualTo(1);
    }
}
