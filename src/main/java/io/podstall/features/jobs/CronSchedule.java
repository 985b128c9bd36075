package io.podstall.features.jobs;

import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.podstall.model.util.Durations;
import io.podstall.model.util.Times;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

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

    /** The controller starts a run within this long of its minute. */
    static final Duration PUNCTUAL = Duration.ofMinutes(1);

    private static final Pattern ZONED = Pattern.compile("(?:CRON_)?TZ=(\\S+)\\s+(.*)");
    private static final String EVERY = "@every ";

    private final UnaryOperator<Instant> next;

    /** False if its zone may be another, so that any one run may fall on the other side of a given time. */
    private final boolean exact;

    private CronSchedule(UnaryOperator<Instant> next, boolean exact) {
        this.next = next;
        this.exact = exact;
    }

    /** Empty if it is not understood. It lacks its own last run if it has been changed since, or if it names no zone and the controller's is not UTC. */
    public static Optional<CronSchedule> of(String text, String zone, Instant lastRun) {
        Matcher zoned = ZONED.matcher(text.strip());
        if (zoned.matches()) {
            return of(zoned.group(2), zoned.group(1), lastRun);
        }
        if (text.startsWith(EVERY)) {
            return Durations.parse(text.substring(EVERY.length()).strip())
                    .filter(period -> !period.isZero())
                    .map(period -> new CronSchedule(time -> time.plus(period), false));
        }
        try {
            ExecutionTime times =
                    ExecutionTime.forCron(PARSER.parse(text.strip().replace('?', '*')));
            ZoneId place = zone.isEmpty() ? ZoneOffset.UTC : ZoneId.of(zone);
            UnaryOperator<Instant> next = time -> times.nextExecution(time.atZone(place))
                    .map(ZonedDateTime::toInstant)
                    .orElse(Times.NEVER);
            return Optional.of(
                    new CronSchedule(next, next.apply(lastRun.minusSeconds(1)).equals(lastRun)));
        } catch (IllegalArgumentException | DateTimeException notUnderstood) {
            return Optional.empty();
        }
    }

    /** How many runs were surely due after one time and up to another, counting no further than a limit. */
    public long runsBetween(Instant after, Instant upTo, int limit) {
        int doubtful = exact ? 0 : 1;
        long due = Stream.iterate(next.apply(after), time -> !time.isAfter(upTo), next)
                .limit(limit + doubtful)
                .count();
        return Math.max(0, due - doubtful);
    }

    /** The runs that should have begun by now. */
    public long runsDueSince(Instant after, Instant now, int limit) {
        return runsBetween(after, now.minus(PUNCTUAL), limit);
    }
}
