package io.podstall.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToIntFunction;

/** An API server in this JVM, for tests that need a whole service but no real cluster. It ignores selectors. */
public final class FakeApiServer implements AutoCloseable {
    private static final Set<String> BUILT_IN = Set.of(
            "pods",
            "events",
            "nodes",
            "namespaces",
            "persistentvolumeclaims",
            "volumeattachments",
            "replicasets",
            "statefulsets",
            "daemonsets",
            "deployments",
            "jobs",
            "cronjobs",
            "poddisruptionbudgets");

    private record Frame(String plural, String json) {}

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private final Map<String, Map<String, Tree>> objects = new HashMap<>();
    /** A frame's version is its position, from 1. */
    private final List<Frame> frames = new ArrayList<>();

    /** Is given each request's path and query, and returns the status to fail it with, or 0. */
    public volatile ToIntFunction<String> fault = request -> 0;

    public FakeApiServer() {
        BUILT_IN.forEach(plural -> objects.put(plural, new TreeMap<>()));
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
    }

    public Path kubeconfig(Path directory) throws IOException {
        return Files.writeString(
                directory.resolve("kubeconfig"),
                Kubeconfigs.json(
                        Map.of(
                                "server",
                                "http://127.0.0.1:" + server.getAddress().getPort()),
                        Map.of()));
    }

    public synchronized void put(Manifest... manifests) {
        for (Manifest manifest : manifests) {
            Tree object = manifest.copy()
                    .with("metadata.resourceVersion", Integer.toString(frames.size() + 1))
                    .tree();
            String plural = object.text("kind").toLowerCase(Locale.ROOT) + "s";
            objects.computeIfAbsent(plural, absent -> new TreeMap<>()).put(manifest.name(), object);
            frames.add(new Frame(plural, Json.compact(Json.object("type", "MODIFIED", "object", object))));
        }
        notifyAll();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String request = exchange.getRequestURI().toString();
            String[] path = exchange.getRequestURI()
                    .getPath()
                    .replaceFirst("^/apis?(/.+?)?/v1\\w*/(namespaces/[^/]+/)?", "")
                    .split("/");
            int failure = fault.applyAsInt(request);
            Object found = exchange.getRequestMethod().equals("GET") ? find(path) : Map.of();
            if (failure != 0 || found == null) {
                exchange.sendResponseHeaders(failure != 0 ? failure : 404, -1);
                return;
            }
            exchange.sendResponseHeaders(200, 0);
            if (request.contains("watch=true")) {
                watch(
                        path[0],
                        Integer.parseInt(request.replaceFirst(".*resourceVersion=(\\d+).*", "$1")),
                        exchange.getResponseBody());
            } else {
                exchange.getResponseBody().write(Json.compact(found).getBytes(UTF_8));
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized Object find(String[] path) {
        Map<String, Tree> collection = objects.get(path[0]);
        if (collection == null) {
            return null;
        }
        return path.length > 1
                ? collection.get(path[1])
                : Json.object(
                        "metadata",
                        Map.of("resourceVersion", Integer.toString(frames.size())),
                        "items",
                        List.copyOf(collection.values()));
    }

    private void watch(String plural, int version, OutputStream body) throws IOException, InterruptedException {
        for (int next = version; ; next++) {
            body.flush();
            Frame frame = awaitFrame(next);
            if (frame.plural().equals(plural)) {
                body.write((frame.json() + "\n").getBytes(UTF_8));
            }
        }
    }

    private synchronized Frame awaitFrame(int index) throws InterruptedException {
        while (frames.size() <= index) {
            wait();
        }
        return frames.get(index);
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }
}
