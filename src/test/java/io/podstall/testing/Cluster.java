package io.podstall.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;

/** A real cluster, made by src/test/cluster/cluster. Its logs stay under target/clusters. */
public abstract class Cluster implements AutoCloseable {
    private static final String SCRIPT =
            Shell.PROJECT.resolve("src/test/cluster/cluster").toString();
    private static final AtomicInteger SERIAL = new AtomicInteger();

    public static final String NODE_REPORT_CRD = "deploy/chart/crds/nodereports.yaml";

    public final Path directory;

    Cluster(String... mode) {

        directory = Shell.PROJECT.resolve(
                "target/clusters/" + ProcessHandle.current().pid() + "-" + SERIAL.incrementAndGet());
        script("up", mode).ok();
    }

    /** Makes a request from where the cluster can be reached. */
    public abstract Answer http(String method, String url, String body, String... headers);

    public final Shell script(String command, String... arguments) {
        return Shell.run(scriptCommand(command, arguments), "");
    }

    /** A command that runs where the cluster can be reached, with KUBECONFIG set. */
    public final ProcessBuilder command(String... words) {
        return scriptCommand("exec", words);
    }

    private ProcessBuilder scriptCommand(String command, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(SCRIPT, command, directory.toString());
        builder.command().addAll(List.of(arguments));
        builder.environment().put("PATH", Tools.path());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment()
                .put(
                        "PODSTALL_JAR",
                        Shell.PROJECT.resolve("target/podstall.jar").toString());
        return builder;
    }

    public final String sh(String script) {
        return Shell.run(command("bash", "-euc", script), "").ok();
    }

    public final String read(String file) {
        try {
            return Files.readString(directory.resolve(file)).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public final Path write(String file, String text) {
        try {
            return Files.writeString(directory.resolve(file), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Calls the API server as its administrator. */
    public final Answer call(String method, String path, String body) {
        String type = method.equals("PATCH") ? "application/merge-patch+json" : "application/json";
        return http(
                method, read("server") + path, body, "Authorization", "Bearer " + read("token"), "Content-Type", type);
    }

    public final Tree get(String path) {
        return call("GET", path, "").ok();
    }

    public final boolean has(Manifest object) {
        Answer answer = call("GET", pathOf(object), "");
        assertThat(answer.code()).as(answer.body()).isIn(200, 404);
        return answer.code() == 200;
    }

    public final Tree get(Manifest object) {
        return get(pathOf(object));
    }

    public final Tree create(Manifest object) {
        return call("POST", collectionOf(object), object.json()).ok();
    }

    public final Tree patch(Manifest object, String subresource, Object patch) {
        return call("PATCH", pathOf(object) + subresource, Json.compact(patch)).ok();
    }

    /** Writes the manifest's status, as a kubelet would. */
    public final Tree report(Manifest object) {
        return patch(
                object,
                "/status?fieldManager=test-writer",
                Json.object("status", object.tree().get("status")));
    }

    public final void delete(Manifest object, int graceSeconds) {
        call("DELETE", pathOf(object) + "?gracePeriodSeconds=" + graceSeconds, "")
                .ok();
    }

    /** Installs the CRD in a file of the project, and waits until it is served. */
    public final void install(String crd) {
        sh("kubectl apply -f " + crd + "; until kubectl wait --for condition=Established -f " + crd + "; do :; done");
    }

    public void createNamespace(String name) {
        create(new Manifest("v1", "Namespace", name));
    }

    public static String pathOf(Manifest object) {
        return collectionOf(object) + "/" + object.name();
    }

    private static String collectionOf(Manifest object) {
        Tree tree = object.tree();
        String version = tree.text("apiVersion");
        String namespace = tree.text("metadata", "namespace");
        String kind = tree.text("kind").toLowerCase(Locale.ROOT);
        return (version.equals("v1") ? "/api/" : "/apis/") + version
                + (namespace.isEmpty() ? "" : "/namespaces/" + namespace) + "/" + kind
                + (kind.endsWith("s") ? "es" : "s");
    }

    @Override
    public final void close() {
        script("down").ok();
    }
}
