package io.podstall.output.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Signal;
import io.podstall.model.objects.Access;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApiServerTest {
    private record Empty(
            Readiness readiness,
            Supplier<FindingsView> findingsView,
            Signal.All signals,
            List<Finding> recentlyResolved,
            List<Attempt> attempts,
            boolean leads)
            implements Published {}

    @AutoClose
    private final EventLoopThread loop = new EventLoopThread();

    private Address address;

    private static Access review(String token) throws IOException {
        return switch (token) {
            case "unreachable" -> throw new IOException("no API server");
            case "busy" -> throw new Workers.BusyException();
            default -> Access.valueOf(token);
        };
    }

    @BeforeEach
    void listen() {
        Vertx vertx = loop.context().owner();
        ApiServer server = new ApiServer(
                vertx,
                new Empty(new Readiness(true, List.of()), () -> null, Signal.All.NONE, List.of(), List.of(), true),
                ApiAuthorizer.byToken(vertx, ApiServerTest::review),
                new SignalStream(vertx, new Meters("test")));
        address = loop.await(() -> server.deploy(new Address("127.0.0.1", 0), null));
    }

    /** Over a socket, since a client would tidy the path. */
    private String ask(String request, String headers) throws IOException {
        try (Socket socket = new Socket(address.host(), address.port())) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream()
                    .write((request + " HTTP/1.1\r\nConnection: close\r\n" + headers + "\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "bearer ALLOWED, 200, \"actions\":[]",
        "Bearer UNAUTHENTICATED, 401, WWW-Authenticate: Bearer",
        "Basic ALLOWED, 401, WWW-Authenticate: Bearer",
        "Bearer, 401, WWW-Authenticate: Bearer",
        "Bearer FORBIDDEN, 403, no permission",
        "Bearer unreachable, 503, cannot be checked",
        "Bearer busy, 429, Retry-After: 1",
        "Bearer fault, 500, internal error"
    })
    void answersAsTheReviewOfTheTokenSays(String authorization, int status, String text) throws IOException {
        assertThat(ask("GET /api/v1/actions", "Host: podstall\r\nAuthorization: " + authorization))
                .startsWith("HTTP/1.1 " + status)
                .contains(text, "application/json", "nosniff", "no-store");
    }

    @ParameterizedTest
    @CsvSource({
        "GET /api/v1/findings, 401",
        "HEAD /api/v1/stream, 401",
        "GET /api/v1/signals/nodes?name=a, 401",
        "GET /api/v1/actions/, 404",
        "GET //api/v1/actions, 404",
        "GET /runbooks/../api/v1/actions, 404",
        "GET /api/v1/%61ctions, 404",
        "GET /%zz, 404",
        "GET api/v1/actions, 404",
        "OPTIONS /api/v1/actions, 405",
        "OPTIONS *, 405"
    })
    void noRequestIsServedWithoutAToken(String request, int status) throws IOException {
        assertThat(ask(request, "Host: podstall\r\nAccess-Control-Request-Headers: Authorization"))
                .startsWith("HTTP/1.1 " + status)
                .contains("application/json");
        assertThat(ask(request, "Access-Control-Request-Headers: Authorization"))
                .as("without a Host header")
                .matches("(?s)HTTP/1.1 40[05].*application/json.*");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/main.js", "/page.css?v=1"})
    void thePageNeedsNoToken(String path) throws IOException {
        assertThat(ask("GET " + path, "Host: podstall"))
                .startsWith("HTTP/1.1 200")
                .contains("Content-Security-Policy: default-src 'none'", "nosniff", "no-store");
    }
}
