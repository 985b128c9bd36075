package io.podstall.deploy;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Waiting.eventually;
import static io.podstall.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.testing.Alertmanager;
import io.podstall.testing.ControlPlane;
import io.podstall.testing.InstalledChart;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.PodJson;
import io.podstall.testing.Podstall;
import io.podstall.testing.Prometheus;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One fault through a widening, a rolling upgrade and the loss of both replicas, as its receivers hear of it. */
@Needs({Need.CONTROL_PLANE, Need.PROMETHEUS, Need.ALERTMANAGER, Need.HELM})
class HandoverIT {
    private static final String SETTINGS = "{detect: {transientStartFailureAfter: 0s}, publish: {history: true}}";
    private static final int APPS = 6;

    @AutoClose
    private static final ControlPlane CLUSTER = new ControlPlane();

    @TempDir
    private Path directory;

    @AutoClose
    private Alertmanager alertmanager;

    @AutoClose
    private Prometheus prometheus;

    private final List<Podstall> replicas = new ArrayList<>();
    private InstalledChart chart;

    @BeforeEach
    void install() throws IOException {
        CLUSTER.createNamespace("shop");
        CLUSTER.createNamespace("search");
        IntStream.range(0, APPS).forEach(n -> CLUSTER.plant(Manifest.node("node-" + n, "True", T0)));
        chart = InstalledChart.in(CLUSTER, "watch");
        alertmanager = new Alertmanager(directory);
        prometheus = new Prometheus(directory, "replicas=2", alertmanager);
    }

    @AfterEach
    void stopReplicas() {
        replicas.forEach(Podstall::close);
    }

    /** The first is the shop's. */
    private static PodJson pod(int app) {
        return PodJson.spec("app" + app)
                .in(app == 0 ? "shop" : "search")
                .on("node-" + app)
                .image("registry.example/app" + app + ":1")
                .waiting("ErrImagePull", "dial tcp 192.0.2.4:443: connect: connection refused");
    }

    private Podstall start() throws IOException {
        Podstall replica = chart.startReplica(SETTINGS);
        replicas.add(replica);
        prometheus.scrape(replicas.toArray(Podstall[]::new));
        return replica;
    }

    private void stop(Podstall replica) {
        replica.terminate();
        replicas.remove(replica);
    }

    /** Of the shop's alert and the outage's. Whether another team's fires before the blame widens is a matter of timing. */
    private List<String> heard() {
        return alertmanager.notifications().stream()
                .flatMap(sent -> sent.list("alerts").stream()
                        .map(alert -> sent.text("receiver") + ": " + alert.text("status") + " "
                                + alert.text("labels", "blame")))
                .filter(news -> !news.matches(".*/app[1-9]:1"))
                .distinct()
                .toList();
    }

    private static String storedHistory() {
        return CLUSTER.sh(
                "kubectl -n watch get secret podstall-history -o jsonpath='{.data.history\\.json\\.gz}' | base64 -d | gunzip || true");
    }

    /** Waits until the rules have been evaluated several times with the condition true. */
    private void awaitSteady(String condition) {
        String fromNow = "(%s) and on () vector(time()) > %d"
                .formatted(condition, Instant.now().getEpochSecond());
        until(() -> !prometheus
                .query("count_over_time((" + fromNow + ")[5s:250ms]) >= 12")
                .isEmpty());
    }

    @Test
    void noReceiverHearsThatItHasEndedUntilItHas() throws IOException {
        List<String> firing = List.of("shop: firing registry.example/app0:1", "platform: firing registry.example");
        Podstall old = start();
        CLUSTER.plant(pod(0));
        until(() -> heard().contains(firing.get(0)));
        String link = alertmanager.notifications().get(0).text("commonAnnotations", "incident_url");

        IntStream.range(1, APPS).forEach(app -> CLUSTER.plant(pod(app)));
        until(() -> heard().contains(firing.get(1)));

        // What is left of the outage would be no outage to a replica that had not been told.
        IntStream.range(2, APPS).forEach(app -> CLUSTER.delete(pod(app), 0));
        until(() -> storedHistory().contains("fadingSince"));
        Podstall upgraded = start();
        stop(old);
        until(() -> upgraded.metric("podstall_leader") == 1);
        awaitSteady("count(podstall_ready) == 1");

        stop(upgraded);
        awaitSteady("absent(podstall_ready)");
        start();
        awaitSteady("podstall_leader == 1");
        assertThat(prometheus.query("ALERTS{blame=~'registry.example(/app0:1)?', alertstate='firing'}"))
                .hasSize(2);
        assertThat(heard()).isEqualTo(firing);

        Stream.of(0, 1).forEach(app -> CLUSTER.report(pod(app).running()));
        eventually(() -> assertThat(heard().subList(2, heard().size()))
                .containsExactlyInAnyOrder(
                        "shop: resolved registry.example/app0:1", "platform: resolved registry.example"));
        assertThat(alertmanager.notifications())
                .filteredOn(sent -> sent.text("receiver").equals("shop"))
                .extracting(sent -> sent.text("commonAnnotations", "incident_url"))
                .containsOnly(link);
        assertThat(link).contains("#incident=");
    }
}
