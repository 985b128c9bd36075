package io.podstall.app.rollout;

import static java.util.Objects.requireNonNullElse;

import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ProbeSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How long a Ready pod must be watched before it counts.
 *
 * @param stable how long it must have been Ready; null for the default
 * @param liveness the probes of the pod's containers
 */
record Settling(@Nullable Duration stable, List<ProbeSpec> liveness) {
    /** A pod with no probe is Ready for the moment before it crashes. */
    private static final Duration USUAL = Duration.ofSeconds(5);

    private static final Duration AFTER_RESTART = Duration.ofSeconds(30);

    /** A liveness probe's first result is waited for only if it comes this soon. */
    private static final Duration LONGEST_FIRST_ROUND = Duration.ofSeconds(30);

    /** For the Event of a failure to arrive. */
    private static final Duration REPORT = Duration.ofSeconds(2);

    /** How long it must have been Ready. */
    Duration needed(Pod pod, boolean hasFailedLiveness) {
        Stream<Duration> usual = Stream.concat(
                Stream.of(requireNonNullElse(stable, pod.restarts() > 0 ? AFTER_RESTART : USUAL)),
                liveness.stream()
                        .filter(probe -> probe.delay().plus(probe.period()).compareTo(LONGEST_FIRST_ROUND) <= 0)
                        .map(probe -> probe.delay().plus(round(probe))));
        // The kubelet drops most Events of a pod that keeps failing, so only outliving the probe shows that it passes.
        Stream<Duration> afterKill = liveness.stream()
                .filter(probe -> hasFailedLiveness && pod.restarts() > 0)
                .map(probe -> probe.allowance().plus(round(probe)));
        return Stream.concat(usual, afterKill).max(Comparator.naturalOrder()).orElseThrow();
    }

    boolean isYetToBeProbed(Pod pod, Instant now) {
        Instant readyAt = pod.status().readinessChangedAt();
        return liveness.stream().anyMatch(probe -> now.isBefore(readyAt.plus(probe.delay())));
    }

    /** Whether a probe that failed then has not yet had the chance to pass. */
    boolean mayStillFail(Instant failedAt, Instant now) {
        return liveness.stream().anyMatch(probe -> now.isBefore(failedAt.plus(round(probe))));
    }

    private static Duration round(ProbeSpec probe) {
        return probe.period().plus(probe.timeout()).plus(REPORT);
    }
}
