package io.podstall.model.findings;

import io.podstall.model.objects.Event;
import java.util.List;

/** A line of evidence. It keeps what the cluster said apart from what podstall concluded. */
public record Evidence(Source source, String text) {
    public enum Source {
        SEEN("Seen"),
        INFERRED("Inferred");

        private final String label;

        Source(String label) {
            this.label = label;
        }

        @Override
        public String toString() {
            return label;
        }
    }

    public static Evidence seen(String fact) {
        return new Evidence(Source.SEEN, fact);
    }

    public static Evidence seen(Event event) {
        String repeats = event.count() > 1 ? " (" + event.count() + " times)" : "";
        return seen("Event " + event.reason() + repeats + ": " + event.message());
    }

    public static Evidence inferred(String conclusion) {
        return new Evidence(Source.INFERRED, conclusion);
    }

    /** A message to append, if there is one. */
    public static String detail(String message) {
        return message.isEmpty() ? "" : ": " + message;
    }

    /** The form that JSON and the history hold, as in "Seen: the pod is Pending". */
    public static List<String> lines(List<Evidence> evidence) {
        return evidence.stream().map(one -> one.source + ": " + one.text).toList();
    }

    /** Reads one of {@link #lines}. */
    public static Evidence ofLine(String line) {
        for (Source source : Source.values()) {
            String label = source + ": ";
            if (line.startsWith(label)) {
                return new Evidence(source, line.substring(label.length()));
            }
        }
        return seen(line);
    }

    public Evidence withText(String other) {
        return new Evidence(source, other);
    }
}
