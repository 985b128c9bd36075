package io.podstall.output.publish;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import com.github.tomakehurst.wiremock.verification.LoggedRequest;
import io.podstall.codec.Json;
import io.podstall.model.findings.Signal;
import io.podstall.testing.Answer;
import io.vertx.core.Future;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignalDeliveryTest {
    private final WireMockServer server = new WireMockServer(WireMockConfiguration.options()
            .dynamicPort()
            .bindAddress("127.0.0.1")
            .asynchronousResponseEnabled(true));
    private final Meters meters = new Meters("test");

    @AutoClose
    private final EventLoopThread loop = new EventLoopThread();

    @BeforeEach
    void start() {
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop();
    }

    private static Signal.All nodes(int count, Signal.Health health) {
        return new Signal.All(
                IntStream.range(0, count)
                        .mapToObj(i -> new Signal.OfNode("node-" + i, health, List.of(), T0))
                        .collect(Collectors.toMap(Signal::name, signal -> signal)),
                Map.of());
    }

    private Webhooks webhooks(Path secret, String... paths) {
        return new Webhooks(
                loop.context().owner(),
                Stream.of(paths)
                        .map(path -> new PublishSettings.Webhook(
                                URI.create("http://127.0.0.1:" + server.port() + path), secret, null))
                        .toList(),
                meters);
    }

    private void onLoop(Runnable work) {
        loop.await(() -> {
            work.run();
            return Future.succeededFuture(true);
        });
    }

    private List<LoggedRequest> received(String path, int count) {
        until(() -> server.findAll(WireMock.postRequestedFor(WireMock.urlEqualTo(path)))
                        .size()
                >= count);
        return server.findAll(WireMock.postRequestedFor(WireMock.urlEqualTo(path)));
    }

    private double metric(String series) {
        return new Answer(200, meters.scrape()).metric(series);
    }

    @Test
    void aDeliveryIsSignedAndRepeatedUntilItIsTaken(@TempDir Path directory) throws Exception {
        server.stubFor(WireMock.post("/hook").willReturn(WireMock.serverError()));
        Webhooks webhooks = webhooks(Files.writeString(directory.resolve("secret"), "s3cret\n"), "/hook");
        onLoop(() -> webhooks.publish(nodes(1, Signal.Health.UNFIT), true));
        received("/hook", 1);
        onLoop(() -> webhooks.publish(nodes(1, Signal.Health.DEGRADED), true));
        onLoop(() -> webhooks.publish(Signal.All.NONE, true));

        server.stubFor(WireMock.post("/hook").willReturn(WireMock.ok()));
        until(() -> metric("podstall_webhook_deliveries_total{receiver=\"0\",result=\"delivered\"}") == 2);

        List<LoggedRequest> requests = received("/hook", 3);
        LoggedRequest first = requests.get(0);
        assertThat(Json.parse(first.getBodyAsString()).list("signals").get(0).text("health"))
                .isEqualTo("unfit");
        assertThat(requests.get(1).getHeader("X-Podstall-Delivery")).isEqualTo(first.getHeader("X-Podstall-Delivery"));
        assertThat(requests.get(requests.size() - 1).getBodyAsString())
                .isEqualTo("{\"signals\":[{\"type\":\"node\",\"name\":\"node-0\",\"removed\":true}]}");
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec("s3cret".getBytes(UTF_8), "HmacSHA256"));
        byte[] signed = (first.getHeader("X-Podstall-Timestamp") + "." + first.getBodyAsString()).getBytes(UTF_8);
        assertThat(first.getHeader("X-Podstall-Signature"))
                .isEqualTo("sha256=" + HexFormat.of().formatHex(mac.doFinal(signed)));
    }

    @Test
    void aDeadReceiverDelaysNoOtherAndItsQueueIsBounded() {
        server.stubFor(WireMock.post("/dead").willReturn(WireMock.ok().withFixedDelay(600_000)));
        server.stubFor(WireMock.post("/rude").willReturn(WireMock.badRequest()));
        Webhooks webhooks = webhooks(null, "/dead", "/rude");

        onLoop(() -> webhooks.publish(nodes(10_050, Signal.Health.HEALTHY), true));

        until(() -> metric("podstall_webhook_deliveries_total{receiver=\"1\",result=\"rejected\"}") == 100);
        assertThat(metric("podstall_webhook_deliveries_total{receiver=\"0\",result=\"delivered\"}"))
                .isZero();
        assertThat(metric("podstall_webhook_deliveries_total{receiver=\"0\",result=\"dropped\"}"))
                .isEqualTo(50);
    }

    @Test
    void aStandbySendsNothingUntilItLeads() {
        server.stubFor(WireMock.post("/hook").willReturn(WireMock.ok()));
        Webhooks webhooks = webhooks(null, "/hook");

        onLoop(() -> webhooks.publish(nodes(1, Signal.Health.UNFIT), false));
        onLoop(() -> webhooks.publish(nodes(1, Signal.Health.HEALTHY), true));

        assertThat(received("/hook", 1).get(0).getBodyAsString()).contains("healthy");
    }

    @Test
    void theStreamBeginsWithEverySignalAndCutsOffAReaderThatStalls() throws IOException {
        Readiness ready = new Readiness(true, List.of());
        SignalStream stream = new SignalStream(loop.context().owner(), meters);
        Address address = loop.await(
                () -> new HttpVerticle(loop.context().owner(), new Address("127.0.0.1", 0), stream::join).deploy());
        onLoop(() -> stream.publish(nodes(1, Signal.Health.HEALTHY), ready));
        try (Socket reader = new Socket(InetAddress.getLoopbackAddress(), address.port())) {
            reader.getOutputStream().write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
            Iterator<String> data = new BufferedReader(new InputStreamReader(reader.getInputStream(), UTF_8))
                    .lines()
                    .filter(line -> line.startsWith("data: "))
                    .iterator();
            assertThat(data.next()).contains("node-0", "healthy");
            assertThat(data.next()).contains("\"ready\":true");
            onLoop(() -> stream.publish(nodes(1, Signal.Health.UNFIT), ready));
            assertThat(data.next()).contains("unfit");

            until(() -> {
                Stream.of(Signal.Health.values())
                        .forEach(health -> onLoop(() -> stream.publish(nodes(5000, health), ready)));
                return metric("podstall_stream_readers_dropped_total") == 1;
            });
        }
    }
}
