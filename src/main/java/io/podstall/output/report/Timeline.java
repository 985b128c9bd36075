package io.podstall.output.report;

import io.podstall.codec.Json;
import io.podstall.model.objects.Event;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** What happened to an object, oldest first. */
public final class Timeline {
    private static final int MAX_EVENTS = 12;
    private static final int AGE_WIDTH = 12;

    public record Moment(Instant at, String what) {}

    private Timeline() {}

    public static List<Moment> of(List<Event> events) {
        return events.stream()
                .sorted(Comparator.comparing(Event::firstSeen).thenComparing(Event::id))
                .collect(Collectors.groupingBy(
                        event -> event.reason() + "/" + event.container(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .limit(MAX_EVENTS)
                .map(Timeline::folded)
                .toList();
    }

    /** Retries differ in little but their temporary names, so the first speaks for all. */
    private static Moment folded(List<Event> alike) {
        Event first = alike.get(0);
        long count = alike.stream().mapToLong(Event::count).sum();
        return new Moment(first.firstSeen(), first.reason() + (count > 1 ? " ×" + count : "") + ": " + first.message());
    }

    /** A message is wrapped and never cut, since its reason can be anywhere in it. */
    public static void write(List<Moment> moments, Instant now, TerminalWriter out) {
        List<String> lines = new ArrayList<>();
        for (Moment moment : moments) {
            String age = Times.format(Duration.between(moment.at(), now)) + " ago";
            for (String line : out.wrap(moment.what(), AGE_WIDTH)) {
                lines.add(String.format("%-" + (AGE_WIDTH - 1) + "s %s", age, line));
                age = "";
            }
        }
        out.field("Timeline", lines);
    }

    public static List<Object> json(List<Moment> moments) {
        return Json.array(moments, moment -> Json.object("at", moment.at(), "what", moment.what()));
    }
}
