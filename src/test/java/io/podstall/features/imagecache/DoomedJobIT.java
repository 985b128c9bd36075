package io.podstall.features.imagecache;

import static io.podstall.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Tree;
import io.podstall.testing.Daemon;
import io.podstall.testing.Fledged;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.NodeCluster;
import io.podstall.testing.Podstall;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@Needs(Need.NODE)
class DoomedJobIT {
    @AutoClose
    private static final NodeCluster CLUSTER = new NodeCluster();

    @Test
    void aDeleteJobWithTheWrongHostPathTypeFailsWithinThirtySecondsButOnlyWhenEnforced() {
        CLUSTER.install(Fledged.CRD);
        Stream.of("dry", "real").forEach(CLUSTER::createNamespace);
        try (Podstall dry = Podstall.start(CLUSTER, "", "watch", "-n", "dry").ready();
                Podstall real = Podstall.start(
                                CLUSTER, "remediate: {failCachePod: {mode: enforce}}", "watch", "-n", "real")
                        .ready();
                Daemon stream = new Daemon(
                        CLUSTER.command(
                                "kubectl",
                                "get",
                                "pods",
                                "-n",
                                "real",
                                "-w",
                                "-o",
                                "go-template={{.status.phase}}"
                                        + "{{range .status.containerStatuses}} {{.state.terminated.reason}} {{.state.terminated.finishedAt}}{{end}}{{\"\\n\"}}"),
                        CLUSTER.directory)) {
            CLUSTER.startDoomedPurge("dry");
            Tree job = CLUSTER.startDoomedPurge("real");

            // The kubelet may overwrite the reason later, so it is read where the controller reads it: from the stream.
            Instant failedAt = Instant.parse(stream.awaitLog("Failed HostPathInvalid (\\S+)\n"));

            assertThat(Duration.between(job.time("metadata", "creationTimestamp"), failedAt))
                    .isLessThanOrEqualTo(Duration.ofSeconds(30));
            eventually(() -> assertThat(CLUSTER.get("/apis/batch/v1/namespaces/real/jobs/base-1")
                            .list("status", "conditions"))
                    .anyMatch(condition -> condition.text("type").equals("Failed")));
            assertThat(CLUSTER.get("/api/v1/namespaces/real/pods").list("items"))
                    .hasSize(1);
            assertThat(real.findings("kind=PhaseRegression")).isEmpty();
            assertThat(real.actions("")).hasSize(1);

            eventually(() -> assertThat(dry.actions("action=failCachePod&outcome=DryRun"))
                    .hasSize(1));
            assertThat(CLUSTER.sh("kubectl get pods -n dry -o jsonpath={.items[*].status.phase}"))
                    .isEqualTo("Pending");
        }
    }
}
