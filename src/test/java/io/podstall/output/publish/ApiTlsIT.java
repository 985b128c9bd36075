package io.podstall.output.publish;

import static io.podstall.testing.Scene.at;
import static io.podstall.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podstall.model.findings.Signal;
import io.podstall.testing.Answer;
import io.podstall.testing.ControlPlane;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.Podstall;
import io.podstall.testing.Shell;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@Needs(Need.CONTROL_PLANE)
class ApiTlsIT {
    @AutoClose
    private static final ControlPlane CLUSTER = new ControlPlane();

    private static String issue(String name) {
        String files = CLUSTER.directory.resolve(name).toString();
        CLUSTER.sh(
                "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=%s -addext subjectAltName=IP:127.0.0.1 -keyout %s.key -out %<s.crt"
                        .formatted(name, files));
        return files;
    }

    @Test
    void theApiIsServedWithTheCertificateAndThenWithItsRenewalOnceThatHasItsKey() {
        String served = issue("served");
        String renewed = issue("renewed");
        try (Podstall watch = Podstall.start(
                        CLUSTER, "", "watch", "--api-tls-cert", served + ".crt", "--api-tls-key", served + ".key")
                .ready()) {
            String url = " https://" + watch.awaitLog("api=(\\S+)") + "/api/v1/findings";
            assertThat(CLUSTER.sh("curl -sS --noproxy '*' --cacert " + served + ".crt" + url))
                    .contains("\"findings\"");

            CLUSTER.sh("cp %s.crt %<s.first; cp %s.crt %1$s.crt".formatted(served, renewed));
            watch.awaitLog("keeps its earlier certificate: .* do not belong together");
            assertThat(CLUSTER.sh("curl -sS --noproxy '*' --cacert " + served + ".first" + url))
                    .contains("\"findings\"");

            CLUSTER.sh("cp %s.key %s.key".formatted(renewed, served));

            eventually(() -> assertThat(
                            CLUSTER.sh("curl -s --noproxy '*' --cacert " + renewed + ".crt" + url + " || true"))
                    .contains("\"findings\""));
        }
    }

    @Test
    void aFileThatIsNoCertificateStopsTheStart() {
        String file = CLUSTER.write("empty.pem", "").toString();
        assertDoesNotStart(file, file, "empty.pem cannot be used");
    }

    @Test
    void aCertificateWithAnothersKeyStopsTheStart() {
        assertDoesNotStart(issue("one") + ".crt", issue("other") + ".key", "other.key do not belong together");
    }

    private static void assertDoesNotStart(String certificate, String key, String why) {
        Shell result = Podstall.run(
                CLUSTER,
                "",
                "watch",
                "--metrics-address=127.0.0.1:0",
                "--api-address=127.0.0.1:0",
                "--api-tls-cert",
                certificate,
                "--api-tls-key",
                key);

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).contains("cannot listen on", why);
    }

    @Test
    void aWebhookWithAPrivateCaIsReachedOnlyWithItsCaFile() {
        String files = issue("receiver");
        AtomicInteger deliveries = new AtomicInteger();
        try (EventLoopThread loop = new EventLoopThread()) {
            Vertx vertx = loop.context().owner();
            HttpServerOptions tls = new HttpServerOptions()
                    .setSsl(true)
                    .setKeyCertOptions(
                            new PemKeyCertOptions().setCertPath(files + ".crt").setKeyPath(files + ".key"));
            int port = loop.await(() -> vertx.createHttpServer(tls)
                            .requestHandler(request -> {
                                deliveries.incrementAndGet();
                                var unused = request.response().end();
                            })
                            .listen(0, "127.0.0.1"))
                    .actualPort();
            URI url = URI.create("https://127.0.0.1:" + port);
            Meters meters = new Meters("test");
            Webhooks webhooks = new Webhooks(
                    vertx,
                    List.of(
                            new PublishSettings.Webhook(url, null, Path.of(files + ".crt")),
                            new PublishSettings.Webhook(url, null, null)),
                    meters);
            Signal.All signals = new Signal.All(
                    Map.of("a", new Signal.OfNode("a", Signal.Health.UNFIT, List.of(), at(0))), Map.of());
            loop.context().runOnContext(now -> webhooks.publish(signals, true));

            eventually(() -> assertThat(new Answer(200, meters.scrape())
                            .metric("podstall_webhook_deliveries_total{receiver=\"1\",result=\"failed\"}"))
                    .isPositive());
            eventually(() -> assertThat(deliveries).hasValue(1));
            assertThatThrownBy(() -> new Webhooks(
                            vertx, List.of(new PublishSettings.Webhook(url, null, Path.of(files + ".key"))), meters))
                    .hasMessageContaining("is not a PEM certificate");
        }
    }
}
