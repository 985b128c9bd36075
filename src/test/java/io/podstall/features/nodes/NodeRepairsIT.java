package io.podstall.features.nodes;

import static io.podstall.testing.Waiting.eventually;
import static io.podstall.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.rollout.Rollout;
import io.podstall.codec.Tree;
import io.podstall.features.Modules;
import io.podstall.features.nodes.ScriptedKubelets.Fault;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeMarks;
import io.podstall.model.objects.ObjectRef;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Times;
import io.podstall.testing.Answer;
import io.podstall.testing.ControlPlane;
import io.podstall.testing.InstalledChart;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.PodJson;
import io.podstall.testing.Podstall;
import io.podstall.testing.Shell;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A real API server, scheduler and controller manager, with 20 scripted kubelets and no more rights than the chart gives. With
 * {@code -Dpace=real}, every wait is the default one, and a runtime that hangs takes the kubelet's four minutes to show.
 */
@Needs({Need.CONTROL_PLANE, Need.SCHEDULER, Need.HELM})
class NodeRepairsIT {
    private static final boolean REAL_PACE = "real".equals(System.getProperty("pace"));
    private static final Duration PATIENCE = Duration.ofMinutes(REAL_PACE ? 40 : 2);
    private static final List<String> WORKLOADS = List.of("web", "api", "mail");
    private static final String BAD = "node-0";
    private static final Manifest BAD_NODE = new Manifest("v1", "Node", BAD);
    private static final String SHORT_WAITS =
            "detect: {transientStartFailureAfter: 2s, permanentStartFailureAfter: 2s}\n";

    @AutoClose
    private static final ControlPlane CLUSTER = ControlPlane.withScheduler();

    private static ScriptedKubelets kubelets;
    private static InstalledChart chart;
    private static final AtomicInteger SERIAL = new AtomicInteger();
    private final String namespace = "shop-" + SERIAL.incrementAndGet();

    @BeforeAll
    static void fillEveryNodeButOne() {
        kubelets = new ScriptedKubelets(CLUSTER, 20);
        for (int i = 1; i < 20; i++) {
            CLUSTER.create(PodJson.spec("filler-" + i)
                    .in("default")
                    .on("node-" + i)
                    .with("spec.containers.0.resources.requests", Map.of("cpu", "10", "memory", "40Gi")));
        }
        chart = InstalledChart.in(CLUSTER, "ops", "taintNode", "markNode", "movePod");
    }

    @AfterAll
    static void stopKubelets() throws Exception {
        kubelets.close();
    }

    private void deploy() {
        CLUSTER.createNamespace(namespace);
        for (String name : WORKLOADS) {
            PodJson pod = PodJson.spec(name)
                    .in(namespace)
                    .image("registry.example/" + name + ":1")
                    .with("spec.containers.0.resources.requests.cpu", "100m");
            CLUSTER.create(Manifest.workload("Deployment", pod).with("spec.replicas", 4));
        }
        until(() -> unfinished().isEmpty());
    }

    @AfterEach
    void recover() {
        kubelets.faults = pod -> null;
        CLUSTER.sh(
                "kubectl -n %s delete deployments --all; kubectl -n ops delete configmap podstall-ledger --ignore-not-found"
                        .formatted(namespace));
        if (!marks().equals(NodeMarks.NONE)) {
            Podstall.run(CLUSTER, "", "clear-nodes").ok();
        }
        until(() -> CLUSTER.get("/api/v1/namespaces/" + namespace + "/pods")
                .list("items")
                .isEmpty());
    }

    private static String configuration(String mode) {
        String after = REAL_PACE ? "" : ", after: 4s";
        return (REAL_PACE ? "" : SHORT_WAITS) + """
                remediate:
                  taintNode: {mode: %1$s%2$s}
                  markNode: {mode: %1$s%2$s}
                  movePod: {mode: %1$s%2$s}
                """.formatted(mode, after);
    }

