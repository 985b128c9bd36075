package io.podstall.cli;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.testing.Fledged;
import io.podstall.testing.Manifest;
import io.podstall.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WhyCacheTest {
    @TempDir
    Path directory;

    private final Manifest cache = Fledged.cache("caches", "base", Map.of(), Fledged.IMAGE)
            .with("status", Fledged.status("Succeeded", "Create", T0, at(10)));

    private static Manifest node(String name, long readySince, String... images) {
        return Manifest.node(name, "True", at(readySince)).listing(images);
    }

    private Shell why(Manifest... objects) throws IOException {
        Path file = Files.writeString(
                directory.resolve("dump.json"),
                Json.compact(Map.of(
                        "kind",
                        "List",
                        "items",
                        Stream.of(objects).map(one -> one.tree().value()).toList())));
        return Cli.run("why", "imagecache/base", "-f", file.toString(), "--now", at(100).toString());
    }

    private static String flat(String text) {
        return text.replaceAll("\\s+", " ");
    }

    @Test
    void aCacheIsHealthyOnlyIfEveryNodeIsKnownToHaveItsImages() throws IOException {
        Manifest warm = node("node-1", -900, Fledged.IMAGE);
        assertThat(why(cache, warm).ok()).startsWith("imagecache caches/base is healthy");
        assertThat(flat(why(cache, warm, node("node-2", -900, "big:1")).ok()))
                .doesNotContain("healthy")
                .contains("1 are not known");
    }

    @Test
    void itNamesTheRefreshThatANewNodeIsDue() throws IOException {
        assertThat(flat(why(cache, node("new", 50, "registry.k8s.io/pause:3")).ok()))
                .contains("retryCache Eligible: would refresh the cache to warm new");
    }

    @Test
    void itGivesEachFailureByCauseAndNodeWithItsRepair() throws IOException {
        cache.with("status.status", "Failed")
                .with(
                        "status.failures",
                        Map.of(
                                Fledged.IMAGE,
                                List.of(
                                        Fledged.failure("node-1", "ErrImagePull", "dial tcp 10.0.0.9:443: i/o timeout"),
                                        Fledged.failure("node-2", "Pending", "Check if node is ready"))));
        Shell answer = why(
                cache, node("node-1", -900, "registry.k8s.io/pause:3"), Manifest.node("node-2", "Unknown", at(-900)));
        assertThat(answer.exitCode()).isEqualTo(1);
        assertThat(flat(answer.out()))
                .contains(
                        "RegistryUnreachable in 1 job, for " + Fledged.IMAGE + " on node-1",
                        "NodeUnreachable in 1 job, for " + Fledged.IMAGE + " on node-2",
                        "retryCache Eligible");
    }
}
