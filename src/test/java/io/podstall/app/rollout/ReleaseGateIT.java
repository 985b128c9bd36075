package io.podstall.app.rollout;

import static io.podstall.testing.Waiting.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.NodeCluster;
import io.podstall.testing.PodJson;
import io.podstall.testing.Podstall;
import io.podstall.testing.Shell;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A release of two Deployments on a real node, of which one gets a wrong variable. */
@Needs(Need.NODE)
class ReleaseGateIT {
    @AutoClose
    private static final NodeCluster CLUSTER = new NodeCluster();

    private static final String PASSWORD = "tr0ub4dor";
    private static final String NEW_PASSWORD = "c0rrect-horse";
    private static final String WORKER =
            "echo logging in with $DB_PASSWORD; if [ $QUEUE_PORT != 5672 ]; then echo \"fatal: cannot reach amqp://app:$DB_PASSWORD@queue:$QUEUE_PORT with $DB_PASSWORD: connection refused\"; echo bye; exit 1; fi; touch /tmp/up; sleep 9999";
    private static final String LOG_LINE = "fatal: cannot reach amqp://app:***@queue:5673 with ***: connection refused";

    private static Shell good;
    private static Shell bad;
    private static CompletableFuture<Shell> killed;

    private static CompletableFuture<Shell> installed;

    /** A program that crashes until a Job is done. The Job is deleted the moment that it is. */
    private static Shell firstInstall() {
        Object shared = List.of(Map.of("name", "shared", "hostPath", Map.of("path", "/run/cluster")));
        Object mounts = List.of(Map.of("name", "shared", "mountPath", "/shared"));
        Function<PodJson, PodJson> sharing =
                pod -> pod.in("default").with("spec.volumes", shared).with("spec.containers.0.volumeMounts", mounts);
        PodJson migrate = PodJson.spec("migrate").runs("sleep 30; touch /shared/migrated");
        PodJson app = PodJson.spec("app").runs("test -f /shared/migrated && sleep 9999");
        CLUSTER.create(new Manifest("batch/v1", "Job", "migrate")
                .in("default")
                .with("spec.ttlSecondsAfterFinished", 0)
                .with(
                        "spec.template.spec",
                        sharing.apply(migrate)
                                .with("spec.restartPolicy", "Never")
                                .tree()
                                .get("spec")));
        CLUSTER.create(Manifest.workload("Deployment", sharing.apply(app)));
        return podstall("wait", "deploy/app", "job/migrate", "--stable", "2s");
    }

    private static String release(String port, String password) {
        PodJson worker = PodJson.spec("worker")
                .in("default")
                .runs(WORKER)
                .with(
                        "spec.containers.0.readinessProbe",
                        Map.of("exec", Map.of("command", List.of("test", "-f", "/tmp/up")), "periodSeconds", 1))
                .with(
                        "spec.containers.0.env",
                        List.of(
                                Map.of("name", "DB_PASSWORD", "value", password),
                                Map.of("name", "QUEUE_PORT", "value", port)));
        String manifests = Stream.of(
                        new Manifest("v1", "ConfigMap", "settings").in("default"),
                        Manifest.workload("Deployment", PodJson.spec("web").in("default")),
                        Manifest.workload("Deployment", worker))
                .map(manifest ->
                        manifest.with("metadata.labels.release", "shop").json())
                .collect(joining("\n"));
        CLUSTER.sh("kubectl apply -f " + CLUSTER.write("release.json", manifests));
        return manifests;
    }

    private static Shell podstall(String... arguments) {
        return Podstall.run(CLUSTER, "", arguments);
    }

    private static String flat(Shell result) {
        return result.out().replaceAll("\\s+", " ");
    }

