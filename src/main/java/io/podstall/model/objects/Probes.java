package io.podstall.model.objects;

import io.podstall.model.util.Durations;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A container's probes.
 *
 * @param ports those that it declares, each with its name or the empty one
 */
public record Probes(
        @Nullable ProbeSpec liveness,
        @Nullable ProbeSpec readiness,
        @Nullable ProbeSpec startup,
        Map<String, String> ports) {
    public static final Probes NONE = new Probes(null, null, null, Map.of());
    private static final Duration LONGEST_WARM_UP = Duration.ofDays(365);

    /** How long they allow it to take before it is ready. */
    public Duration warmUp() {
        Duration starting =
                startup == null ? Duration.ZERO : Durations.clamp(startup.allowance(), Duration.ZERO, LONGEST_WARM_UP);
        return readiness == null ? starting : starting.plus(readiness.delay());
    }

    /** The number of the port that a probe asks, or what the probe says if no port has that name. */
    public String portOf(ProbeSpec probe) {
        return ports.entrySet().stream()
                .filter(port -> !probe.port().isEmpty() && port.getValue().equals(probe.port()))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(probe.port());
    }
}
