package io.podstall.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.commons.codec.digest.DigestUtils;

/** A program that serves one image, whose layer trickles out without end: a pull that is slow but at work. */
public final class SlowRegistry {
    public static final String IMAGE = "localhost:5000/slow:1";

    public static final String MISSING_TAG = "localhost:5000/slow:typo";

    private static final String MANIFEST_TYPE = "application/vnd.oci.image.manifest.v1+json";
    private static final int LAYER_BYTES = 1 << 30;
    private static final String LAYER = "sha256:" + DigestUtils.sha256Hex("layer");
    private static final String CONFIG = """
            {"os":"linux","rootfs":{"type":"layers","diff_ids":["%s"]}}""".formatted(LAYER);
    private static final String MANIFEST =
            """
            {"schemaVersion":2,"mediaType":"%s",
             "config":{"mediaType":"application/vnd.oci.image.config.v1+json","digest":"sha256:%s","size":%d},
             "layers":[{"mediaType":"application/vnd.oci.image.layer.v1.tar","digest":"%s","size":%d}]}""".formatted(MANIFEST_TYPE, DigestUtils.sha256Hex(CONFIG), CONFIG.length(), LAYER, LAYER_BYTES);

    private static final ScheduledExecutorService TRICKLE = Executors.newSingleThreadScheduledExecutor();

    private SlowRegistry() {}

    public static Daemon start(NodeCluster cluster) {
        Daemon daemon = new Daemon(
                cluster.command(
                        System.getProperty("java.home") + "/bin/java",
                        "-cp",
                        "target/test-classes:target/podstall.jar",
                        "io.podstall.testing.SlowRegistry"),
                cluster.directory);
        daemon.awaitLog("listening");
        return daemon;
    }

    public static void main(String[] args) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 5000), 0);
        server.createContext("/", SlowRegistry::answer);
        server.start();
        System.out.println("listening");
    }

    private static void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        if (path.endsWith("/manifests/typo")) {
            exchange.sendResponseHeaders(404, -1);
            exchange.close();
            return;
        }
        if (path.endsWith(LAYER)) {
            exchange.sendResponseHeaders(200, LAYER_BYTES);
            var unused = TRICKLE.scheduleAtFixedRate(() -> drip(exchange.getResponseBody()), 0, 1, TimeUnit.SECONDS);
            return;
        }
        byte[] body = (path.contains("/manifests/") ? MANIFEST : CONFIG).getBytes(UTF_8);
        boolean head = exchange.getRequestMethod().equals("HEAD");
        exchange.getResponseHeaders().add("Content-Type", MANIFEST_TYPE);
        exchange.sendResponseHeaders(200, head ? -1 : body.length);
        exchange.getResponseBody().write(head ? new byte[0] : body);
        exchange.close();
    }

    private static void drip(OutputStream layer) {
        try {
            layer.write(new byte[512]);
            layer.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