    @BeforeAll
    static void rollOutTwice() {
        CLUSTER.create(Manifest.workload(
                "Deployment",
                PodJson.spec("doomed")
                        .in("default")
                        .with("spec.terminationGracePeriodSeconds", 1)
                        .with(
                                "spec.containers.0.livenessProbe",
                                Map.of("tcpSocket", Map.of("port", 7001), "periodSeconds", 3))));
        killed = CompletableFuture.supplyAsync(
                () -> podstall("wait", "deploy/doomed"), task -> new Thread(task).start());
        installed = CompletableFuture.supplyAsync(ReleaseGateIT::firstInstall, task -> new Thread(task).start());
        release("5672", PASSWORD);
        good = podstall("wait", "-l", "release=shop", "--stable", "2s");
        bad = Podstall.pipe(CLUSTER, release("5673", NEW_PASSWORD), "wait", "-f", "-");
    }

    @Test
    void aReleaseThatWorksPasses() {
        assertThat(good.exitCode()).as(good.toString()).isZero();
        assertThat(good.out()).startsWith("All 2 are done");
    }

    @Test
    void soDoesOneWhoseProgramCrashesUntilItsJobIsDoneAndGone() {
        assertThat(installed.join().exitCode()).as(installed.join().toString()).isZero();
    }

    @Test
    void waitFailsWithTheSubcauseAndTheChangeAndPrintsNoLog() {
        assertThat(bad.exitCode()).as(bad.toString()).isOne();
        assertThat(flat(bad))
                .contains(
                        "Done deployment default/web",
                        "Failed deployment default/worker",
                        "ExitedWithError/ConnectionRefused",
                        "env QUEUE_PORT: 5672 → 5673")
                .doesNotContain("cannot reach", PASSWORD, NEW_PASSWORD);
    }

    @Test
    void aSelectorMayMatchOnlyWhatIsNamedAsWell() {
        Shell result = podstall("wait", "deploy/web", "deploy/worker", "-l", "release=shop");
        assertThat(flat(result)).as(result.toString()).containsOnlyOnce("Failed deployment default/worker");
    }

    @Test
    void waitPrintsTheLogWhenAsked() {
        assertThat(flat(podstall("wait", "--logs", "deploy/worker"))).contains(LOG_LINE);
    }

    @Test
    void whyShowsTheLineAndTheChangeAndNoPassword() {
        Shell why = podstall("why", "deploy/worker");
        assertThat(flat(why))
                .contains(
                        LOG_LINE,
                        "Changed env QUEUE_PORT: 5672 → 5673 env DB_PASSWORD: changed, and is masked",
                        "kubectl -n default rollout undo deployment/worker --to-revision=1")
                .doesNotContain("bye");
        assertThat(why.toString() + podstall("why", "deploy/worker", "-o", "json"))
                .doesNotContain(PASSWORD, NEW_PASSWORD);
    }

    @Test
    void withoutTheRightToReadLogsItSaysSoAndGoesOn() {
        CLUSTER.sh("""
                kubectl create serviceaccount viewer
                kubectl create role viewer --verb=get,list --resource=pods,events,deployments,replicasets
                kubectl create rolebinding viewer --role=viewer --serviceaccount=default:viewer
                kubectl config view --raw --flatten >/run/cluster/viewer
                export KUBECONFIG=/run/cluster/viewer
                kubectl config set-credentials viewer --token="$(kubectl create token viewer)"
                kubectl config set-context --current --user=viewer
                """);
        assertThat(flat(podstall("why", "deploy/worker", "--kubeconfig", "/run/cluster/viewer")))
                .contains("no log was read: no permission to get pods/log", "5672 → 5673");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--output-directory /run/cluster/dump", ">/run/cluster/dump.txt"})
    void aDumpBringsItsLogs(String output) {

        eventually(() -> {
            CLUSTER.sh("kubectl cluster-info dump --namespaces default " + output);
            assertThat(flat(Podstall.run(
                            CLUSTER,
                            "detect: {crashLoopRestarts: 1}",
                            "check",
                            "-f",
                            output.substring(output.indexOf('/')))))
                    .contains("ExitedWithError/ConnectionRefused", LOG_LINE);
        });
    }

    @Test
    void aPodThatIsReadyWhileItsLivenessProbeFailsIsNoPass() {
        assertThat(killed.join().exitCode()).as(killed.join().toString()).isOne();
        assertThat(killed.join().out()).contains("LivenessProbeFailed");
    }
}
