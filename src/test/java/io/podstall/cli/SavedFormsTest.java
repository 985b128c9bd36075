package io.podstall.cli;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.codec.Json;
import io.podstall.features.Modules;
import io.podstall.features.volumes.VolumesModule;
import io.podstall.testing.Daemon;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.PodJson;
import io.podstall.testing.Shell;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.Yaml;

/** A dump, saved as people really do, gives what the clean one gives. */
class SavedFormsTest {
    private static final PodJson POD = PodJson.pod("web");
    private static final Manifest EVENT =
            POD.event("FailedMount", "hostPath type check failed: /naïve is not a file", 1, 1);
    private static final Manifest NODE = Manifest.node("node-1", "True", T0);
    private static final Object LIST = Json.parse(Json.compact(Json.object(
                    "apiVersion",
                    "v1",
                    "items",
                    Stream.of(POD, EVENT, NODE).map(Manifest::tree).toList(),
                    "kind",
                    "List")))
            .value();
    private static final String JSON = Json.pretty(LIST) + "\n";
    private static final String YAML = new Yaml().dumpAsMap(LIST);
    private static final String LOGS = """
            ==== START logs for container app of pod shop/web ====
            {"kind":"Pod","broken
            ```
            last line==== END logs for container app of pod shop/web ====
            """;

    @TempDir
    Path directory;

    private static byte[] gzip(byte[] bytes) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    static Stream<byte[]> encodings(String text) {
        String windows = text.replace("\n", "\r\n");
        return Stream.of(
                ("\ufeff" + windows).getBytes(UTF_8),
                ("\ufeff" + windows).getBytes(StandardCharsets.UTF_16LE),
                ("\ufeff" + text).getBytes(StandardCharsets.UTF_16BE),
                text.replace("\n ", "\n\u00a0").getBytes(UTF_8),
                gzip(text.getBytes(StandardCharsets.UTF_16)));
    }

    private static Object typedList(Manifest object) {
        return Json.object(
                "apiVersion",
                "v1",
                "items",
                List.of(object.copy()
                        .with("kind", null)
                        .with("apiVersion", null)
                        .tree()
                        .value()),
                "kind",
                object.tree().text("kind") + "List");
    }

    static Stream<byte[]> forms() {
        Manifest newEvent = EVENT.copy()
                .with("apiVersion", "events.k8s.io/v1")
                .with("regarding", EVENT.tree().get("involvedObject"))
                .with("involvedObject", null)
                .with("note", EVENT.tree().text("message"))
                .with("message", null);
        Stream<String> pasted = Stream.of(JSON, YAML)
                .flatMap(text -> Stream.of(
                        "Here it is:\n```text\n" + text + "```\nThanks: me",
                        "me@box:~/work$ kubectl get all -o x\nWarning: v1 Endpoints is deprecated\n" + text
                                + "me@box:~/work$ ",
                        "PS C:\\Users\\me> kubectl get all\n" + text + "PS C:\\Users\\me>",
                        text.indent(4),
                        text.replaceFirst("(?m)^( *\"?spec\"?:)", "...\n$1"),
                        text + text));
        Stream<String> others = Stream.of(
                Stream.of(NODE, EVENT, POD)
                        .map(object -> Json.pretty(typedList(object)) + "\n" + LOGS)
                        .collect(joining()),
                Stream.of(NODE, EVENT, POD)
                        .map(object -> new Yaml().dumpAsMap(typedList(object)) + LOGS)
                        .collect(joining("---\n")),
                "$ kubectl get pod\n" + new Yaml().dumpAsMap(POD.tree().value()) + "$ kubectl get ev,no\n"
                        + newEvent.json() + NODE.json(),
                JSON.replace("T10:00:00Z", " 10:00:00+00:00").replace("T10:00:01Z", "T11:00:01+0100"),
                POD.copy()
                                .with("metadata.ownerReferences", List.of(Map.of("controller", "True")))
                                .json()
                        + EVENT.copy().with("count", 1.0).json()
                        + NODE.json(),
                "// trimmed\n" + JSON.replace("\"List\"", "\"List\","),
                EVENT.json()
                        + NODE.json()
                        + POD.copy()
                                .with("metadata.uid", null)
                                .with("kind", null)
                                .with("spec", null)
                                .json(),
                Stream.of(
                                PodJson.pod("old").running(),
                                PodJson.pod("old")
                                        .exited(0, 1)
                                        .dueToGoAt(-900, 0)
                                        .with("metadata.resourceVersion", "2"),
                                PodJson.pod("old")
                                        .exited(0, 1)
                                        .dueToGoAt(-900, 0)
                                        .with("metadata.resourceVersion", "3"),
                                POD,
                                EVENT,
                                NODE)
                        .map(object -> Json.pretty(object.tree()))
                        .collect(joining("\n")));
        return Stream.concat(
                Stream.of(JSON, YAML).flatMap(SavedFormsTest::encodings),
                Stream.concat(pasted, others).map(text -> text.getBytes(UTF_8)));
    }

