package io.podstall.model.util;

import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses durations as settings, kubectl and HTTP write them. */
public final class Durations {
    private static final Pattern SETTING_PART = Pattern.compile("(\\d{1,6})(ms|[smhd])");
    private static final Pattern AGE_PART = Pattern.compile("(\\d{1,9})([smhdy])");

    private static final Pattern GO_PART = Pattern.compile("(\\d{1,6}(?:\\.\\d*)?|\\.\\d+)(ms|[smh])");

    private Durations() {}

    /** A flag of a Go program, such as 0, 5m0s or 1.5h. Empty if the text holds anything else. */
    public static Optional<Duration> parseGo(String text) {
        boolean valid = text.equals("0")
                || (!text.isEmpty() && GO_PART.matcher(text).replaceAll("").isEmpty());
        double millis = GO_PART.matcher(text)
                .results()
                .mapToDouble(part ->
                        Double.parseDouble(part.group(1)) * unit(part.group(2)).toMillis())
                .sum();
        return valid ? Optional.of(Duration.ofMillis(Math.round(millis))) : Optional.empty();
    }

    /** A setting such as 500ms or 1h30m. Empty if the text holds anything else. */
    public static Optional<Duration> parse(String text) {
        boolean valid =
                !text.isEmpty() && SETTING_PART.matcher(text).replaceAll("").isEmpty();
        return valid ? Optional.of(sum(SETTING_PART, text)) : Optional.empty();
    }

    /** An age such as 2y30d, or zero if it is unknown. At most ten years, which keeps it within any clock. */
    public static Duration parseAge(String text) {
        return clamp(sum(AGE_PART, text), Duration.ZERO, Duration.ofDays(10 * 365));
    }

    /** A Retry-After header in seconds. Zero if it is missing or has another form. */
    public static Duration retryAfter(@Nullable String header) {
        return Duration.ofSeconds(header != null && header.matches("\\d{1,9}") ? Long.parseLong(header) : 0);
    }

    public static Duration clamp(Duration value, Duration min, Duration max) {
        return value.compareTo(min) < 0 ? min : value.compareTo(max) > 0 ? max : value;
    }

    private static Duration sum(Pattern parts, String text) {
        return parts.matcher(text)
                .results()
                .map(part -> unit(part.group(2)).multipliedBy(Long.parseLong(part.group(1))))
                .reduce(Duration.ZERO, Duration::plus);
    }

    private static Duration unit(String symbol) {
        return switch (symbol) {
            case "ms" -> Duration.ofMillis(1);
            case "s" -> Duration.ofSeconds(1);
            case "m" -> Duration.ofMinutes(1);
            case "h" -> Duration.ofHours(1);
            case "d" -> Duration.ofDays(1);
            default -> Duration.ofDays(365);
        };
    }
}
