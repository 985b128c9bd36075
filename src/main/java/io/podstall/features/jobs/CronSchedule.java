package io.podstall.features.jobs;

import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.podstall.model.util.Times;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;

/** When a CronJob runs. */
public final class CronSchedule {
    private static final CronParser PARSER = new CronParser(CronDefinitionBuilder.defineCron()
            .withMinutes()
            .withValidRange(0, 59)
            .and()
            .withHours()
            .withValidRange(0, 23)
            .and()
            .withDayOfMonth()
            .withValidRange(1, 31)
            .and()
            .withMonth()
            .withValidRange(1, 12)
            .and()
            .withDayOfWeek()
            .withValidRange(0, 7)
            .withMondayDoWValue(1)
            .withIntMapping(7, 0)
            .and()
            .withSupportedNicknameYearly()
            .withSupportedNicknameAnnually()
            .withSupportedNicknameMonthly()
            .withSupportedNicknameWeekly()
            .withSupportedNicknameDaily()
            .withSupportedNicknameMidnight()
            .withSupportedNicknameHourly()
            .instance());

    private final ExecutionTime times;
    private final ZoneId zone;

    private CronSchedule(ExecutionTime times, ZoneId zone) {
        this.times = times;
        this.zone = zone;
    }

    /**
     * Empty if it is not understood, or does not include its own last run. That happens when it has been changed since, or when
     * it names no zone and the controller's is not UTC.
     */
    public static Optional<CronSchedule> of(String text, String zone, Instant lastRun) {
        try {
            CronSchedule schedule = new CronSchedule(
                    ExecutionTime.forCron(PARSER.parse(text.strip().replace('?', '*'))),
                    zone.isEmpty() ? ZoneOffset.UTC : ZoneId.of(zone));
            return Optional.of(schedule)
                    .filter(parsed -> parsed.nextAfter(lastRun.minusSeconds(1)).equals(lastRun));
        } catch (IllegalArgumentException | DateTimeException notUnderstood) {
            return Optional.empty();
        }
    }

    /** {@link Times#NEVER} if there is none. */
    public Instant nextAfter(Instant time) {
        return times.nextExecution(time.atZone(zone))
                .map(ZonedDateTime::toInstant)
                .orElse(Times.NEVER);
    }
}
