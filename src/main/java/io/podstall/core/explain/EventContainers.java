package io.podstall.core.explain;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Guesses which container a row is about. */
final class EventContainers {

    private static final Pattern IMAGE = Pattern.compile("image \"([^\"]+)\"");

    private static final Pattern CONTAINER = Pattern.compile("^(?:Created|Started) container:? (\\S+)");

    private EventContainers() {}

    /** Most listings name no container, and one container's progress must not void another's failure. */
    static String of(EventRow row, List<EventRow> rows) {
        boolean severalContainers = distinct(rows, IMAGE) > 1 || distinct(rows, CONTAINER) > 1;
        if (!row.container().isEmpty() || !row.reason().matches("Pulled|Created|Started") || !severalContainers) {
            return row.container();
        }
        Matcher image = IMAGE.matcher(row.message());
        boolean failedOnIt = image.find()
                && rows.stream()
                        .anyMatch(other -> other.reason().equals("Failed")
                                && other.message().contains(image.group()));
        Matcher container = CONTAINER.matcher(row.message());
        // A failure that still stands recurs, and so is no older than a sibling's start.
        boolean outlivedFailures = row.reason().equals("Started")
                && rows.stream()
                        .filter(other -> other.reason().matches("Failed|BackOff"))
                        .allMatch(other -> other.lastAge().compareTo(row.lastAge()) > 0);
        if (failedOnIt || outlivedFailures) {
            return "";
        }
        return container.find() ? container.group(1) : "another";
    }

    private static long distinct(List<EventRow> rows, Pattern pattern) {
        return rows.stream()
                .flatMap(row -> pattern.matcher(row.message()).results().limit(1))
                .map(found -> found.group(1))
                .distinct()
                .count();
    }
}
