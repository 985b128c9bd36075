package io.podstall.core.detect;

import io.podstall.model.objects.Event;
import io.podstall.model.objects.ProbeSpec;
import io.podstall.model.objects.Probes;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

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

    public @Nullable ProbeSpec of(Probes probes) {
        return switch (this) {
            case LIVENESS -> probes.liveness();
            case READINESS -> probes.readiness();
            case STARTUP -> probes.startup();
        };
    }

    /** As in "liveness probe". */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT) + " probe";
    }

    /** Whether the Event reports that this probe failed. */
    public boolean failedIn(Event event) {
        return event.reason().equals(KubeletEvents.UNHEALTHY)
                && in(event.message()).equals(Optional.of(this));
    }

    /** Whether the Event reports a failure that counts toward a liveness probe's kill. */
    public static boolean countsTowardAKill(Event event) {
        return LIVENESS.failedIn(event) && !couldNotRun(event.message());
    }

    /** The kubelet discards the result of a probe that it could not run, so that kills nothing. */
    public static boolean couldNotRun(String message) {
        return message.contains("robe errored");
    }
}
