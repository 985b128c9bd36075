package io.podstall.deploy;

import static io.podstall.testing.Waiting.eventually;
import static io.podstall.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Tree;
import io.podstall.testing.Alertmanager;
import io.podstall.testing.Daemon;
import io.podstall.testing.FakeApiServer;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.PodJson;
import io.podstall.testing.Podstall;
import io.podstall.testing.Prometheus;
import io.podstall.testing.Scene;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From a fault to a receiver: two replicas, Prometheus with the chart's rules, and Alertmanager with the example. */
@Needs({Need.PROMETHEUS, Need.ALERTMANAGER, Need.HELM})
class PagingIT {
    private static final int NODES = 60;
    private static final long DAY = 86_400;
    private static final List<String> NAMESPACES = List.of("shop", "billing", "search");
    private static final String CONFIGURATION = """
            detect: {permanentStartFailureAfter: 0s, transientStartFailureAfter: 0s}
            publish: {ownerLabels: [team]}
            """;
    private static final String NO_NETWORK = "Failed to create pod sandbox: rpc error: code = Unknown desc = failed to"
            + " setup network for sandbox \"4f2a\": plugin type=\"calico\" failed (add): connection is unauthorized";

    @TempDir
    private static Path directory;

    @AutoClose
    private static final FakeApiServer CLUSTER = new FakeApiServer();

    @AutoClose
    private static Alertmanager alertmanager;

    @AutoClose
    private static Daemon first;

    @AutoClose
    private static Daemon second;

    @AutoClose
    private static Prometheus prometheus;

    @BeforeAll
    static void start() throws IOException {
        CLUSTER.put(
                new Manifest("v1", "Namespace", "shop"),
                new Manifest("v1", "Namespace", "billing").label("team", "payments"),
                new Manifest("v1", "Namespace", "search"));
        for (int node = 0; node < NODES; node++) {
            CLUSTER.put(
                    Manifest.node("node-" + node, "True", Scene.at(now() - DAY))
                            .label("topology.kubernetes.io/zone", "zone-" + node % 3),
                    started(pod("old", node, now() - DAY), now() - DAY));
        }
        Path kubeconfig = CLUSTER.kubeconfig(directory);
        Path configuration = Files.writeString(directory.resolve("podstall.yaml"), CONFIGURATION);
        first = replica(kubeconfig, configuration);
        second = replica(kubeconfig, configuration);
        alertmanager = new Alertmanager(directory);
        prometheus = new Prometheus(directory, "config.publish.ownerLabels={team}", alertmanager);
        prometheus.scrape(first, second);
    }

    private static Daemon replica(Path kubeconfig, Path configuration) {
        ProcessBuilder command = Podstall.launcher(
                "watch",
                "--kubeconfig=" + kubeconfig,
                "--config=" + configuration,
                "--metrics-address=127.0.0.1:0",
                "--api-address=127.0.0.1:0");
        return new Daemon(command, directory);
    }

    private static List<Tree> query(String expression) {
        return prometheus.query(expression);
    }

    private static long now() {
        return Duration.between(Scene.T0, Instant.now()).toSeconds();
    }

    /** Twenty Deployments, in three namespaces, each with a pod in every zone. */
    private static PodJson pod(String generation, int node, long created) {
        int app = node % 20;
        return PodJson.pod("app" + app + "-" + generation + node)
                .in(NAMESPACES.get(app % 3))
                .on("node-" + node)
                .image("registry.example/app" + app + ":1")
                .ownedBy("ReplicaSet", "app" + app + "-5d4f")
                .label("pod-template-hash", "5d4f")
                .with("metadata.creationTimestamp", Scene.at(created))
                .with("status.startTime", Scene.at(created));
    }

    private static PodJson started(PodJson pod, long second) {
        return pod.phase("Running")
                .state("running", "startedAt", Scene.at(second))
                .ready(true, second);
    }

    private static List<Tree> notifications(String cause) {
        return alertmanager.notifications().stream()
                .filter(sent -> sent.text("groupLabels", "cause").equals(cause))
                .toList();
    }

    private static Stream<Tree> alerts(String cause) {
        return notifications(cause).stream().flatMap(sent -> sent.list("alerts").stream());
    }

