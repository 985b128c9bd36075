package io.podstall.explain;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import io.podstall.model.Durations;
import io.podstall.model.Subject;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apiguardian.api.API;

/**
 * A row of an Events table, from describe, get events or kubectl events.
 *
 * @param subject nobody if the row does not name its pod, as in describe
 * @param firstAge how long before the text was made it was first seen
 */
@API(status = INTERNAL)
public record EventRow(
        Subject subject,
        String reason,
        String container,
        String message,
        Duration firstAge,
        Duration lastAge,
        int count) {
    private static final String AGE = "(?:(?:\\d{1,6}[ydhms])+|<\\w+>)";
    private static final String REPEATS = "(?: \\(x(?<count>\\d{1,9}) over (?<first>" + AGE + ")\\))?";
    private static final String TYPE = "(?:Warning|Normal)";

    private static final Pattern START = Pattern.compile(
            "\\s*(?:[a-z0-9-]+\\s+)?(?:" + AGE + "\\s.{0,250}?)?" + TYPE + "\\s+[A-Z][A-Za-z]+(?:\\s|$)");
    private static final Pattern DESCRIBED = Pattern.compile(TYPE + "\\s+(?<reason>\\w+)\\s+(?<last>" + AGE + ")"
            + REPEATS + "\\s+(?<from>[\\w./-]+(?:, \\S+)?\\s+)?(?<message>.*)");
    private static final Pattern LISTED = Pattern.compile("(?:(?<namespace>[a-z0-9-]+)\\s+)?(?<last>" + AGE + ")"
            + REPEATS + "\\s+" + TYPE + "\\s+(?<reason>\\w+)\\s+(?<kind>[A-Za-z.]+)/(?<name>\\S+)\\s+(?<message>.*)");

    /** Old versions, and rows that were trimmed, give at least these. */
    private static final Pattern LOOSE = Pattern.compile(".*?" + TYPE + "\\s+(?<reason>[A-Z]\\w+)\\s+(?<message>.*)");

    private static final Pattern CONTAINER = Pattern.compile("spec\\.\\w*[cC]ontainers\\{([^}]*)}:?\\s*");

    /** From this age on, kubectl prints whole minutes, then hours, then days: steps of at most an eighth. */
    private static final Duration COARSE_AGE = Duration.ofMinutes(10);

    /** The kubelet cuts its times to seconds and the scheduler does not, so a later row can be printed as the older. */
    Duration leastAge() {
        return lastAge.minus(lastAge.compareTo(COARSE_AGE) < 0 ? Duration.ofSeconds(2) : lastAge.dividedBy(8));
    }

    static boolean startsIn(String line) {
        return START.matcher(line).lookingAt();
    }

    /** Empty too if the row is about something that is no pod. */
    static Optional<EventRow> parse(String row) {
        Matcher listed = LISTED.matcher(row);
        if (listed.matches()) {
            Subject pod =
                    new Subject("Pod", requireNonNullElse(listed.group("namespace"), ""), listed.group("name"), "");
            // With -o wide, the source comes before the message, and three more columns after it.
            String message = listed.group("message")
                    .replaceFirst("^(spec\\.\\S+\\s+)?(?:kubelet|attachdetach-controller)(?:, \\S+)?\\s{2,}", "$1")
                    .replaceFirst("\\s{2,}" + AGE + "\\s+\\d+\\s+\\S+$", "");
            return listed.group("kind").equalsIgnoreCase("pod")
                    ? Optional.of(timed(pod, listed, message))
                    : Optional.empty();
        }
        Matcher described = DESCRIBED.matcher(row);
        if (described.matches()) {
            String from = requireNonNullElse(described.group("from"), "");
            // A row with no source has the first word of its message in that place.
            String message =
                    (from.isEmpty() || Character.isLowerCase(from.charAt(0)) ? "" : from) + described.group("message");
            return Optional.of(timed(Clues.NOBODY, described, message));
        }
        Matcher loose = LOOSE.matcher(row);
        return loose.matches()
                ? Optional.of(of(
                        Clues.NOBODY, loose.group("reason"), loose.group("message"), Duration.ZERO, Duration.ZERO, 1))
                : Optional.empty();
    }

    private static EventRow timed(Subject subject, Matcher row, String message) {
        Duration last = Durations.parseAge(row.group("last"));
        boolean once = row.group("count") == null;
        Duration first = once ? last : Durations.parseAge(row.group("first"));
        return of(subject, row.group("reason"), message, first, last, once ? 1 : Integer.parseInt(row.group("count")));
    }

    private static EventRow of(Subject subject, String reason, String text, Duration first, Duration last, int count) {
        Matcher container = CONTAINER.matcher(text);
        return container.lookingAt()
                ? new EventRow(subject, reason, container.group(1), text.substring(container.end()), first, last, count)
                : new EventRow(subject, reason, "", text, first, last, count);
    }
}
