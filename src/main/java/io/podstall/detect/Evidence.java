package io.podstall.detect;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.podstall.model.Event;
import io.podstall.model.Statement;
import org.apiguardian.api.API;

/** Lines of evidence, which keep what the cluster said apart from what podstall concluded. */
public final class Evidence {
    private Evidence() {}

    public static String seen(String fact) {
        return new Statement(false, fact).line();
    }

    public static String inferred(String conclusion) {
        return new Statement(true, conclusion).line();
    }

    @API(status = INTERNAL)
    public static String seen(Event event) {
        String repeats = event.count() > 1 ? " (" + event.count() + " times)" : "";
        return seen("Event " + event.reason() + repeats + ": " + event.message());
    }

    /** A message to append, if there is one. */
    public static String detail(String message) {
        return message.isEmpty() ? "" : ": " + message;
    }

    /** A line without its label. */
    public static String fact(String line) {
        return Statement.of(line).text();
    }
}
