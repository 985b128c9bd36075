package io.podstall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.podstall.codec.Wire;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;

/**
 * An API server on loopback that holds nothing, for the {@link TrainingRun}. It speaks TLS, so that TLS classes get into
 * the archive. It is the JDK's server, since Vert.x would add 1,200 classes to the archive, and so to every service's memory.
 */
final class EmptyCluster {
    static final String LOOPBACK = "127.0.0.1";

    /** A list with no items at version 1, in protobuf. */
    private static final byte[] EMPTY_LIST = {'k', '8', 's', 0, 0x12, 5, 0x0a, 3, 0x12, 1, '1'};

    private EmptyCluster() {}

    /** Serves until the JVM exits. Returns its kubeconfig, which it writes into the directory. */
    static Path serve(Path directory) throws IOException {
        HeldCertificate certificate = new HeldCertificate.Builder()
                .addSubjectAlternativeName(LOOPBACK)
                .build();
        SSLContext tls = new HandshakeCertificates.Builder()
                .heldCertificate(certificate)
                .build()
                .sslContext();
        HttpsServer server =
                HttpsServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));

        server.createContext("/", EmptyCluster::answer);
        server.start();
        String authority =
                Base64.getEncoder().encodeToString(certificate.certificatePem().getBytes(UTF_8));

        return Files.writeString(directory.resolve("kubeconfig"), """
            current-context: a
            contexts: [{name: a, context: {cluster: a}}]
            clusters: [{name: a, cluster: {server: "https://%s:%s", certificate-authority-data: "%s"}}]
            """.formatted(
                        LOOPBACK, server.getAddress().getPort(), authority));
    }

    /** A watch is left open. */
    private static void answer(HttpExchange exchange) throws IOException {
        exchange.getResponseHeaders().add("Content-Type", Wire.PROTOBUF);
        exchange.sendResponseHeaders(200, 0);
        exchange.getResponseBody().flush();
        if (!exchange.getRequestURI().toString().contains("watch=true")) {
            exchange.getResponseBody().write(EMPTY_LIST);
            exchange.close();
        }
    }
}
