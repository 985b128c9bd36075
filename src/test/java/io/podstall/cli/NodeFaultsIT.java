package io.podstall.cli;

import static io.podstall.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.testing.Daemon;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.NodeCluster;
import io.podstall.testing.PodJson;
import io.podstall.testing.Podstall;
import io.podstall.testing.SlowRegistry;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@Needs(Need.NODE)
class NodeFaultsIT {
    private static final String QUICK =
            "detect: {stuckTerminatingAfter: 10s, permanentStartFailureAfter: 5s, transientStartFailureAfter: 25s, unexplainedStartAfter: 25s}";

    @AutoClose
    private static final NodeCluster CLUSTER = new NodeCluster();

    private static PodJson pod(String name) {
        return PodJson.spec(name).in("default");
    }

    @Test
    void realFaultsAreFoundAndHealthyPodsAreNot() {
        try (Podstall watch = Podstall.start(CLUSTER, QUICK, "watch").ready();
                Daemon registry = SlowRegistry.start(CLUSTER)) {
            PodJson late =
                    pod("late-secret-slow-pull").image(SlowRegistry.IMAGE).volume("secret", "secretName", "late");
            CLUSTER.create(late);
            CLUSTER.awaitEvent(late, "FailedMount");
            CLUSTER.create(new Manifest("v1", "Secret", "late").in("default"));
            CLUSTER.awaitEvent(late, "Pulling");
            CLUSTER.startHealthyPods();

            CLUSTER.create(
                    pod("host-path").volume("hostPath", "path", "/run/containerd/containerd.sock", "type", "File"));
            CLUSTER.create(pod("missing-user").image(CLUSTER.imageWithUnknownUser()));
            // It starts after the healthy pods and has the longest threshold, so by its finding theirs would be due.
            CLUSTER.create(pod("no-secret").volume("secret", "secretName", "never"));
            String mount = CLUSTER.deleteWhileBusy(pod("busy"));

            eventually(() -> assertThat(Podstall.causes(watch.findings("")))
                    .containsKeys("host-path", "missing-user", "no-secret", "busy"));
            Map<String, String> expected = Map.of(
                    "host-path",
                    "HostPathInvalid",
                    "missing-user",
                    "ImageUserMissing",
                    "no-secret",
                    "ConfigMissing",
                    "busy",
                    "VolumeTeardown");
            assertThat(Podstall.causes(watch.findings("resolved=true"))).isEqualTo(expected);
            assertThat(CLUSTER.get(late)
                            .list("status", "containerStatuses")
                            .get(0)
                            .text("state", "waiting", "reason"))
                    .isEqualTo("ContainerCreating");
            assertThat(Podstall.causes(Json.parse(Podstall.run(CLUSTER, QUICK, "check", "-o", "json")
                                    .out())
                            .list("findings")))
                    .isEqualTo(expected);

            CLUSTER.sh("umount " + mount);
            eventually(() -> assertThat(watch.findings("name=busy")).isEmpty());
        }
    }
}
