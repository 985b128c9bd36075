package io.podstall.cli;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Shell;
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

/** The narrower looks: why of what is no pod, and check with -l and --node. */
class WhyObjectTest {
    @TempDir
    Path directory;

    private static PodJson replica(String name, String revision) {
        return PodJson.pod(name)
                .ownedBy("ReplicaSet", "web-" + revision)
                .label("pod-template-hash", revision)
                .label("app", "web");
    }

    private static final List<Manifest> CLUSTER = List.of(
            Manifest.node("node-1", "True", at(-900)),
            Manifest.node("node-2", "Unknown", at(-900)),
            Manifest.node("node-3", "True", at(-900)),
            new Manifest("apps/v1", "Deployment", "web")
                    .in("shop")
                    .with("status", Map.of("replicas", 2, "updatedReplicas", 1, "availableReplicas", 1)),
            replica("old", "a").running().ready(true, 0),
            replica("new", "b").waiting("ErrImagePull", "manifest unknown"),
            PodJson.pod("db-0")
                    .ownedBy("StatefulSet", "db")
                    .label("app", "db")
                    .on("node-3")
                    .running()
                    .ready(true, 0)
                    .volume("persistentVolumeClaim", "claimName", "data"),
            new Manifest("apps/v1", "StatefulSet", "db")
                    .in("shop")
                    .with("status", Map.of("replicas", 1, "updatedReplicas", 1, "availableReplicas", 1)),
            PodJson.pod("agent-x").ownedBy("DaemonSet", "agent").waiting("ErrImagePull", "429 Too Many Requests"),
            PodJson.pod("report-29400000-x")
                    .ownedBy("Job", "report-29400000")
                    .waiting("InvalidImageName", "invalid reference format"),
            Manifest.claim("shop", "data", "pv")
                    .with("metadata.deletionTimestamp", T0)
                    .with("metadata.finalizers", List.of("kubernetes.io/pvc-protection")),
            new Manifest("v1", "Namespace", "old")
                    .with("metadata.deletionTimestamp", T0)
                    .with(
                            "status.conditions",
                            List.of(Map.of(
                                    "type",
                                    "NamespaceDeletionDiscoveryFailure",
                                    "status",
                                    "True",
                                    "message",
                                    "metrics.k8s.io/v1beta1: stale"))),
            PodJson.pod("gone").event("Failed", "Failed to pull image \"a\": 401 Unauthorized", 0, 100),
            PodJson.pod("finished").event("Started", "Started container main", 0, 0));

