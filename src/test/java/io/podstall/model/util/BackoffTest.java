package io.podstall.model.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BackoffTest {
    @Test
    void doublesWithJitterUpToItsCap() {
        Backoff backoff = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(8));
        for (long ceiling : List.of(1000, 2000, 4000, 8000, 8000)) {
            assertThat(backoff.next(Duration.ZERO).toMillis()).isBetween(ceiling / 2, ceiling);
        }
        assertThat(Stream.generate(() -> backoff.next(Duration.ZERO)).limit(50).distinct())
                .hasSizeGreaterThan(10);
        assertThat(backoff.next(Duration.ofDays(1))).isEqualTo(Duration.ofMinutes(5));
    }
}
