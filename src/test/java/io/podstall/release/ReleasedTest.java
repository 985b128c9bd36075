package io.podstall.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.features.Modules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What was released keeps working. The files under src/test/resources/released list it, so no git history is needed.
 * Each run leaves the present list in target/surface.txt; to pin a release, copy that there under the commit's name.
 */
class ReleasedTest {
    private static final Path PINS = Path.of("src/test/resources/released");

    private static Set<String> released() throws IOException {
        Set<String> lines = new TreeSet<>();
        try (Stream<Path> files = Files.list(PINS)) {
            for (Path file :
                    files.filter(one -> one.toString().endsWith(".txt")).toList()) {
                lines.addAll(Files.readAllLines(file));
            }
        }
        return lines;
    }

    @Test
    void nothingThatWasReleasedHasGone(@TempDir Path directory) throws IOException {
        Stream<String> causes = Configuration.defaults(Modules.ALL).catalogue().entries().stream()
                .map(entry -> "cause " + entry.cause().name());
        Set<String> present = Stream.of(
                        causes,
                        ShippedSurface.alerts(),
                        ShippedSurface.values(),
                        RunningSurface.flags(),
                        RunningSurface.oneShotJson(directory),
                        RunningSurface.services(directory))
                .flatMap(lines -> lines)
                .collect(Collectors.toCollection(TreeSet::new));
        Files.write(Path.of("target/surface.txt"), present);

        assertThat(released())
                .isNotEmpty()
                .filteredOn(line -> !present.contains(line))
                .as("released, and now gone")
                .isEmpty();
    }

    static Stream<String> settings() throws IOException {
        return Files.readAllLines(PINS.resolve("settings.yaml")).stream()
                .filter(line -> !line.startsWith("#") && !line.equals("---"));
    }

    @ParameterizedTest
    @MethodSource("settings")
    void everyReleasedSettingStillHasAnEffect(String setting) {
        assertThat(effectOf(setting)).isNotEqualTo(effectOf(""));
    }

    private static List<Object> effectOf(String text) {
        Configuration read = Configuration.parse("released.yaml", text, Modules.ALL);
        return List.of(read.modules().values(), read.catalogue().entries(), read.repair(), read.publish());
    }
}
