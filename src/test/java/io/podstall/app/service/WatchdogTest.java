package io.podstall.app.service;

import static io.podstall.testing.Waiting.eventually;
import static io.podstall.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.features.Modules;
import io.podstall.model.objects.Change;
import io.podstall.output.publish.Address;
import io.podstall.testing.Answer;
import io.podstall.testing.FakeSource;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import io.podstall.testing.Shipped;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WatchdogTest {
    private final FakeSource source = new FakeSource();
    private Watchdog watchdog;

    @BeforeEach
    void start() {
        source.fail("cannot reach it");
        Address any = new Address("127.0.0.1", 0);
        Configuration defaults = Configuration.defaults(Modules.ALL);
        watchdog = Watchdog.start(
                new Watchdog.Parts("test", defaults.engine(), defaults.publish(), source, null, any, any, null));
    }

    @AfterEach
    void stop() {
        watchdog.close();
    }

    private Answer probe(String path) {
        return Answer.get("http://" + watchdog.metricsAddress() + path);
    }

    private Answer api(String path) {
        return Answer.get("http://" + watchdog.apiAddress() + "/api/v1/" + path);
    }

    private void deliverStuckPods(int count, int nodes) {
        for (int i = 0; i < count; i++) {
            source.accept(new Change.Put(PodJson.pod("pod-" + i)
                    .on("node-" + i % nodes)
                    .exited(0, 1)
                    .dueToGoAt(0, 30)
                    .decoded()));
        }
    }

    /** Each is an incident of its own. */
    private void deliverBadTags(int count) {
        IntStream.range(0, count)
                .forEach(i -> source.accept(new Change.Put(PodJson.pod("first-" + i)
                        .image("app:" + i)
                        .waiting("ErrImagePull", "manifest unknown")
                        .decoded())));
    }

    private void recover() {
        source.recover();
        until(() -> probe("/readyz").code() == 200);
    }

    @Test
    void whileBlindItIsAliveButNeitherReadyNorReassuring() {
        deliverStuckPods(1, 1);
        eventually(() -> assertThat(probe("/readyz")).isEqualTo(new Answer(503, "cannot reach it\n")));
        eventually(() ->
                assertThat(probe("/metrics").metric("podstall_pods_tracked")).isEqualTo(1));
        assertThat(probe("/livez").code()).isEqualTo(200);
        assertThat(probe("/metrics").body()).contains("podstall_ready 0").doesNotContain("podstall_findings{");
        assertThat(api("findings").code()).isEqualTo(503);

        recover();
        assertThat(api("findings").ok().list("findings")).hasSize(1);
    }

    @Test
    void pagesAndFilters() {
        deliverStuckPods(520, 4);
        recover();
        Tree first = api("findings").ok();
        Tree second = api("findings?continue=" + first.text("continue")).ok();
        assertThat(first.list("findings")).hasSize(500).doesNotContainAnyElementsOf(second.list("findings"));
        assertThat(second.list("findings")).hasSize(20);
        assertThat(second.has("continue")).isFalse();
        assertThat(api("findings?node=node-1&node=node-2&cause=VolumeTeardown")
                        .ok()
                        .text("total"))
                .isEqualTo("260");
        assertThat(api("incidents?node=node-1").ok().list("incidents"))
                .extracting(incident -> incident.text("subjects"))
                .containsExactly("520");
        assertThat(api("incidents?node=node-9").ok().list("incidents")).isEmpty();
    }

    @Test
    void resolvedFindingsAreShownOnRequest() {
        deliverStuckPods(1, 1);
        recover();
        source.accept(new Change.Remove(PodJson.pod("pod-0").exited(0, 1).decoded()));
        eventually(() -> assertThat(api("findings").ok().list("findings")).isEmpty());
        assertThat(api("findings?resolved=true").ok().list("findings"))
                .singleElement()
                .matches(finding -> finding.has("resolvedAt"));
        assertThat(probe("/metrics").body()).doesNotContain("node-0");
    }

    @Test
    void seriesAreCappedAndTheOverflowCounted() {
        deliverBadTags(1100);
        recover();
        Answer metrics = probe("/metrics");
        assertThat(metrics.metric("podstall_incident_subjects")).isEqualTo(1000);
        assertThat(metrics.metric("podstall_series_dropped{metric=\"podstall_incident_subjects\"}"))
                .isEqualTo(100);
    }

    @Test
    void everyKindHasItsOwnCapAndLargerFaultsPushOutNoSeries() {
        deliverBadTags(1100);
        recover();
        String series = "(?m)^podstall_incident_subjects\\{.*blame=\"(app:\\d+)";
        Set<String> shown = Shipped.matches(series, probe("/metrics").body());
        assertThat(shown).hasSize(1000);
        IntStream.range(0, 1100)
                .filter(i -> !shown.contains("app:" + i))
                .forEach(i -> source.accept(new Change.Put(PodJson.pod("second-" + i)
                        .image("app:" + i)
                        .waiting("ErrImagePull", "manifest unknown")
                        .decoded())));
        deliverStuckPods(1, 1);

        eventually(() -> assertThat(probe("/metrics").body()).containsPattern("incident_subjects.*StuckTerminating"));
        assertThat(Shipped.matches(series, probe("/metrics").body()))
                .containsAll(shown)
                .hasSize(1100);
    }

    @Test
    void anOutageGetsItsSeriesAndItsLinkWhenTheCapHasBeenReached() {
        deliverBadTags(1100);
        recover();
        assertThat(probe("/metrics").metric("podstall_incident_subjects")).isEqualTo(1000);

        IntStream.range(0, 20)
                .forEach(i -> source.accept(new Change.Put(PodJson.pod("pull-" + i)
                        .on("node-" + i)
                        .image("registry.example/app" + i)
                        .waiting("ErrImagePull", "429 Too Many Requests")
                        .decoded())));

        eventually(() -> assertThat(probe("/metrics").body())
                .containsPattern("incident_subjects.*blame=\"registry.example\"")
                .containsPattern("incident_workloads.*blame=\"registry.example\""));
    }

    @Test
    void findingsThatDifferOnlyByTheirNodeAreAllListed() {
        Object orphan = Json.object("uid", "from-the-disk-image", "cause", "Leftover", "since", Scene.T0);
        Stream.of("node-1", "node-2")
                .forEach(node -> source.accept(new Change.Put(new Manifest("podstall.io/v1alpha1", "NodeReport", node)
                        .with("status.orphans", List.of(orphan))
                        .decoded())));
        recover();
        assertThat(api("findings").ok().list("findings")).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({
        "findings?nod=a,400",
        "findings?limit=0,400",
        "findings?continue=!,400",
        "findings?resolved=yes,400",
        "nothing,404"
    })
    void refusesAQuestionThatItCannotAnswer(String path, int status) {
        assertThat(api(path).code()).isEqualTo(status);
    }

    @Test
    void onLoopbackItAnswersOnlyLocalNames() throws IOException {
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), watchdog.apiAddress().port())) {
            socket.getOutputStream()
                    .write("GET /api/v1/findings HTTP/1.0\r\nHost: rebound.example\r\n\r\n".getBytes(UTF_8));
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.0 421");
        }
    }
}
