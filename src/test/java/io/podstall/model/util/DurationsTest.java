package io.podstall.model.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({"500ms, PT0.5S", "1h30m, PT90M", "1s1d, PT24H1S", "'',", "5,", "1y,", "1234567s,", "1s x,", "-1s,"})
    void settings(String text, Duration expected) {
        assertThat(Durations.parse(text).orElse(null)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"3m20s, PT200S", "1y2d, P367D", "999999y, P3650D", "<unknown>, PT0S"})
    void ages(String text, Duration expected) {
        assertThat(Durations.parseAge(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"7, PT7S", ", PT0S", "-1, PT0S", "soon, PT0S", "1234567890, PT0S"})
    void retryAfter(String header, Duration expected) {
        assertThat(Durations.retryAfter(header)).isEqualTo(expected);
    }
}
