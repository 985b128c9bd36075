package io.podstall.core.explain;

import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.KubeletEvents;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Durations;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A row of an Events table, from describe, get events or kubectl events.
 *
 * @param subject nobody if the row does not name its object, as in describe
 * @param firstAge how long before the text was made it was first seen
 * @param dated it gives an age, which the scheduler's rows long did not
 */
public record EventRow(
        Subject subject,
        String reason,
        String container,
        String message,
        Duration firstAge,
        Duration lastAge,
        int count,
        boolean warning,
        boolean dated) {
    static final String AGE = "(?:(?:\\d{1,6}[ydhms]){1,4}|<\\w+>)";
    private static final String REPEATS = "(?: \\(x(?<count>\\d{1,9}) over (?<first>" + AGE + ")\\))?";
    private static final String TYPE = "(?<type>Warning|Normal)";

    private static final Pattern START = Pattern.compile(
            "\\s*(?:[a-z0-9-]+\\s+)?(?:" + AGE + "\\s.{0,250}?)?" + TYPE + "\\s+[A-Z][A-Za-z]+(?:\\s|$)");
    private static final Pattern DESCRIBED = Pattern.compile(TYPE + "\\s+(?<reason>\\w+)\\s+(?<last>" + AGE + ")"
            + REPEATS + "\\s+(?<from>[\\w./-]+(?:, \\S+)?\\s+)?(?<message>.*)");
    private static final Pattern LISTED = Pattern.compile("(?:(?<namespace>[a-z0-9-]+)\\s+)?(?<last>" + AGE + ")"
            + REPEATS + "\\s+" + TYPE + "\\s+(?<reason>\\w+)\\s+(?<kind>[A-Za-z.]+)/(?<name>\\S+)\\s+(?<message>.*)");

    /** Old versions, and rows that were trimmed, give at least these. */
    private static final Pattern LOOSE = Pattern.compile(
            ".*?" + TYPE
                    + "\\s+(?<reason>[A-Z]\\w++)\\s*+(?:(?:kubelet|[a-z-]+-(?:controller|scheduler))(?:, \\S+)?\\s++)?(?<message>.*)");

    private static final Pattern CONTAINER = Pattern.compile("spec\\.\\w*[cC]ontainers\\{([^}]*)}:?\\s*");

    private static final int PROBE_FAILURES = 3;
    private static final Duration PROBE_ROUND = Duration.ofSeconds(30);

    /** After about so many Events of a pod, its kubelet sends only one in five minutes. */
    private static final int REPORTED_IN_FULL = 20;

    /** From this age on, kubectl prints whole minutes, then hours, then days: steps of at most an eighth. */
    private static final Duration COARSE_AGE = Duration.ofMinutes(10);

    /** The kubelet cuts its times to seconds and the scheduler does not, so a later row can be printed as the older. */
    Duration leastAge() {
        return lastAge.minus(lastAge.compareTo(COARSE_AGE) < 0 ? Duration.ofSeconds(2) : lastAge.dividedBy(8));
    }

    /** Probes fail once or twice as any pod starts or stops. A message with no row around it has no count. */
    boolean isRareProbeFailure() {
        return reason.equals(KubeletEvents.UNHEALTHY) && dated && count < PROBE_FAILURES;
    }

    boolean isFrequentProbeFailure() {
        return reason.equals(KubeletEvents.UNHEALTHY) && count >= REPORTED_IN_FULL && lastAge.compareTo(COARSE_AGE) < 0;
    }

    /** It would have been reported again by now, had the probe gone on failing. */
    boolean isPastProbeFailure() {
        Duration period = firstAge.minus(lastAge).dividedBy(Math.max(1, count - 1));
        return reason.equals(KubeletEvents.UNHEALTHY)
                && dated
                && count < REPORTED_IN_FULL
                && lastAge.compareTo(PROBE_ROUND) >= 0
                && (isRareProbeFailure()
                        || lastAge.compareTo(period.multipliedBy(3).plus(PROBE_ROUND)) > 0);
    }

    boolean showsFailedStage() {
        return KubeletEvents.failedStage(reason, message) != null;
    }

    /** Of two that are equally old, the second. */
    static EventRow later(EventRow first, EventRow second) {
        return first.lastAge.compareTo(second.lastAge) < 0 ? first : second;
    }

    static boolean startsIn(String line) {
        return START.matcher(line).lookingAt();
    }

    static Optional<EventRow> parse(String row) {
        Matcher listed = LISTED.matcher(row);
        if (listed.matches()) {
            String kind = listed.group("kind");
            Subject about = new Subject(
                    ResourceKind.named("", kind).map(ResourceKind::kind).orElse(kind),
                    requireNonNullElse(listed.group("namespace"), ""),
                    listed.group("name"),
                    "");
            // With -o wide, the source comes before the message, and three more columns after it.
            String message = listed.group("message")
                    .replaceFirst("^(spec\\.\\S+\\s+)?(?:kubelet|attachdetach-controller)(?:, \\S+)?\\s{2,}", "$1")
                    .replaceFirst("\\s{2,}" + AGE + "\\s+\\d+\\s+\\S+$", "");
            return Optional.of(dated(about, listed, message));
        }
        Matcher described = DESCRIBED.matcher(row);
        if (described.matches()) {
            String from = requireNonNullElse(described.group("from"), "");
            // A row with no source has the first word of its message in that place.
            String message =
                    (from.isEmpty() || Character.isLowerCase(from.charAt(0)) ? "" : from) + described.group("message");
            return Optional.of(dated(Clues.NOBODY, described, message));
        }
        Matcher loose = LOOSE.matcher(row);
        return loose.matches()
                ? Optional.of(of(Clues.NOBODY, loose, loose.group("message"), "", null, null))
                : Optional.empty();
    }

    /** For a failure that is known by its words alone. */
    static EventRow of(String reason, String message) {
        return new EventRow(Clues.NOBODY, reason, "", message, Duration.ZERO, Duration.ZERO, 1, true, false);
    }

    EventRow asOldAs(EventRow other) {
        return new EventRow(subject, reason, container, message, other.lastAge, other.lastAge, count, warning, false);
    }

    private static EventRow dated(Subject subject, Matcher row, String message) {
        return of(subject, row, message, row.group("last"), row.group("first"), row.group("count"));
    }

    private static EventRow of(
            Subject subject, Matcher row, String text, String last, @Nullable String first, @Nullable String count) {
        Matcher container = CONTAINER.matcher(text);
        boolean named = container.lookingAt();
        return new EventRow(
                subject,
                row.group("reason"),
                named ? container.group(1) : "",
                named ? text.substring(container.end()) : text,
                Durations.parseAge(requireNonNullElse(first, last)),
                Durations.parseAge(last),
                count == null ? 1 : Integer.parseInt(count),
                row.group("type").equals("Warning"),
                last.matches("\\d.*"));
    }
}