    private void rollOut(Function<Pod, Fault> faults) {
        deploy();
        kubelets.faults = pod -> pod.namespace().equals(namespace)
                        && pod.containers().get(0).image().endsWith(":2")
                ? faults.apply(pod)
                : null;
        CLUSTER.sh(WORKLOADS.stream()
                .map(name -> "kubectl -n %s set image deploy/%s main=registry.example/%<s:2".formatted(namespace, name))
                .collect(Collectors.joining("\n")));
    }

    private void rollOutOntoAHungNode() {
        Fault hang = new Fault("FailedCreatePodSandBox", Fleet.HANG, REAL_PACE ? Duration.ofMinutes(4) : Duration.ZERO);
        rollOut(pod -> pod.node().equals(BAD) ? hang : null);
    }

    private List<String> unfinished() {
        return CLUSTER.get("/apis/apps/v1/namespaces/" + namespace + "/deployments").list("items").stream()
                .filter(one ->
                        Rollout.of(ObjectRef.Type.DEPLOYMENT, one).orElseThrow().phase() != Rollout.Phase.DONE)
                .map(one -> one.text("metadata", "name"))
                .toList();
    }

    private static NodeMarks marks() {
        return ((Node) ((Change.Put) Modules.ALL.decoders().decode(ResourceKind.NODE, CLUSTER.get(BAD_NODE))).object())
                .marks();
    }

