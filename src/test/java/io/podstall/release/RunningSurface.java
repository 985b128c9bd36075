package io.podstall.release;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Waiting.until;

import io.podstall.cli.Cli;
import io.podstall.codec.Json;
import io.podstall.testing.Answer;
import io.podstall.testing.Daemon;
import io.podstall.testing.FakeApiServer;
import io.podstall.testing.Fledged;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Shipped;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;

/** The flags, routes, JSON fields and metrics that the running commands show, a line for each. */
final class RunningSurface {
    private static final List<String> LISTS =
            List.of("findings", "incidents", "actions", "signals/nodes", "signals/caches");
    private static final String DEMO = "src/main/resources/io/podstall/app/scan/demo/";

    private RunningSurface() {}

    static Stream<String> flags() {
        return Cli.commands().stream()
                .map(CommandLine::getCommandSpec)
                .flatMap(command -> command.options().stream()
                        .flatMap(option -> Stream.of(option.names()))
                        .map(name -> "flag " + command.qualifiedName() + " " + name));
    }

    static Stream<String> oneShotJson(Path directory) throws IOException {
        Path pasted =
                Files.writeString(directory.resolve("pasted"), "Failed to pull image \"app:1\": manifest unknown");
        Path stuck =
                Files.writeString(directory.resolve("stuck.json"), stuckPod().json());
        try (Stream<Path> recordings = Files.list(Path.of(DEMO))) {
            return Stream.concat(
                    recordings.map(file -> json("check", "-f", file.toString(), "--now", "2100-01-01T00:00:00Z")),
                    Stream.of(json("why", "stuck", "-f", stuck.toString()), json("explain", pasted.toString())))
                    .flatMap(lines -> lines)
                    .toList()
                    .stream();
        }
    }

    private static Stream<String> json(String... arguments) {
        String[] all =
                Stream.concat(Stream.of(arguments), Stream.of("-o", "json")).toArray(String[]::new);
        return ShippedSurface.paths(
                "json " + arguments[0] + " ", Json.parse(Cli.run(all).out()));
    }

    private static PodJson stuckPod() {
        return PodJson.pod("stuck").exited(0, 1).dueToGoAt(0, 30);
    }

    /** Some series and fields show only while something is wrong, so one of everything is made wrong. */
    static Stream<String> services(Path directory) throws IOException {
        Files.createDirectory(directory.resolve("pods"));
        try (FakeApiServer cluster = new FakeApiServer();
                ServerSocket receiver = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            cluster.put(
                    Manifest.node("node-1", "True", T0).listing("pause:1"),
                    new Manifest("podstall.io/v1alpha1", "NodeReport", "node-1").with("status.scannedAt", T0),
                    Fledged.cache("shop", "base", Map.of(), Fledged.IMAGE),
                    stuckPod());
            Path config = Files.writeString(
                    directory.resolve("config.yaml"),
                    "publish: {events: true, webhooks: ['http://127.0.0.1:" + receiver.getLocalPort() + "']}");
            String shared = " --metrics-address 127.0.0.1:0";
            List<String> files =
                    List.of("--kubeconfig", cluster.kubeconfig(directory).toString(), "--config", config.toString());
            try (Daemon watch = Cli.start(directory, "watch --api-address 127.0.0.1:0" + shared, files);
                    Daemon agent = Cli.start(directory, "agent --node node-1 --kubelet-root ." + shared, files)) {
                String metrics = "http://" + watch.awaitLog("metrics=(\\S+)");
                String agentMetrics = "http://" + agent.awaitLog("metrics=(\\S+)");
                until(() -> Stream.of("actions_held", "node_health", "cache_state")
                        .allMatch(name -> Answer.get(metrics + "/metrics").metric("podstall_" + name) > 0));
                until(() -> Answer.get(agentMetrics + "/readyz").code() == 200);
                return Stream.of(
                        probes("watch", metrics),
                        probes("agent", agentMetrics),
                        api("http://" + watch.awaitLog("api=(\\S+)")))
                        .flatMap(lines -> lines)
                        .toList()
                        .stream();
            }
        }
    }

    private static Stream<String> probes(String command, String base) {
        Stream<String> series = Shipped.matches(
                        "(?m)^(podstall_\\S+)", Answer.get(base + "/metrics").body())
                .stream()
                .flatMap(one -> {
                    String metric = "metric " + command + " " + one.replaceFirst("\\{.*", "");
                    return Stream.concat(
                            Stream.of(metric),
                            Shipped.matches("(\\w+)=\"", one).stream().map(label -> metric + " label " + label));
                });
        return Stream.concat(series, routes(command, base, "/metrics", "/livez", "/readyz"));
    }

    private static Stream<String> api(String base) {
        Stream<String> fields = Stream.concat(LISTS.stream(), Stream.of("timeline"))
                .flatMap(route -> ShippedSurface.paths(
                        "json /api/v1/" + route + " ",
                        Answer.get(base + "/api/v1/" + route).ok()));
        // A parameter that is not known is refused with the list of those that are.
        Stream<String> filters = LISTS.stream()
                .flatMap(route -> Stream.of(Json.parse(Answer.get(base + "/api/v1/" + route + "?-=-")
                                        .body())
                                .text("error")
                                .split("there are ")[1]
                                .split(", "))
                        .map(filter -> "filter /api/v1/" + route + " " + filter));
        return Stream.of(fields, filters, routes("watch", base, "/", "/api/v1/stream", "/runbooks/PodstallBlind.md"))
                .flatMap(lines -> lines);
    }

    private static Stream<String> routes(String command, String base, String... paths) {
        HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        return Stream.of(paths)
                .filter(path -> Answer.of(client, "HEAD", base + path, "").code() == 200)
                .map(path -> "route " + command + " " + path);
    }
}
