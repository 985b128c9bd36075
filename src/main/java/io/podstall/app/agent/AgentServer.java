package io.podstall.app.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.podstall.codec.Json;
import io.podstall.model.util.BadInputException;
import io.podstall.output.publish.Address;
import io.podstall.output.publish.Meters;
import io.podstall.output.publish.Readiness;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Serves /metrics, /livez and /readyz with the JDK's own server. Vert.x would take a fifth of the agent's memory, on every node. */
final class AgentServer implements AutoCloseable {
    private static final String TEXT = "text/plain; charset=utf-8";
    private static final int THREADS = 64;

    private final Meters meters;
    private final Supplier<Readiness> readiness;
    private final HttpServer server;
    private final ThreadPoolExecutor threads =
            new ThreadPoolExecutor(0, THREADS, 1, TimeUnit.MINUTES, new SynchronousQueue<>());

    /** Throws {@link BadInputException} if it cannot listen. */
    AgentServer(Address address, Meters meters, Supplier<Readiness> readiness) {
        this.meters = meters;
        this.readiness = readiness;
        // In seconds. A client that stalls must not keep a thread from the kubelet's probes.
        System.setProperty("sun.net.httpserver.maxReqTime", "5");
        System.setProperty("sun.net.httpserver.maxRspTime", "5");
        try {
            server = HttpServer.create(new InetSocketAddress(address.host(), address.port()), 0);
        } catch (IOException e) {
            throw new BadInputException("cannot listen on " + address + ": " + e.getMessage(), e);
        }
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (!Set.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
                exchange.getResponseHeaders().set("Allow", "GET, HEAD");
                send(
                        exchange,
                        405,
                        "application/json",
                        Json.compact(Json.object("error", "podstall's API is read-only")) + "\n");
                return;
            }
            switch (exchange.getRequestURI().getRawPath()) {
                case "/metrics" -> send(exchange, 200, "text/plain; version=0.0.4; charset=utf-8", meters.scrape());
                case "/livez" -> send(exchange, 200, TEXT, "ok\n");
                case "/readyz" -> {
                    Readiness now = readiness.get();
                    send(exchange, now.isReady() ? 200 : 503, TEXT, now.text() + "\n");
                }
                default -> send(exchange, 404, TEXT, "not found; there are /metrics, /livez and /readyz\n");
            }
        }
    }

    private static void send(HttpExchange exchange, int status, String type, String text) throws IOException {
        byte[] body = exchange.getRequestMethod().equals("HEAD") ? new byte[0] : text.getBytes(UTF_8);
        Map.of("Content-Type", type, "X-Content-Type-Options", "nosniff", "Cache-Control", "no-store")
                .forEach(exchange.getResponseHeaders()::set);
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
    }
}
