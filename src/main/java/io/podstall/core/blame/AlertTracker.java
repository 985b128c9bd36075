package io.podstall.core.blame;

import static java.util.stream.Collectors.toSet;

import io.podstall.model.findings.Alert;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.RestoredState;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each alert from its start to its end. Prometheus resolves an alert whose labels change, as they do when its
 * incident widens or worsens, so the old labels are held for as long as their fault goes on.
 */
final class AlertTracker {
    private static final int MAX_HELD = 5000;

    /** Long enough for the alerts that take over from one to fire. */
    private static final Duration OVERLAP = Duration.ofMinutes(2);

    private List<Alert> all = List.of();
    private List<Incident> open = List.of();
    private List<Incident> lingering = List.of();
    private Instant due = Times.NEVER;

    /** Another replica's, until the next update has taken them in. */
    private List<Alert> recalled = List.of();

    /** By their incidents, the latest alerts whose faults this replica has seen end. The stored history learns of that later. */
    private final Set<List<Object>> seenToEnd = new LinkedHashSet<>();

    /** The leader's current ones, while another replica leads. */
    private @Nullable Set<Alert.Labels> leaders;

    List<Alert> all() {
        return all;
    }

    void recall(RestoredState earlier) {
        recalled = earlier.alerts();
        leaders = earlier.standby()
                ? recalled.stream().filter(Alert::isCurrent).map(Alert::labels).collect(toSet())
                : null;
        // What waits only for time goes by the other's present word.
        all = all.stream().filter(alert -> !waitsForTime(alert)).toList();
        due = Instant.MIN;
    }

    void clockWasSetBack() {
        due = Instant.MIN;
    }

    void update(List<Incident> nowOpen, List<Incident> nowLingering, Instant now) {
        if (now.isBefore(due) && nowOpen.equals(open) && nowLingering.equals(lingering)) {
            return;
        }
        open = nowOpen;
        lingering = nowLingering;
        List<Incident> incidents =
                Stream.concat(open.stream(), lingering.stream()).toList();
        Successors successors = new Successors(incidents);

        Map<Alert.Labels, Alert> next = new LinkedHashMap<>();
        for (Incident incident : incidents) {
            Alert.of(incident)
                    .forEach(alert -> next.put(
                            alert.labels(), mayRaise(alert) ? alert : alert.held(Alert.Hold.whileIn(incident))));
        }
        int limit = next.size() + MAX_HELD;
        Predicate<Alert> needsHold = alert -> next.size() < limit && !next.containsKey(alert.labels());
        for (Alert alert : heldFirst(all)) {
            if (needsHold.test(alert)) {
                hold(alert, successors, now)
                        .ifPresentOrElse(held -> next.put(held.labels(), held), () -> noteEnd(alert));
            }
        }
        for (Alert alert : recalled) {
            if (needsHold.test(alert)) {
                holdRecalled(alert, successors, now).ifPresent(held -> next.put(held.labels(), held));
            }
        }
        recalled = List.of();
        all = List.copyOf(next.values());
        due = all.stream()
                .flatMap(alert -> Stream.ofNullable(alert.hold()))
                .map(Alert.Hold::until)
                .filter(Times::isKnown)
                .reduce(Times.NEVER, Times::earliest);
    }

    /** Replicas of different age can judge a fault differently, so a standby raises only what the leader does. */
    private boolean mayRaise(Alert alert) {
        return leaders == null || leaders.contains(alert.labels());
    }

    /** Where there is no room for all, the older ones are the likelier to have fired. */
    private static List<Alert> heldFirst(List<Alert> alerts) {
        return alerts.stream().sorted(Comparator.comparing(Alert::isCurrent)).toList();
    }

    /** Takes an alert that is not current now. Empty if it may resolve. */
    private static Optional<Alert> hold(Alert alert, Successors successors, Instant now) {
        Optional<Incident> successor = successors.of(alert);
        if (successor.isPresent()) {
            return Optional.of(alert.held(Alert.Hold.whileIn(successor.get())));
        }
        Alert.Hold hold = alert.hold();
        if (hold != null && hold.successor().isEmpty()) {
            // A clock that was ahead may have set it.
            Instant until = Times.earliest(hold.until(), now.plus(IncidentTracker.RECALL));
            return now.isBefore(until) ? Optional.of(alert.held(Alert.Hold.until(until))) : Optional.empty();
        }
        // The blame has narrowed, or the pods fail for another cause now.
        boolean othersTakeOver = successors.holdingSampleOf(alert).findAny().isPresent();
        return othersTakeOver ? Optional.of(alert.held(Alert.Hold.until(now.plus(OVERLAP)))) : Optional.empty();
    }

    private static boolean waitsForTime(Alert alert) {
        return !alert.isCurrent() && alert.successor().isEmpty();
    }

    private void noteEnd(Alert alert) {
        if (!waitsForTime(alert) && seenToEnd.add(keyOf(alert)) && seenToEnd.size() > MAX_HELD) {
            seenToEnd.remove(seenToEnd.iterator().next());
        }
    }

    private static List<Object> keyOf(Alert alert) {
        return List.of(alert.incident(), alert.labels());
    }

    /** This replica may be yet to find the fault that the other one saw. */
    private Optional<Alert> holdRecalled(Alert alert, Successors successors, Instant now) {
        boolean mayGoOn = !waitsForTime(alert) && !seenToEnd.contains(keyOf(alert));
        Alert waiting = alert.held(Alert.Hold.until(now.plus(IncidentTracker.RECALL)));
        return hold(alert, successors, now).or(() -> mayGoOn ? Optional.of(waiting) : Optional.empty());
    }
}
