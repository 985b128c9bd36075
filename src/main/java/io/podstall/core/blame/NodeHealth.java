package io.podstall.core.blame;

import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.StartFacts;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.Signal;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node's health, with hysteresis: it worsens at once, and improves only after being better for a whole window.
 *
 * @param betterSince when the node began to look better than its signal says; unknown if it does not
 */
public record NodeHealth(Signal.OfNode signal, Instant betterSince) {
    private static final String RECOVERING = "Recovering";

    /** One workload or image that fails, even for a reason of the node's, may itself be the reason. */
    private static final int WITNESSES_FOR_UNFIT = 2;

    /** The incidents are those blamed on the node. */
    public static NodeHealth of(
            @Nullable NodeHealth before, Node node, List<Incident> incidents, Duration window, Instant now) {
        List<String> reasons = new ArrayList<>(0);
        if (node.ready() != Truth.TRUE) {
            reasons.add(node.ready() == Truth.UNKNOWN ? "Unreachable" : "NotReady");
        }
        if (node.diskPressure()) {
            reasons.add("DiskPressure");
        }
        // Once its pods have been moved, nothing else shows the fault.
        if (node.marks().sayUnfit()) {
            reasons.add(Names.UNFIT_CONDITION);
        }
        boolean unfit = !reasons.isEmpty() || startsNothing(incidents);
        incidents.stream()
                .map(incident -> incident.kind() + "/" + incident.cause())
                .sorted()
                .distinct()
                .forEach(reasons::add);
        Signal.Health health = reasons.isEmpty() ? Signal.Health.HEALTHY : Signal.Health.DEGRADED;
        if (unfit) {
            health = Signal.Health.UNFIT;
        }

        if (before != null && health.compareTo(before.signal.health()) < 0) {
            Instant betterSince = Times.earliest(Times.orElse(before.betterSince, now), now);
            if (now.isBefore(betterSince.plus(window))) {
                reasons.add(RECOVERING);
                return new NodeHealth(
                        new Signal.OfNode(
                                node.name(), before.signal.health(), List.copyOf(reasons), before.signal.since()),
                        betterSince);
            }
        }
        Instant since = before != null && before.signal.health() == health ? before.signal.since() : now;
        return new NodeHealth(new Signal.OfNode(node.name(), health, List.copyOf(reasons), since), Times.UNKNOWN);
    }

    /** Only causes that lie with the node itself count, so no image does. Nor do volumes and devices, which a cache job lacks. */
    private static boolean startsNothing(List<Incident> incidents) {
        long witnesses = incidents.stream()
                .flatMap(incident -> incident.findings().stream())
                .filter(StartFacts::liesWithNode)
                .map(finding -> requireNonNullElse(
                        finding.suspects().image(),
                        String.valueOf(finding.suspects().workload())))
                .distinct()
                .count();
        return witnesses >= WITNESSES_FOR_UNFIT;
    }
}
