package io.podstall.cli;

import static io.podstall.testing.Scene.at;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SupportBundleTest {
    private static final String POD =
            PodJson.pod("web").running().dueToGoAt(0, 30).json();
    private static final String TWICE = "metadata:\n  name: a\n  labels:\n    hidden: 1\n    hidden: 2\n";

    @TempDir
    Path directory;

    private Shell check(String other) throws IOException {
        Files.writeString(directory.resolve("other.yaml"), other);
        Files.writeString(directory.resolve("pods.json"), POD);
        return Cli.run("check", "-f", directory.toString(), "--now", at(900).toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"kind: Engine\n" + TWICE, "kind: Engine\nspec: {a: [}\n"})
    void damageToAKindThatIsNotNeededIsNoted(String other) throws IOException {
        Shell result = check(other);

        assertThat(result.exitCode()).as(result.toString()).isEqualTo(1);
        assertThat(result.out()).contains("StuckTerminating", "damaged");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "kind: Pod\n" + TWICE,
                TWICE,
                "kind: Engine\nspec: {a: [}\n---\nkind: Pod\n",
                "",
                "kind: Status\nstatus: Failure\nmessage: pods is forbidden\n"
            })
    void damageThatCouldHideAPodIsNotedAndIsNeverPassedAsFine(String other) throws IOException {
        assertThat(check(other).out()).contains("StuckTerminating", "skipped what could not be read", "other.yaml");

        assertThat(Cli.run("check", "-f", directory.toString(), "--now", at(1).toString())
                        .exitCode())
                .isEqualTo(2);
    }

    private Shell check(String now, Manifest... objects) throws IOException {
        Path file = Files.writeString(
                directory.resolve("dump"),
                Stream.of(objects).map(Manifest::json).collect(joining("\n")));
        return Cli.run("check", "-f", file.toString(), "--now", now);
    }

    @Test
    void oneNodeOfManyIsNotTheWholeCluster() throws IOException {
        Manifest node = Manifest.node("node-9", "True", at(0));
        PodJson stuck = PodJson.pod("web").running().dueToGoAt(0, 30);

        assertThat(check(at(900).toString(), node, stuck).out()).contains("NodeGone");
        assertThat(check(
                                at(900).toString(),
                                node,
                                stuck,
                                PodJson.pod("other").on("node-2").running())
                        .out())
                .contains("lacks nodes")
                .doesNotContain("NodeGone");
    }

    @Test
    void podsWhoseUidsWereScrubbedStayApartWithTheirOwnEvents() throws IOException {
        PodJson well = PodJson.pod("well").with("metadata.uid", "xxx");
        PodJson broken = PodJson.pod("broken").with("metadata.uid", "xxx");
        Manifest failure = broken.event(
                "FailedMount", "MountVolume.SetUp failed for volume \"v\" : secret \"a\" not found", 0, 290);

        assertThat(check(at(300).toString(), well, failure, broken).out())
                .contains("1 incident among 2 pods", "ConfigMissing", "shop/broken")
                .doesNotContain("shop/well");
    }

    @Test
    void theLatestTimeCanBeAContainers() throws IOException {
        PodJson pod = PodJson.pod("web")
                .waiting("CrashLoopBackOff", "back-off 5m0s restarting")
                .with("status.containerStatuses.0.restartCount", 64)
                .with(
                        "status.containerStatuses.0.lastState.terminated",
                        Map.of("exitCode", 1, "startedAt", at(9000), "finishedAt", at(9010)));

        assertThat(check("latest", pod).out()).contains("ExitedWithError", "as of " + at(9010));
    }

    @Test
    void evictedPodsCountOnceAndAreAllNamed() throws IOException {
        Manifest[] pods = IntStream.range(0, 11)
                .mapToObj(i -> PodJson.pod("p" + i)
                        .ownedBy("ReplicaSet", "web" + i % 2)
                        .evicted(i)
                        .with("status.message", "The node was low on resource: memory."))
                .toArray(Manifest[]::new);

        assertThat(check(at(100).toString(), pods).out())
                .contains("1 incident", "11 pods evicted")
                .contains(IntStream.range(0, 11).mapToObj(i -> "shop/p" + i).toList());
    }

    @Test
    void aWorkloadWithNoPodsIsFoundThoughTheInputHasNone() throws IOException {
        Manifest set = new Manifest("apps/v1", "StatefulSet", "db").in("shop");
        Path file = Files.writeString(
                directory.resolve("dump"),
                set.json()
                        + set.event("FailedCreate", "Error creating: no PriorityClass with name a", 0, 10)
                                .json());

        assertThat(Cli.run("check", "-f", file.toString(), "--now", at(200).toString())
                        .out())
                .contains("PriorityClassMissing");
        Cli.assertRefused(Cli.run("check", "-f", file.toString(), "--now", at(20).toString()), "holds no pods");
    }
}