    private Shell run(String command, Manifest... more) throws IOException {
        Path dump = Files.writeString(
                directory.resolve("dump"),
                Stream.concat(CLUSTER.stream(), Stream.of(more))
                        .map(Manifest::json)
                        .collect(joining("\n")));
        return Cli.run(Stream.concat(
                        Stream.of(command.split(" ")), Stream.of("-f", dump.toString(), "--now", at(150).toString()))
                .toArray(String[]::new));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   why deploy/web             | 1 | deployment shop/web has 1 incident: ImageNotFound; 1 of 1 updated, 1 available, 1 old; 1 ready, 1 not ready
   why statefulset.apps/db    | 0 | statefulset shop/db is healthy: it is rolled out
   why ds/agent               | 1 | has no Ready pod; shop/agent-x is failing to start
   why cronjob/report         | 1 | ImageNameInvalid
   why job/report-29400000    | 1 | ImageNameInvalid
   why node/node-1            | 1 | has 2 incidents; it is Ready
   why node/node-2            | 1 | node node-2 has stopped reporting
   why node/node-3            | 0 | node node-3 is healthy
   why ns/old                 | 1 | is stuck terminating; metrics.k8s.io/v1beta1: stale
   why ns/shop                | 1 | has 2 incidents
   why pvc/data               | 1 | is stuck terminating; it is used by db-0; kubernetes.io/pvc-protection
   why gone                   | 1 | shop/gone has gone, and its Events show ImageUnauthorized
   why finished               | 2 | shop/finished has gone; Started container main
   why deploy/db              | 2 | found neither deployment db nor any pod of it
   why deploy/web -n other    | 2 | found neither
   why svc/web                | 2 | is not NAME or pod/NAME, deploy/
   check -l app=web           | 1 | 1 incident among 2 pods with app=web
   check -l app=db            | 0 | Nothing found among 1 pod with app=db
   check -l app=wbe           | 2 | there is no pod with app=wbe
   check --node node-1 -l app | 1 | 1 incident among 2 pods with app on node-1
   check --node node-2        | 2 | Nothing found among 0 pods on node-2; is not Ready
   check --node node-9        | 2 | there is no pod on node-9
   """)
    void eachSaysWhatIsWrongWithItsOwn(String command, int exitCode, String phrases) throws IOException {
        Shell result = run(command);

        assertThat(result.out() + result.err()).containsSubsequence(phrases.split("; "));
        assertThat(result.exitCode()).isEqualTo(exitCode);
    }

    @Test
    void namesakesNeedANamespace() throws IOException {
        assertThat(run("why deploy/web", replica("twin", "a").in("staging")).err())
                .contains("choose with -n from: shop, staging");
    }

    @Test
    void theJsonHasTheFindingsAndWhatStillServes() throws IOException {
        Tree json = Json.parse(run("why deploy/web -o json").out());

        assertThat(json.list("findings"))
                .extracting(finding -> finding.text("subject", "name"))
                .containsExactly("new");
        assertThat(json.number("podCounts", "ready")).isEqualTo(1);
        assertThat(json.isTrue("healthy")).isFalse();
    }

    @Test
    void whatMayBeAmissIsShownAndNotCalledHealthy() throws IOException {
        Manifest node = Manifest.node("node-4", "True", at(-900))
                .with(
                        "status.conditions",
                        List.of(
                                Map.of("type", "Ready", "status", "True"),
                                Map.of("type", "KernelDeadlock", "status", "True")));
        Manifest namespace = new Manifest("v1", "Namespace", "batch");
        Manifest job = new Manifest("batch/v1", "Job", "load")
                .in("batch")
                .with("status.conditions", List.of(Map.of("type", "Failed", "status", "True")));
        PodJson failed = PodJson.pod("load-x")
                .in("batch")
                .ownedBy("Job", "load")
                .neverRestarts()
                .exited(3, 1)
                .phase("Failed");

        assertThat(run("why node/node-4", node).out())
                .contains("KernelDeadlock is True")
                .doesNotContain("healthy");
        assertThat(run("why ns/batch", namespace, Manifest.claim("batch", "data", ""))
                        .out())
                .contains("claims with no volume: data")
                .doesNotContain("healthy");
        assertThat(run("why ns/batch", namespace, failed).out())
                .contains("batch/load-x has failed")
                .doesNotContain("healthy");
        assertThat(run("why job/load", job, failed).out().replaceAll("\\s+", " "))
                .contains("exit code 3", "kubectl -n batch logs load-x");
        assertThat(run("why ds/none", new Manifest("apps/v1", "DaemonSet", "none").in("shop"))
                        .out())
                .contains("no node is meant to run it")
                .doesNotContain("healthy");
    }

    @ParameterizedTest
    @CsvSource({
        "NetworkingReady,True,0,is healthy",
        "NetworkingReady,False,1,NetworkingReady is False",
        "KernelDeadlock,True,1,KernelDeadlock is True",
        "UpdatePending,True,0,UpdatePending is True",
        "KernelDeadlock,False,0,is healthy"
    })
    void aNodesAddedConditionsAreReadTheRightWayRound(String type, String status, int exitCode, String phrase)
            throws IOException {
        Shell result = run(
                "why node/eks",
                new Manifest("v1", "Node", "eks")
                        .with(
                                "status.conditions",
                                List.of(
                                        Map.of("type", "Ready", "status", "True"),
                                        Map.of("type", type, "status", status))));

        assertThat(result.out()).contains(phrase);
        assertThat(result.exitCode()).isEqualTo(exitCode);
    }

    @ParameterizedTest
    @CsvSource({
        "Forbid,-600,1,is skipping its schedule: Job tick-1 began 12m30s ago",
        "Allow,-600,0,is running a Job",
        "Forbid,120,0,is running a Job"
    })
    void aRunThatHangsIsSaidToMakeItsCronJobSkip(String policy, long began, int exitCode, String phrase)
            throws IOException {
        Shell result = run(
                "why cronjob/tick",
                new Manifest("batch/v1", "CronJob", "tick")
                        .in("shop")
                        .with("spec", Map.of("schedule", "* * * * *", "concurrencyPolicy", policy))
                        .with(
                                "status",
                                Map.of("lastScheduleTime", at(began), "active", List.of(Map.of("name", "tick-1")))));

        assertThat(result.out()).contains(phrase);
        assertThat(result.exitCode()).isEqualTo(exitCode);
    }

    @ParameterizedTest
    @CsvSource({"2,1", "0,0"})
    void aWorkloadThatWantsPodsAndHasNoneReadyIsInTrouble(int replicas, int exitCode) throws IOException {
        assertThat(run(
                                "why deploy/api",
                                new Manifest("apps/v1", "Deployment", "api")
                                        .in("shop")
                                        .with("spec.replicas", replicas))
                        .exitCode())
                .isEqualTo(exitCode);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    Allow   | false | -9000 | -9000 | has since missed 30 runs
    Allow   | false |       |       | has never run, and has missed
    Replace | true  | 0     | -9000 | runs that did not succeed
    """)
    void aCronJobThatNoLongerGetsItsWorkDoneIsInTrouble(
            String policy, boolean active, Long scheduled, Long succeeded, String state) throws IOException {
        Manifest cronJob = new Manifest("batch/v1", "CronJob", "tick")
                .in("shop")
                .with("metadata.creationTimestamp", at(-90_000))
                .with("spec", Map.of("schedule", "*/5 * * * *", "concurrencyPolicy", policy))
                .with(
                        "status",
                        scheduled == null
                                ? Map.of()
                                : Map.of(
                                        "lastScheduleTime",
                                        at(scheduled),
                                        "lastSuccessfulTime",
                                        at(succeeded),
                                        "active",
                                        active ? List.of(Map.of("name", "tick-1")) : List.of()));
        Shell result = run("why cronjob/tick", cronJob);
        assertThat(result.exitCode()).as(result.toString()).isOne();
        assertThat(result.out().replaceAll("\\s+", " ")).contains(state);
    }
}
