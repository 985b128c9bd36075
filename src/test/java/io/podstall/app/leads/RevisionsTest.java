package io.podstall.app.leads;

import static io.podstall.testing.Scene.at;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.cli.Cli;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What why says of a Deployment's revisions, from a saved file. */
class RevisionsTest {
    @TempDir
    Path directory;

    private static Manifest revision(int number, long created, String port) {
        return new Manifest("apps/v1", "ReplicaSet", "web-r" + number)
                .in("shop")
                .with("metadata.creationTimestamp", at(created))
                .with("metadata.annotations", Map.of("deployment.kubernetes.io/revision", "" + number))
                .with("metadata.ownerReferences", List.of(Map.of("kind", "Deployment", "name", "web")))
                .with("spec.replicas", 0)
                .with(
                        "spec.template.spec.containers",
                        List.of(Map.of("name", "main", "env", List.of(Map.of("name", "PORT", "value", port)))));
    }

    private static PodJson withDigest(PodJson pod, String digest) {
        return pod.with("status.containerStatuses.0.imageID", "app@sha256:" + digest.repeat(64));
    }

    private static PodJson working(int revision, String digest) {
        return withDigest(pod(revision).ready(true, 0), digest);
    }

    private static PodJson pod(int revision) {
        return PodJson.pod("web-r" + revision + "-x")
                .ownedBy("ReplicaSet", "web-r" + revision)
                .label("pod-template-hash", "r" + revision)
                .running();
    }

    private static PodJson crashing(int revision, String digest) {
        return withDigest(pod(revision).ready(false, 0).state("waiting", "reason", "CrashLoopBackOff"), digest)
                .with("status.containerStatuses.0.restartCount", 9)
                .with(
                        "status.containerStatuses.0.lastState.terminated",
                        Map.of("exitCode", 1, "startedAt", at(99), "finishedAt", at(100)));
    }

    private String why(Manifest... objects) throws IOException {
        Path dump = Files.writeString(
                directory.resolve("dump"),
                Stream.of(objects).map(Manifest::json).collect(joining("\n")));
        return Cli.run("why", "deploy/web", "-f", dump.toString(), "--now", at(120).toString())
                .out()
                .replaceAll("\\s+", " ");
    }

    @Test
    void itGoesBackToTheRevisionThatWorksAndNotToAnotherThatFailed() throws IOException {
        assertThat(why(
                        revision(1, -900, "1"),
                        revision(2, -90, "2"),
                        revision(3, 0, "3"),
                        working(1, "a"),
                        crashing(3, "a")))
                .contains(
                        "revision 3 fails, and revision 1 still has Ready pods",
                        "env PORT: 1 → 3",
                        "rollout undo deployment/web --to-revision=1");
    }

    @ParameterizedTest
    @CsvSource({"-60,2,1", "-60,3,1", "-5000,2,2", "-5000,3,1"})
    void withNoReadyPodItPassesOverQuickTriesAndRestarts(long created, String port, int offered) throws IOException {
        assertThat(why(revision(1, -9000, "1"), revision(2, created, port), revision(3, 0, "3"), crashing(3, "a")))
                .contains("likeliest to have worked", "env PORT: " + offered + " → 3", "--to-revision=" + offered);
    }

    @Test
    void aFirstRevisionIsNotCalledUnchanged() throws IOException {
        assertThat(why(revision(1, 0, "1"), crashing(1, "a"))).contains("this is its first revision");
    }

    @Test
    void aChangeThatHasWorkedForWeeksIsNotOfferedAsTheCause() throws IOException {
        assertThat(why(revision(1, -9_000_000, "1"), revision(2, -2_000_000, "2"), crashing(2, "a")))
                .contains("the template has not changed since revision 2")
                .doesNotContain("undo");
    }

    @ParameterizedTest
    @CsvSource({"b,now points to sha256:bbbbbbbbbbbb", "a,runs the same digests as web-r1-x"})
    void aRestartSaysWhetherTheTagHasMoved(String digest, String phrase) throws IOException {
        assertThat(why(revision(1, -900, "1"), revision(2, 0, "1"), working(1, "a"), crashing(2, digest)))
                .contains("the template has not changed", phrase)
                .doesNotContain("undo");
    }
}