    private static Shell check(Path path) {
        return Cli.run("check", "-f", path.toString(), "--now", at(60).toString(), "-o", "json");
    }

    private static void assertSameAsClean(Shell result) {
        assertThat(result.exitCode()).as(result.err()).isEqualTo(1);
        assertThat(Json.parse(result.out()).list("findings")).singleElement().satisfies(finding -> {
            assertThat(finding.text("cause")).isEqualTo("HostPathInvalid");
            assertThat(finding.list("evidence").get(0).text()).endsWith("/naïve is not a file");
        });
        assertThat(result.err()).doesNotContain("nodes were not examined").contains("disks were not examined");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("forms")
    void everyFormGivesTheSameFinding(byte[] content) throws IOException {
        assertSameAsClean(check(Files.write(directory.resolve("input"), content)));
    }

    @Test
    void aDirectoryIsReadWholeAndWhatIsForeignIsNamed() throws IOException {
        Path shop = Files.createDirectory(directory.resolve("shop"));
        Files.writeString(directory.resolve("nodes.json"), Json.pretty(typedList(NODE)));
        Files.write(
                shop.resolve("events.yaml.gz"),
                gzip(new Yaml().dumpAsMap(typedList(EVENT)).getBytes(UTF_8)));
        Files.writeString(shop.resolve("pods.json"), Json.pretty(typedList(POD)));
        Files.writeString(shop.resolve("logs.txt"), "{");
        Files.writeString(shop.resolve("values.yaml"), "replicas: 2");

        assertSameAsClean(check(directory));
        assertThat(check(directory).err()).contains("shop/values.yaml");
    }

    static Stream<Arguments> refusals() {
        String laughs = "a0: &a0 [x, x]\n"
                + IntStream.range(1, 40)
                        .mapToObj(i -> "a%d: &a%1$d [*a%d, *a%2$d]\n".formatted(i, i - 1))
                        .collect(joining());
        return Stream.of(
                Arguments.of("Name:  web\nNamespace:  shop\nStatus: Pending", "podstall explain"),
                Arguments.of("NAME   READY   STATUS\nweb    0/1     Pending", "podstall explain"),
                Arguments.of("E0105 10:00:00.1 1 kubelet.go:1] failed", "podstall explain"),
                Arguments.of(
                        "$ kubectl get pods\n" + JSON.substring(0, JSON.indexOf("\"spec\"")),
                        "not valid JSON at line 1"),
                Arguments.of("kind: Pod\nmetadata:\n  name: a\n  name: b", "line 4: the key name is given twice"),
                Arguments.of(laughs, "limit of 500000 values"),
                Arguments.of("a: &a [*a]", "names no anchor"),
                Arguments.of("{\"a\":" + "[".repeat(500), "deeper than the limit of 200"),
                Arguments.of("a: " + "[".repeat(500), "deeper than the limit of 200"),
                Arguments.of("{\"a\":\"" + "x".repeat(17 << 20), "limit of 16 MiB"),
                Arguments.of("a: " + "x".repeat(3 << 20), "limit of 2 MiB"),
                Arguments.of("PK\3\4", "an archive"),
                Arguments.of("\177ELF\0\0", "not text"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("refusals")
    void whatCannotBeReadIsRefusedWithItsCause(String content, String message) throws IOException {
        Cli.assertRefused(check(Files.writeString(directory.resolve("input"), content)), message);
    }

    @Test
    void theConfigurationIsReadInEveryEncoding() throws IOException {
        for (byte[] content : encodings("detect:\n  orphanAfter: 7m # naïve\n").toList()) {
            assertThat(Configuration.read(Files.write(directory.resolve("config"), content), Modules.ALL)
                            .get(VolumesModule.ORPHAN_AFTER))
                    .hasMinutes(7);
        }
    }

    @Needs(Need.PIPES)
    @Test
    void aPipeCanBeGivenByName() throws IOException {
        Path pipe = directory.resolve("pipe");
        Shell.run("mkfifo", pipe.toString()).ok();
        Path file = Files.writeString(directory.resolve("dump"), JSON);
        try (Daemon writer = new Daemon(new ProcessBuilder("cp", file.toString(), pipe.toString()), directory)) {
            assertSameAsClean(check(pipe));
        }
    }
}
