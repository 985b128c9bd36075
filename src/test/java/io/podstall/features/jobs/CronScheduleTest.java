package io.podstall.features.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronScheduleTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            */5 * * * *                       |               | 2026-01-05T10:00:00Z | 2026-01-05T10:05:00Z
            0 10 * * MON-FRI                  |               | 2026-01-09T10:00:00Z | 2026-01-12T10:00:00Z
            0 0 ? * 0                         |               | 2026-01-04T00:00:00Z | 2026-01-11T00:00:00Z
            0 0 1 * 1                         |               | 2026-01-01T00:00:00Z | 2026-01-05T00:00:00Z
            @daily                            |               | 2026-01-05T00:00:00Z | 2026-01-06T00:00:00Z
            0 12 * * *                        | Europe/Berlin | 2026-03-28T11:00:00Z | 2026-03-29T10:00:00Z
            CRON_TZ=Europe/Berlin 0 12 * * *  |               | 2026-03-28T11:00:00Z | 2026-03-29T10:00:00Z
            0 12 * * *                        |               | 2026-03-28T11:00:00Z | 2026-03-29T12:00:00Z
            @every 5m                         |               | 2026-01-05T10:00:00Z | 2026-01-05T10:10:00Z
            """)
    void aRunIsSurelyDueOnlyOnceItIsInAnyZoneThatTheControllerMayHave(
            String text, String zone, Instant last, Instant due) {
        CronSchedule schedule =
                CronSchedule.of(text, zone == null ? "" : zone, last).orElseThrow();
        assertThat(schedule.runsBetween(last, due.minusSeconds(1), 9)).isZero();
        assertThat(schedule.runsBetween(last, due, 9)).isOne();
    }

    @ParameterizedTest
    @CsvSource({"0 12 * * *,Mars/Olympus", "'',UTC", "@every often,UTC"})
    void whatIsNotUnderstoodGivesNoSchedule(String text, String zone) {
        assertThat(CronSchedule.of(text, zone, Instant.EPOCH)).isEmpty();
    }
}
