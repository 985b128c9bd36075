package io.podstall.deploy;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.testing.Cluster;
import io.podstall.testing.ControlPlane;
import io.podstall.testing.Fledged;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.PodJson;
import io.podstall.testing.Podstall;
import io.podstall.testing.Shell;
import io.podstall.testing.Shipped;
import io.podstall.testing.Tools;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Needs({Need.CONTROL_PLANE, Need.PROMETHEUS})
class MetricsIT {
    @AutoClose
    private static final ControlPlane CLUSTER = new ControlPlane();

    /** Some metrics have a series only while something is wrong, so one of everything is made wrong. */
    @Test
    void theManualRulesAndDashboardsNameOnlyWhatIsExported(@TempDir Path root) throws IOException {
        Stream.of(Cluster.NODE_REPORT_CRD, Fledged.CRD).forEach(CLUSTER::install);
        Stream.of("node-1", "node-2")
                .forEach(node -> CLUSTER.plant(Manifest.node(node, "True", T0).listing("pause:1")));
        CLUSTER.sh("kubectl taint node node-2 podstall.io/unfit:NoSchedule");
        CLUSTER.create(new Manifest("podstall.io/v1alpha1", "NodeReport", "node-2").with("status.scannedAt", T0));
        CLUSTER.create(Fledged.cache("default", "base", Map.of(), Fledged.IMAGE));
        CLUSTER.stick(PodJson.spec("bare").in("default").on("node-1").exited(0, 1));
        Files.createDirectory(root.resolve("pods"));
        Set<String> documented =
                Shipped.matches("(?m)^\\| `(podstall_\\w+)`", Files.readString(Path.of("docs/api.md")));

        try (ServerSocket receiver = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Podstall watch = Podstall.start(
                                CLUSTER,
                                "{detect: {stuckTerminatingAfter: 0s, permanentStartFailureAfter: 0s}, publish: {events: true, history: true, webhooks: ['http://127.0.0.1:"
                                        + receiver.getLocalPort() + "']}}",
                                "watch")
                        .ready();
                Podstall agent = Podstall.start(
                                CLUSTER, "", "agent", "--node", "node-1", "--kubelet-root", root.toString())
                        .ready()) {
            for (String name : List.of("web", "second-workload")) {
                CLUSTER.plant(
                        PodJson.spec(name).in("default").on("node-1").waiting("ErrImagePull", "manifest unknown"));
                until(() -> !watch.findings("name=" + name).isEmpty());
            }
            until(() -> watch.metric("podstall_actions_held") > 0 && watch.metric("podstall_node_health") > 0);
            List<String> scrapes = List.of(
                    watch.probe("/metrics").body(), agent.probe("/metrics").body());

            assertThat(Shipped.matches("(?m)^(\\w+)[{ ]", String.join("", scrapes)))
                    .hasSameElementsAs(documented);
            scrapes.forEach(
                    scrape -> Shell.run(new ProcessBuilder(Tools.require("promtool"), "check", "metrics"), scrape)
                            .ok());
        }
        assertThat(Shipped.matches("(podstall_\\w+)", Json.compact(List.of(Shipped.alerts(), Shipped.dashboards()))))
                .hasSizeGreaterThan(20)
                .isSubsetOf(documented);
    }
}
