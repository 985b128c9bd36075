package io.podstall.cli;

import static io.podstall.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.NodeCluster;
import io.podstall.testing.PodJson;
import io.podstall.testing.Podstall;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Faults that show only beside what a workload is meant to have, each caused for real and then ended. */
@Needs(Need.NODE)
class WorkloadFaultsIT {
    private static final String QUICK =
            "{detect: {readinessLostAfter: 3s, deletionBlockedAfter: 3s, createFailureAfter: 3s, permanentStartFailureAfter: 3s}}";

    @AutoClose
    private final NodeCluster cluster = new NodeCluster();

    private static PodJson pod(String name) {
        return PodJson.spec(name).in("default");
    }

    private static List<String> named(List<Tree> findings) {
        return findings.stream()
                .map(finding -> finding.text("subject", "name").replaceFirst("-.*", "") + " " + finding.text("kind")
                        + "/" + finding.text("cause"))
                .toList();
    }

    private static void expect(Podstall watch, String... findings) {
        eventually(() -> assertThat(named(watch.findings(""))).containsExactlyInAnyOrder(findings));
    }

    private void startServers() {
        cluster.sh("mkdir /run/cluster/flags; touch /run/cluster/flags/up");
        PodJson api = pod("api")
                .volume("hostPath", "path", "/run/cluster/flags")
                .with(
                        "spec.containers.0.readinessProbe",
                        Map.of("exec", Map.of("command", List.of("cat", "/data/up")), "periodSeconds", 1));
        cluster.create(Manifest.workload("Deployment", api).with("spec.replicas", 2));
        cluster.sh("kubectl create pdb api --selector app=api --min-available 2; kubectl rollout status deploy/api");
    }

    private void blockDeletions() {
        cluster.createNamespace("leaving");
        cluster.create(new Manifest("v1", "ConfigMap", "held")
                .in("leaving")
                .with("metadata.finalizers", List.of("example.com/keep")));
        cluster.create(new Manifest("v1", "PersistentVolume", "pv")
                .with(
                        "spec",
                        Map.of(
                                "capacity",
                                Map.of("storage", "1Gi"),
                                "accessModes",
                                List.of("ReadWriteOnce"),
                                "hostPath",
                                Map.of("path", "/run/cluster/flags"))));
        cluster.create(Manifest.claim("default", "data", "pv"));
        PodJson user = pod("user").volume("persistentVolumeClaim", "claimName", "data");
        cluster.create(user);
        cluster.awaitPhase(user, "Running");
        cluster.create(new Manifest("apiregistration.k8s.io/v1", "APIService", "v1.dead.example.com")
                .with(
                        "spec",
                        Map.of(
                                "group",
                                "dead.example.com",
                                "version",
                                "v1",
                                "groupPriorityMinimum",
                                1,
                                "versionPriority",
                                1,
                                "insecureSkipTLSVerify",
                                true,
                                "service",
                                Map.of("namespace", "default", "name", "absent"))));
        cluster.sh(
                "kubectl wait --for condition=Available=False apiservice/v1.dead.example.com; kubectl delete --wait=false pvc/data ns/leaving");
    }

    private void refuseAReplicaSet() {
        cluster.createNamespace("full");
        cluster.sh(
                "kubectl -n full create quota sets --hard count/replicasets.apps=0; kubectl -n full wait --for jsonpath={.status.hard} quota/sets");
        cluster.create(Manifest.workload("Deployment", pod("refused").in("full")));
    }

    @Test
    void eachOpensAndEnds() {
        try (Podstall watch = Podstall.start(cluster, QUICK, "watch")) {
            startServers();
            watch.ready();

            cluster.sh("kubectl cordon node-1");
            expect(watch, "api DeletionBlocked/DisruptionBudget", "api DeletionBlocked/DisruptionBudget");
            String blocked = watch.findings("").get(0).text("subject", "name");
            assertThat(Podstall.run(cluster, QUICK, "why", blocked).out())
                    .contains("holds up a drain", "minAvailable: 2");
            cluster.sh("kubectl uncordon node-1");
            expect(watch);

            cluster.sh("rm /run/cluster/flags/up");
            cluster.create(new Manifest("batch/v1", "Job", "load")
                    .in("default")
                    .with("spec.backoffLimit", 0)
                    .with(
                            "spec.template.spec",
                            pod("").neverRestarts().runs("exit 3").tree().get("spec")));
            refuseAReplicaSet();
            blockDeletions();
            String[] faults = {
                "api Stalled/ReadinessLost",
                "api Stalled/ReadinessLost",
                "load JobFailed/ExitedWithError",
                "refused CreateFailure/QuotaExceeded",
                "data DeletionBlocked/ClaimInUse",
                "leaving DeletionBlocked/ApiUnavailable"
            };
            expect(watch, faults);
            assertThat(named(Json.parse(Podstall.run(cluster, QUICK, "check", "-A", "-o", "json")
                                    .out())
                            .list("findings")))
                    .containsExactlyInAnyOrder(faults);

            cluster.sh(
                    "touch /run/cluster/flags/up; kubectl delete apiservice/v1.dead.example.com job/load pod/user; kubectl -n full delete deploy/refused");
            cluster.sh("kubectl wait --for condition=Ready pod -l app=api");
            cluster.script("kubelet", "stop").ok();
            eventually(() -> assertThat(named(watch.findings("name=leaving")))
                    .containsExactly("leaving DeletionBlocked/NamespaceContent"));
            cluster.sh("kubectl -n leaving patch cm held -p '{\"metadata\":{\"finalizers\":null}}'");
            expect(watch, "api Stalled/NodeUnreachable", "api Stalled/NodeUnreachable");
            assertThat(watch.api("/api/v1/incidents").ok().list("incidents"))
                    .extracting(incident -> incident.text("blame", "name") + " " + incident.text("impact"))
                    .containsExactly("node-1 down");

            cluster.script("kubelet", "start").ok();
            expect(watch);
        }
    }
}
