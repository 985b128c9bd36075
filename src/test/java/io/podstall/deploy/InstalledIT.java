package io.podstall.deploy;

import static io.podstall.testing.Waiting.eventually;
import static io.podstall.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.testing.Answer;
import io.podstall.testing.Daemon;
import io.podstall.testing.Fledged;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.NodeCluster;
import io.podstall.testing.PodJson;
import io.podstall.testing.Shell;
import io.podstall.testing.Shipped;
import java.io.File;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The chart, the image that Jib builds and a real Prometheus, on the one-node cluster. */
@Needs({Need.NODE, Need.HELM, Need.PROMETHEUS})
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class InstalledIT {
    private static final String VALUES = """
            agent: {enabled: true}
            networkPolicy: {enabled: true}
            dashboards: {enabled: true}
            config:
              detect: {stuckTerminatingAfter: 10s, permanentStartFailureAfter: 5s, unexplainedStartAfter: 40s, orphanAfter: 10s}
            """;

    @AutoClose
    private static final NodeCluster CLUSTER = new NodeCluster();

    @AutoClose
    private static Daemon prometheus;

    @BeforeAll
    static void installAndCauseTheFiveFailures() {

        CLUSTER.install(Fledged.CRD);
        CLUSTER.startHealthyPods();
        CLUSTER.installChart(VALUES);
        startPrometheus();

        CLUSTER.createNamespace("cache");
        CLUSTER.startDoomedPurge("cache");
        CLUSTER.create(Fledged.cache("cache", "tools", Map.of(), PodJson.IMAGE)
                .with("status", Fledged.status("Succeeded", "Create", Instant.now(), Instant.now())));
        CLUSTER.plantOrphan("gone", "volumes/kubernetes.io~csi/pvc-x", NodeCluster.WRITE_VOL_DATA);
        CLUSTER.create(PodJson.spec("missing-user").in("default").image(CLUSTER.imageWithUnknownUser()));
        CLUSTER.deleteWhileBusy(PodJson.spec("busy").in("default"));
        PodJson job = PodJson.spec("job").in("default").neverRestarts().runs("true");
        CLUSTER.create(job);
        CLUSTER.awaitPhase(job, "Succeeded");
        CLUSTER.report(job.phase("Pending"));
        until(() -> query("ALERTS{alertstate='firing'}").size() >= 5);
    }

    private static void startPrometheus() {
        List<String> targets = List.of(CLUSTER.sh("kubectl get pods -n podstall -o jsonpath="
                        + "'{range .items[*]}{.status.podIP}:{.spec.containers[0].ports[0].containerPort} {end}'")
                .split(" "));
        Path configuration = CLUSTER.write(
                "prometheus.yaml",
                Json.compact(Json.object(
                        "global", Map.of("scrape_interval", "2s", "evaluation_interval", "2s"),
                        "rule_files", List.of(Shell.PROJECT.resolve(Shipped.RULES)),
                        "scrape_configs",
                                List.of(Map.of(
                                        "job_name",
                                        "podstall",
                                        "honor_labels",
                                        true,
                                        "static_configs",
                                        List.of(Map.of("targets", targets)))))));
        prometheus = new Daemon(
                CLUSTER.command(
                        "prometheus",
                        "--config.file=" + configuration,
                        "--storage.tsdb.path=/run/prometheus",
                        "--web.listen-address=127.0.0.1:9090"),
                CLUSTER.directory);
        prometheus.awaitLog("ready to receive");
        until(() -> query("podstall_ready == 1 or podstall_agent_ready == 1").size() == 3);
    }

    private static List<Tree> query(String expression) {
        return CLUSTER.http(
                        "POST", "http://127.0.0.1:9090/api/v1/query", "query=" + URLEncoder.encode(expression, UTF_8))
                .ok()
                .list("data", "result");
    }

    @Test
    void eachFailureFiresItsAlertOnceAndHealthyPodsNone() {
        assertThat(query("ALERTS").stream()
                        .map(alert -> alert.get("metric"))
                        .map(labels -> Stream.of("alertname", "cause", "blame", "alertstate")
                                .map(labels::text)
                                .collect(joining(" "))))
                .containsExactlyInAnyOrder(
                        "PodstallStartFailure HostPathInvalid cache/base firing",
                        "PodstallStartFailure ImageUserMissing localhost/unknown-user:1 firing",
                        "PodstallStuckTerminating VolumeTeardown node-1 firing",
                        "PodstallOrphanedVolume Leftover node-1 firing",
                        "PodstallPhaseRegression LeftTerminalPhase default/job firing");
        assertThat(query("podstall_leader == 1")).hasSize(1);
        assertThat(query("podstall_actions_total{outcome='Failed'} > 0 or podstall_events_total{result='failed'} > 0"))
                .isEmpty();
        assertThat(query("podstall_actions_total{action='failCachePod',outcome='DryRun'} > 0"))
                .isNotEmpty();
    }

    @Test
    void everyDashboardQueryReturnsData() throws IOException {
        for (Tree dashboard : Shipped.dashboards()) {
            for (Tree panel : dashboard.list("panels")) {
                for (Tree target : panel.list("targets")) {
                    String expression = target.text("expr")
                            .replace("$__rate_interval", "1m")
                            .replace("$node", NodeCluster.NODE)
                            .replaceAll("\\$\\w+", ".*");
                    assertThat(query(expression))
                            .as("%s: %s", panel.text("title"), expression)
                            .isNotEmpty();
                }
            }
            for (String series : Shipped.matches(
                    "label_values\\((.+?), \\w+\\)", dashboard.get("templating").toString())) {
                assertThat(query(series.replace("$cluster", ".*"))).as(series).isNotEmpty();
            }
        }
    }

    /** Last, since the marks would raise an alert. The taint is one from podstall repair, which only the hook removes. */
    @Test
    @Order(Integer.MAX_VALUE)
    void theChartClearsTheNodesWhenARepairIsTurnedOffAndAtUninstall() {
        String release = " second -n second --timeout 2m";
        String chart =
                " deploy/chart --set 'tolerations[0].operator=Exists,replicas=1,config.remediate.taintNode.mode=enforce";
        Manifest node = new Manifest("v1", "Node", NodeCluster.NODE);
        CLUSTER.sh(
                "helm install" + release + chart
                        + ",config.remediate.markNode.mode=enforce' --create-namespace; kubectl -n second scale deploy --all --replicas 0");
        CLUSTER.sh("""
                kubectl taint node node-1 podstall.io/unfit=manual:NoSchedule
                kubectl patch node node-1 --subresource status -p '{"status":{"conditions":[{"type":"PodstallUnfit","status":"True"}]}}'
                """);

        CLUSTER.sh("helm upgrade" + release + chart + "'");
        assertThat(CLUSTER.get(node).get("status", "conditions").toString())
                .contains("Ready")
                .doesNotContain("PodstallUnfit");
        assertThat(CLUSTER.get(node).list("spec", "taints")).hasSize(1);

        CLUSTER.sh("helm uninstall" + release);
        assertThat(CLUSTER.get(node).list("spec", "taints")).isEmpty();
        assertThat(CLUSTER.sh("kubectl get clusterroles,clusterrolebindings -o name"))
                .doesNotContain("second");
    }

    @Test
    void theChartsRoleLetsTheHistoryBeStored() {
        until(() -> CLUSTER.get(new Manifest("v1", "Secret", "podstall-history").in("podstall"))
                .has("data"));

        eventually(() -> assertThat(query("max_over_time(podstall_history_failing[10s]) == 0"))
                .hasSize(2));
    }

    @Test
    void anAgentCanWriteNoOtherNodesReport() {
        String agent = CLUSTER.sh(
                "kubectl get pods -n podstall -l app.kubernetes.io/component=agent -o jsonpath={.items[0].metadata.name}");
        for (String binding : List.of("", " --bound-object-kind Pod --bound-object-name " + agent)) {
            Answer answer = CLUSTER.http(
                    "POST",
                    CLUSTER.read("server") + "/apis/podstall.io/v1alpha1/nodereports",
                    new Manifest("podstall.io/v1alpha1", "NodeReport", "node-2").json(),
                    "Content-Type",
                    "application/json",
                    "Authorization",
                    "Bearer " + CLUSTER.sh("kubectl create token podstall-agent -n podstall" + binding));
            assertThat(answer.body()).contains("only the NodeReport of the node that it runs on");
        }
    }

    @Test
    void theRunbooksCommandsThatOnlyReadAllWork() throws IOException {
        StringBuilder runbooks = new StringBuilder();
        for (File file : new File("runbooks").listFiles()) {
            runbooks.append(Files.readString(file.toPath()));
        }
        Set<String> commands =
                Shipped.matches("(?m)^(kubectl (?:-n \\S+ )?(?:get|describe|logs|auth) .*)", runbooks.toString());

        assertThat(commands).hasSizeGreaterThan(30);
        // One restart leaves a previous log, and is no finding.
        PodJson restarted = PodJson.spec("restarted")
                .in("cache")
                .runs("test -e /data/ran && exec sleep 9999; touch /data/ran; exit 1")
                .volume("emptyDir");
        CLUSTER.create(restarted);
        until(() -> CLUSTER.get(restarted).list("status", "containerStatuses").stream()
                .anyMatch(container -> container.has("state", "running") && container.has("lastState", "terminated")));
        CLUSTER.create(Manifest.claim("cache", "data", ""));
        CLUSTER.sh("kubectl -n cache create job ended --image " + PodJson.IMAGE
                + " -- true && kubectl -n cache wait job/ended --for condition=Complete --timeout 90s");
        CLUSTER.sh(
                "NS=cache CACHE=base NODE=node-1 POD=restarted CONTAINER=main CLAIM=data JOB=ended WORKLOAD=job/ended; "
                        + "set -x\n"
                        + commands.stream()
                                .map(command -> command + " >/dev/null")
                                .collect(joining("\n")));
    }
}
