package io.podstall.testing;

import static io.podstall.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real Prometheus on loopback with the chart's rules, many times faster than a real one. */
public final class Prometheus implements AutoCloseable {
    private final Path targets;
    private final Daemon daemon;

    /** Takes values for the chart. */
    public Prometheus(Path directory, String values, Alertmanager alertmanager) throws IOException {
        targets = Files.writeString(directory.resolve("targets.json"), "[]");
        // A subquery's step must shrink with the wait, or it misses a series that was there for long enough to fire.
        String spedUp = Json.compact(Shipped.chartRules(values))
                .replace("\"for\":\"30s\"", "\"for\":\"500ms\"")
                .replace("[1h:30s]", "[5m:500ms]");
        Path rules = Files.writeString(directory.resolve("alerts.yaml"), spedUp);
        Path configuration = Files.writeString(
                directory.resolve("prometheus.yaml"), """
                global: {scrape_interval: 250ms, evaluation_interval: 250ms}
                rule_files: ['%s']
                alerting: {alertmanagers: [{static_configs: [{targets: ['%s']}]}]}
                scrape_configs:
                  - job_name: podstall
                    honor_labels: true
                    file_sd_configs: [{files: ['%s'], refresh_interval: 1s}]
                """.formatted(rules, alertmanager.address(), targets));
        daemon = new Daemon(
                new ProcessBuilder(
                        Tools.require("prometheus"),
                        "--config.file=" + configuration,
                        "--storage.tsdb.path=" + directory.resolve("prometheus"),
                        "--web.listen-address=127.0.0.1:0"),
                directory);
        daemon.awaitLog("ready to receive");
    }

    /** Returns once it has seen each of them ready. They have podstall's own namespace, as the operator's targets do. */
    public void scrape(Daemon... replicas) throws IOException {
        List<String> addresses = Stream.of(replicas)
                .map(replica -> replica.awaitLog("metrics=(\\S+:\\d+)\\s"))
                .toList();
        Files.writeString(
                targets,
                Json.compact(List.of(Json.object("targets", addresses, "labels", Map.of("namespace", "podstall")))));
        addresses.forEach(address -> until(
                () -> !query("podstall_ready{instance='" + address + "'} == 1").isEmpty()));
        until(() -> !api("alertmanagers").list("activeAlertmanagers").isEmpty());
    }

    public List<Tree> query(String expression) {
        return api("query?query=" + URLEncoder.encode(expression, UTF_8)).list("result");
    }

    private Tree api(String path) {
        return Answer.get("http://" + daemon.awaitLog("Listening on\" address=(\\S+)\\s") + "/api/v1/" + path)
                .ok()
                .get("data");
    }

    @Override
    public void close() {
        daemon.close();
    }
}
