package io.podstall;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.agent.MountsFuzzer;
import io.podstall.app.config.ConfigurationFuzzer;
import io.podstall.codec.SavedFuzzer;
import io.podstall.codec.WireFuzzer;
import io.podstall.core.explain.ExplainerFuzzer;
import io.podstall.testing.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A short seeded run of Jazzer on each parser. With -Dfuzz.seconds=N, a long one with a new seed. */
class FuzzIT {
    private static final String SANITIZERS =
            "BigDecimal ClojureLangHooks Deserialization ExpressionLanguageInjection FilePathTraversal LdapInjection NamingContextLookup OsCommandInjection ReflectiveCall RegexInjection RegexRoadblocks ScriptEngineInjection ServerSideRequestForgery SqlInjection TemplateInjection UnsafeSanitizer XPathInjection XmlParserSsrfGuidance";

    static Stream<Arguments> targets() {
        return Stream.of(
                Arguments.of(WireFuzzer.class, WireFuzzer.seeds(), 20_000),
                Arguments.of(MountsFuzzer.class, MountsFuzzer.seeds(), 20_000),
                Arguments.of(ConfigurationFuzzer.class, ConfigurationFuzzer.seeds(), 500),
                Arguments.of(SavedFuzzer.class, SavedFuzzer.seeds(), 2000),
                Arguments.of(ExplainerFuzzer.class, ExplainerFuzzer.seeds(), 500));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("targets")
    void nothingMakesItCrashHangOrExhaustASmallHeap(Class<?> target, List<byte[]> seeds, int runs, @TempDir Path corpus)
            throws Exception {
        for (int i = 0; i < seeds.size(); i++) {
            Files.write(corpus.resolve("seed-" + i), seeds.get(i));
        }
        Path findings = Files.createDirectories(Shell.PROJECT.resolve("target/fuzz"));
        Path log = findings.resolve(target.getSimpleName() + ".log");
        Integer seconds = Integer.getInteger("fuzz.seconds");
        ProcessBuilder jazzer = new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-Xmx200m",
                "-XX:+UseSerialGC",
                seconds == null ? "-XX:TieredStopAtLevel=1" : "-XX:TieredStopAtLevel=4",
                "-XX:+EnableDynamicAgentLoading",
                "-XX:+IgnoreUnrecognizedVMOptions",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + target.getName(),
                "--instrumentation_includes=io.podstall.**",
                "--custom_hook_includes=io.podstall.**",
                // Its checks for injection take longer to load than a short run takes, and concern nothing that
                // podstall does.
                "--disabled_hooks="
                        + Stream.of(SANITIZERS.split(" "))
                                .map(name -> "com.code_intelligence.jazzer.sanitizers." + name)
                                .collect(joining(":")),
                "-timeout=30",
                corpus.toString());
        jazzer.command()
                .addAll(seconds == null ? List.of("-seed=1", "-runs=" + runs) : List.of("-max_total_time=" + seconds));

        int exitCode = jazzer.directory(findings.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();

        String output = new String(Files.readAllBytes(log), UTF_8);
        assertThat(exitCode)
                .as(output.substring(Math.max(0, output.length() - 6000)))
                .isZero();
        assertThat(output).containsPattern("Done \\d+ runs");
    }
}