    private static void patiently(Callable<Boolean> condition) {
        Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(250))
                .atMost(PATIENCE)
                .until(condition);
    }

    @Test
    void rolloutsFinishOnOtherNodesAndAPauseTakesEverythingBack() {
        try (Podstall podstall = chart.startReplica(configuration("enforce"))) {
            rollOutOntoAHungNode();
            Instant began = Instant.now();
            patiently(() -> unfinished().isEmpty());
            System.out.println(
                    "With the repairs, the rollouts took " + Times.format(Duration.between(began, Instant.now())));

            assertThat(marks().isTainted()).as(podstall.log()).isTrue();
            assertThat(marks().isMarked()).isEqualTo(!REAL_PACE);
            assertThat(CLUSTER.get(BAD_NODE).list("status", "conditions"))
                    .anyMatch(one -> one.text("type").equals("Ready"));
            assertThat(podstall.actions("outcome=Failed")).isEmpty();
            eventually(
                    () -> assertThat(podstall.metric("podstall_node_set_aside")).isEqualTo(1));

            try (Podstall laptop = Podstall.start(CLUSTER, "", "watch", "--state-namespace", "ops")
                    .ready()) {
                until(() -> laptop.actions("action=taintNode").stream()
                        .anyMatch(one -> one.text("detail").contains("holds the Lease")));
                assertThat(marks().isTainted()).isTrue();
            }

            CLUSTER.sh("kubectl -n ops annotate configmap podstall-ledger podstall.io/paused=true");
            until(() -> marks().equals(NodeMarks.NONE));
            assertThat(CLUSTER.get(BAD_NODE).list("status", "conditions"))
                    .anyMatch(one -> one.text("type").equals("Ready"));
        }
    }

    @Test
    void withoutTheRepairsTheyDoNotFinishUntilSomebodyAsksForThem() {
        try (Podstall podstall = chart.startReplica(configuration("dry-run"))) {
            rollOutOntoAHungNode();
            patiently(() -> !podstall.actions("action=movePod&outcome=DryRun").isEmpty());
            if (REAL_PACE) {
                Awaitility.await()
                        .during(Duration.ofMinutes(10))
                        .atMost(PATIENCE)
                        .pollInterval(Duration.ofSeconds(5))
                        .until(() -> !unfinished().isEmpty());
            }
            assertThat(unfinished()).isNotEmpty();
            assertThat(marks()).isEqualTo(NodeMarks.NONE);

            assertThat(byHand("repair", "node/" + BAD, "--dry-run").ok())
                    .contains("taintNode is proposed", "RuntimeUnresponsive");
            assertThat(byHand("repair", "node/" + BAD).exitCode())
                    .as("with no answer to its question")
                    .isEqualTo(1);
            assertThat(marks()).isEqualTo(NodeMarks.NONE);

            CLUSTER.sh("kubectl taint node " + BAD + " example.com/other=1:PreferNoSchedule");
            assertThat(byHand("repair", "node/" + BAD, "--yes").ok()).contains("taintNode Done");
            assertThat(CLUSTER.get(BAD_NODE).list("spec", "taints").stream()
                            .map(taint -> taint.text("key") + "=" + taint.text("value")))
                    .containsExactly("example.com/other=1", "podstall.io/unfit=manual");
            CLUSTER.sh("kubectl taint node " + BAD + " example.com/other-");
            assertThat(byHand("repair", "node/" + BAD, "--yes").out()).contains("is tainted already");
            assertThat(CLUSTER.sh("kubectl describe node " + BAD)).contains("admin asked for taintNode");

            String pod =
                    podstall.actions("action=movePod&outcome=DryRun").get(0).text("subject", "name");
            CLUSTER.sh("kubectl -n ops annotate configmap podstall-ledger podstall.io/paused=true");
            assertThat(byHand("repair", "pod/" + pod, "-n", namespace, "--yes").out())
                    .contains("(Paused)");
            CLUSTER.sh("kubectl -n ops annotate configmap podstall-ledger podstall.io/paused-");
            assertThat(byHand("repair", "pod/" + pod, "-n", namespace, "--yes").ok())
                    .contains("movePod Done");
            assertThat(marks().isTainted()).as("beside a service in dry run").isTrue();
        }
    }

    private static Shell byHand(String... arguments) {
        return Podstall.run(CLUSTER, REAL_PACE ? "" : SHORT_WAITS, arguments);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Registry | Failed                 | Failed to pull image: dial tcp 192.0.2.1:443: i/o timeout
            Cluster  | FailedCreatePodSandBox | Failed to create pod sandbox: plugin type="bridge" failed (add): no bridge
            Image    | Failed                 | Failed to pull image: manifest unknown
            """)
    void aFaultThatIsNoSingleNodesLeadsToNoWrite(String blame, String reason, String message) {
        try (Podstall podstall = chart.startReplica(configuration("enforce"))) {
            rollOut(pod -> new Fault(reason, message, Duration.ZERO));
            Duration longPastEveryWait = REAL_PACE ? Duration.ofMinutes(16) : Duration.ofSeconds(8);
            patiently(() -> {
                List<Tree> findings = podstall.findings("");
                return findings.size() >= 6
                        && findings.stream()
                                .allMatch(one -> Times.hasElapsed(longPastEveryWait, one.time("since"), Instant.now()));
            });

            assertThat(podstall.api("/api/v1/incidents").ok().list("incidents"))
                    .extracting(incident -> incident.text("blame", "kind"))
                    .containsOnly(blame);
            assertThat(podstall.actions("outcome=Done")).isEmpty();
            assertThat(CLUSTER.has(new Manifest("v1", "ConfigMap", "podstall-ledger").in("ops")))
                    .as("a ledger")
                    .isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''      | {"spec":{"taints":[{"key":"podstall.io/unfit","effect":"NoExecute"}]}} | may change no taint but
            ''      | {"spec":{"unschedulable":true}}                                        | may not cordon
            /status | {"status":{"conditions":[{"type":"Ready","status":"False"}]}}          | may change no condition but
            """)
    void theServiceCanForgeNoOtherTaintOrCondition(String subresource, String patch, String refusal) {
        Answer answer = CLUSTER.http(
                "PATCH",
                CLUSTER.read("server") + "/api/v1/nodes/node-1" + subresource,
                patch,
                "Authorization",
                "Bearer " + CLUSTER.sh("kubectl -n ops create token ops-podstall"),
                "Content-Type",
                "application/merge-patch+json");
        assertThat(answer.body()).contains(refusal);
    }
}
