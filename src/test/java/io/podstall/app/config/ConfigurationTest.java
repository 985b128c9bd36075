package io.podstall.app.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podstall.features.Modules;
import io.podstall.features.termination.TerminationModule;
import io.podstall.features.volumes.VolumesModule;
import io.podstall.model.util.BadInputException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationTest {
    @Test
    void whatIsLeftOutKeepsItsDefault() {
        Configuration read = Configuration.parse("c.yaml", "detect: {stuckTerminatingAfter: 1h30m}", Modules.ALL);
        assertThat(read.get(TerminationModule.STUCK_AFTER)).isEqualTo(Duration.ofMinutes(90));
        assertThat(read.get(VolumesModule.ORPHAN_AFTER)).isEqualTo(Duration.ofMinutes(10));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            detekt: {}                                        | line 1: detekt: unknown key; the nearest valid one is detect
            detect:\\n  orphanAftr: 1m                        | line 2: detect.orphanAftr: unknown key; the nearest valid one is orphanAfter
            detect:\\n  orphanAfter: 10                       | line 2: detect.orphanAfter: expected a duration with its unit
            detect:\\n  orphanAfter: -1m                      | expected a duration
            detect: {}\\ndetect: {}                           | line 2: detect: this key is given twice
            detect: [1]                                       | expected keys and values
            detect: {                                         | not valid YAML at line 1
            detect: {catalogue: [{cause: X, stage: disk}]}    | expected one of volumes, sandbox, image, container
            detect: {catalogue: [{cause: X, stage: image, patterns: '(', advice: a}]} | not a valid RE2 pattern
            detect: {catalogue: [{cause: X, stage: image, patterns: a}]}              | advice: a value is required
            """)
    void saysWhatIsWrongAndWhere(String text, String message) {
        assertThatThrownBy(() -> Configuration.parse("c.yaml", text.replace("\\n", "\n"), Modules.ALL))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("c.yaml")
                .hasMessageContaining(message);
    }
}
