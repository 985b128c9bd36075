package io.podstall.testing;

import static io.podstall.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Tree;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;

/** The built jar, run by its launcher against a cluster. */
public final class Podstall extends Daemon {
    public static final String LAUNCHER =
            Shell.PROJECT.resolve("src/main/bin/podstall").toString();

    /** A test gains more from a quick start than from a warm compiler. */
    private static final Map<String, String> QUICK_START = Map.of(
            "PODSTALL_JAVA_OPTS",
            "-XX:TieredStopAtLevel=1",
            "XDG_CACHE_HOME",
            Shell.PROJECT.resolve("target").toString());

    private final Cluster cluster;

    private Podstall(Cluster cluster, ProcessBuilder command) {
        super(command, cluster.directory);
        this.cluster = cluster;
    }

    /** Starts a command that serves, on free ports unless the arguments name some. */
    public static Podstall start(Cluster cluster, String configuration, String... arguments) {
        return new Podstall(cluster, serving(cluster, configuration, arguments));
    }

    /** The offset is in faketime's form, as in +10m. */
    public static Podstall startWithClockAhead(
            Cluster cluster, String configuration, String offset, String... arguments) {
        ProcessBuilder command = serving(cluster, configuration, arguments);
        command.command()
                .addAll(
                        command.command().indexOf("sh"),
                        List.of(Tools.require("faketime"), "-m", "--exclude-monotonic", "-f", offset));
        command.environment().put("FAKETIME_FORCE_MONOTONIC_FIX", "0");
        return new Podstall(cluster, command);
    }

    private static ProcessBuilder serving(Cluster cluster, String configuration, String... arguments) {
        ProcessBuilder command = command(cluster, configuration, arguments);
        for (String flag : arguments[0].equals("watch")
                ? List.of("--metrics-address", "--api-address")
                : List.of("--metrics-address")) {
            if (!command.command().contains(flag)) {
                command.command().addAll(List.of(flag, "127.0.0.1:0"));
            }
        }
        return command;
    }

    /** The command alone, for a test that has no real cluster. */
    public static ProcessBuilder launcher(String... arguments) {
        ProcessBuilder command = new ProcessBuilder("sh", LAUNCHER);
        command.command().addAll(List.of(arguments));
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        command.environment()
                .put(
                        "PODSTALL_JAR",
                        Shell.PROJECT.resolve("target/podstall.jar").toString());
        command.environment().putAll(QUICK_START);
        return command;
    }

    /** Starts a command that ends by itself, for a test that acts on what it prints meanwhile. */
    public static Podstall begin(Cluster cluster, String... arguments) {
        return new Podstall(cluster, command(cluster, "", arguments));
    }

    /** With the text on its standard input. */
    public static Shell pipe(Cluster cluster, String text, String... arguments) {
        return Shell.run(command(cluster, "", arguments), text);
    }

    public static Shell run(Cluster cluster, String configuration, String... arguments) {
        return Shell.run(command(cluster, configuration, arguments), "");
    }

    private static ProcessBuilder command(Cluster cluster, String configuration, String... arguments) {
        Path file = cluster.write(
                "podstall-" + DigestUtils.sha256Hex(configuration).substring(0, 8) + ".yaml", configuration);
        ProcessBuilder command = cluster.command("sh", LAUNCHER, "--config", file.toString());
        command.command().addAll(List.of(arguments));
        command.environment().putAll(QUICK_START);
        return command;
    }

    public Podstall ready() {
        eventually(() -> assertThat(probe("/readyz").code()).as(log()).isEqualTo(200));
        return this;
    }

    public Answer probe(String path) {
        return cluster.http("GET", "http://127.0.0.1:" + awaitLog("metrics=\\S+:(\\d+)") + path, "");
    }

    public double metric(String series) {
        return probe("/metrics").metric(series);
    }

    public Answer api(String path, String... headers) {
        return cluster.http("GET", "http://127.0.0.1:" + awaitLog("api=\\S+:(\\d+)") + path, "", headers);
    }

    public List<Tree> findings(String query) {
        return api("/api/v1/findings?" + query).ok().list("findings");
    }

    /** Newest first. */
    public List<Tree> actions(String query) {
        return api("/api/v1/actions?" + query).ok().list("actions");
    }

    /** The cause of each finding, by the name of its subject. */
    public static Map<String, String> causes(List<Tree> findings) {
        return findings.stream()
                .collect(Collectors.toMap(
                        finding -> finding.text("subject", "name"),
                        finding -> finding.text("cause"),
                        (a, b) -> a + "+" + b));
    }
}
