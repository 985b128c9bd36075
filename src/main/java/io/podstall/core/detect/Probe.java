package io.podstall.core.detect;

import io.podstall.model.objects.Event;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The kubelet's probes. */
public enum Probe {
    LIVENESS,
    READINESS,
    STARTUP;

    private static final Pattern NAMED = Pattern.compile("(?i)(liveness|readiness|startup) probe|is unhealthy, it");

    /** The one that an Event's message is about. */
    public static Optional<Probe> in(String message) {
        return NAMED.matcher(message)
                .results()
                .findFirst()
                .map(found -> found.group(1) == null
                        ? LIVENESS
                        : valueOf(found.group(1).toUpperCase(Locale.ROOT)));
    }

    /** Whether the Event reports that this probe failed. */
    public boolean failedIn(Event event) {
        return event.reason().equals(KubeletEvents.UNHEALTHY)
                && in(event.message()).equals(Optional.of(this));
    }

    /** The kubelet discards the result of a probe that it could not run, so that kills nothing. */
    public static boolean couldNotRun(String message) {
        return message.contains("robe errored");
    }
}