    /** Waits until Prometheus has this count from both replicas. */
    private static void awaitFailing(int pods) {
        String count = "sum(podstall_findings{cause=\"NetworkPluginFailed\"}) or vector(0)";
        until(() -> !query("(" + count + ") == " + 2 * pods).isEmpty());
    }

    @Test
    void aFaultThatSpreadsOverSixtyNodesPagesThePlatformAndResolvesOnce() {
        String cause = "NetworkPluginFailed";
        long[] created = new long[NODES];
        for (int node = 0; node < NODES; node++) {
            created[node] = now();
            PodJson pod = pod("new", node, created[node]);
            CLUSTER.put(pod, pod.event("FailedCreatePodSandBox", NO_NETWORK, created[node], created[node]));
            if (node < 6 || node % 6 == 5) {
                awaitFailing(node + 1);
            }
            if (node < 4) {
                // The worst case: the first nodes fail so slowly that each state has time to fire.
                String firing =
                        "sum(ALERTS{cause=\"%1$s\",alertstate=\"firing\"}) unless on () ALERTS{cause=\"%1$s\",alertstate=\"pending\"}";
                until(() -> !query(firing.formatted(cause)).isEmpty());
            }
        }
        eventually(() -> assertThat(alerts(cause).map(alert -> alert.text("annotations", "description")))
                .anyMatch(text ->
                        text.matches("\\d+ pods of \\d+ workloads cannot start: .*the cluster.*podstall why .*")));
        assertThat(query("podstall_incident_subjects{audience=\"platform\",namespace=\"\"}"))
                .hasSize(2);

        for (int node = 0; node < NODES; node++) {
            CLUSTER.put(started(pod("new", node, created[node]), now()));
            if (node % 10 == 9) {
                awaitFailing(NODES - node - 1);
            }
        }
        until(() -> query("ALERTS{cause=\"" + cause + "\"}").isEmpty());
        until(() -> alerts(cause).anyMatch(PagingIT::resolvesTheCluster));

        List<Tree> raised = query("count without (alertstate) (last_over_time(ALERTS{cause=\"" + cause + "\"}[10m]))");
        System.out.printf(
                "%d distinct alerts, in %d notifications%n",
                raised.size(), notifications(cause).size());
        assertThat(raised).hasSizeBetween(1, 3);
        assertThat(alerts(cause).filter(PagingIT::resolvesTheCluster)).hasSize(1);
        assertThat(alerts(cause)).noneMatch(alert -> alert.has("labels", "namespace"));
        assertThat(notifications(cause))
                .extracting(sent -> sent.text("receiver"))
                .containsOnly("platform");
    }

    private static boolean resolvesTheCluster(Tree alert) {
        return alert.text("status").equals("resolved")
                && alert.text("labels", "blame_kind").equals("Cluster");
    }

    @Test
    void aBadTagReachesItsTeamAndNoOther() {
        String cause = "ImageNotFound";
        for (int app : List.of(0, 1)) {
            String image = "registry.example/app" + app + ":typo";
            CLUSTER.put(pod("typo", app, now())
                    .ownedBy("ReplicaSet", "app" + app + "-7f9c")
                    .label("pod-template-hash", "7f9c")
                    .image(image)
                    .waiting(
                            "ErrImagePull", "failed to resolve reference \"" + image + "\": " + image + ": not found"));
        }

        until(() -> notifications(cause).size() >= 2);

        assertThat(notifications(cause))
                .extracting(sent -> String.join(
                        " ",
                        sent.text("receiver"),
                        sent.text("commonLabels", "namespace"),
                        sent.text("commonLabels", "workload"),
                        sent.text("commonLabels", "impact")))
                .containsExactlyInAnyOrder("shop shop app0 degraded", "payments billing app1 degraded");
        assertThat(alerts(cause)).hasSize(2).allSatisfy(alert -> {
            assertThat(alert.text("annotations", "description"))
                    .containsPattern("^1 pod of app.*podstall why app\\d-typo");
            assertThat(alert.text("annotations", "incident_url")).containsPattern("/#incident=\\w+$");
        });
    }
}
