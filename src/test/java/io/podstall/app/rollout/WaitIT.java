package io.podstall.app.rollout;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.testing.Daemon;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.NodeCluster;
import io.podstall.testing.PodJson;
import io.podstall.testing.Podstall;
import io.podstall.testing.Shell;
import io.podstall.testing.SlowRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real rollouts, followed with no more than a Role. They run side by side, since each mostly waits. */
@Needs(Need.NODE)
class WaitIT {
    @AutoClose
    private static final NodeCluster CLUSTER = new NodeCluster();

    @AutoClose
    private static final Daemon REGISTRY = SlowRegistry.start(CLUSTER);

    @AutoClose("shutdownNow")
    private static final ExecutorService THREADS = Executors.newCachedThreadPool();

    private static final Map<String, CompletableFuture<Shell>> RESULTS = new HashMap<>();

    @AutoClose
    private static Podstall late;

    private static PodJson pod(String name) {
        return PodJson.spec(name).in("default");
    }

    private static String[] waitFor(String object, String... flags) {
        return Stream.concat(
                        Stream.of("wait", object, "--kubeconfig", "/run/cluster/deployer", "-o", "json"),
                        Stream.of(flags))
                .toArray(String[]::new);
    }

    private static void follow(String object, String... flags) {
        RESULTS.put(
                object,
                CompletableFuture.supplyAsync(() -> Podstall.run(CLUSTER, "", waitFor(object, flags)), THREADS));
    }

    @BeforeAll
    static void rollOut() {

        REGISTRY.awaitLog("listening");
        CLUSTER.createNamespace("deploy");
        CLUSTER.sh("""
    kubectl create role deployer --verb=get,list,watch --resource=pods,events,deployments,replicasets,statefulsets,daemonsets,jobs
    kubectl create rolebinding deployer --role=deployer --serviceaccount=deploy:default
    kubectl create priorityclass dear --value=1
    kubectl config view --raw --flatten >/run/cluster/deployer
    export KUBECONFIG=/run/cluster/deployer
    kubectl config set-credentials deployer --token="$(kubectl create token default -n deploy)"
    kubectl config set-context --current --user=deployer
    """);
        CLUSTER.create(new Manifest("v1", "ResourceQuota", "small")
                .in("default")
                .with("spec.hard.pods", "0")
                .with(
                        "spec.scopeSelector.matchExpressions",
                        List.of(Map.of("scopeName", "PriorityClass", "operator", "In", "values", List.of("dear")))));
        Stream.of(
                        Manifest.workload("Deployment", pod("repaired").image(SlowRegistry.MISSING_TAG)),
                        Manifest.workload("Deployment", pod("late").volume("secret", "secretName", "late")),
                        Manifest.workload("Deployment", pod("typo")),
                        Manifest.workload("Deployment", pod("crash").runs("sleep 1; exit 3")),
                        Manifest.workload("Deployment", pod("quota").with("spec.priorityClassName", "dear")),
                        Manifest.workload("StatefulSet", pod("set").image(SlowRegistry.MISSING_TAG)),
                        Manifest.workload("DaemonSet", pod("daemon").image(SlowRegistry.MISSING_TAG)),
                        Manifest.workload(
                                "Deployment", pod("huge").with("spec.containers.0.resources.requests.cpu", "100")))
                .forEach(CLUSTER::create);
        CLUSTER.sh("kubectl create job once --image=" + PodJson.IMAGE + " -- true; kubectl rollout status deploy/typo");
        CLUSTER.sh("kubectl set image deploy/typo main=" + SlowRegistry.MISSING_TAG
                + "; kubectl set image deploy/repaired main=" + PodJson.IMAGE);
        Stream.of("deploy/repaired", "deploy/typo", "deploy/crash", "deploy/quota", "sts/set", "ds/daemon", "job/once")
                .forEach(WaitIT::follow);
        late = Podstall.begin(CLUSTER, waitFor("deploy/late"));
        late.awaitLog("ConfigMissing");
        CLUSTER.create(new Manifest("v1", "Secret", "late").in("default"));
        // Only now, as the others' starts could take up all of its time.
        follow("deploy/huge", "--timeout", "12s");
    }

    @ParameterizedTest
    @CsvSource({
        "deploy/repaired, 0, Done,     ''",
        "job/once, 0, Done, ''",
        "deploy/typo,     1, Failed,   ImageNotFound",
        "sts/set, 1, Failed, ImageNotFound",
        "ds/daemon, 1, Failed, ImageNotFound",
        "deploy/crash,    1, Failed,   ExitedWithError",
        "deploy/quota, 1, Failed, QuotaExceeded",
        "deploy/huge, 2, TimedOut, InsufficientResource"
    })
    void eachEndsAsItShouldWithItsCause(String object, int exitCode, String outcome, String cause) {
        Shell result = RESULTS.get(object).join();

        assertThat(result.exitCode()).as(result.err() + result.out()).isEqualTo(exitCode);
        Tree json = Json.parse(result.out());
        assertThat(json.text("outcome")).isEqualTo(outcome);
        assertThat(json.list("incidents").stream()
                        .map(incident -> incident.text("cause"))
                        .collect(joining()))
                .isEqualTo(cause);
    }

    @Test
    void progressNamesWhatItRidesOut() {
        assertThat(late.exitCodeWithin(Duration.ofMinutes(5))).as(late.log()).isZero();
        assertThat(late.log()).contains("1 pod cannot start (ConfigMissing)", "\"outcome\": \"Done\"");
        assertThat(Json.parse(late.log().substring(late.log().indexOf("{\n"))).list("incidents"))
                .isEmpty();
    }

    @Test
    void progressGoesToStandardError() {
        assertThat(RESULTS.get("deploy/huge").join().err()).containsPattern("podstall: \\S+: .*huge ");
    }

    @Test
    void whySaysWhatFailsAndWhatStillServes() {
        RESULTS.get("deploy/typo").join();

        Shell why = Podstall.run(CLUSTER, "", "why", "deploy/typo");

        assertThat(why.exitCode()).isEqualTo(1);
        assertThat(why.out()).contains("deployment default/typo has 1 incident: ImageNotFound", "1 ready, 1 not ready");
        assertThat(Podstall.run(CLUSTER, "", "check", "-l", "app in (typo,absent)")
                        .out())
                .startsWith("1 incident among 2 pods with app in (typo,absent)");
    }
}
