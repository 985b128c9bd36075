package io.podstall.cluster.history;

import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.PastIncident;
import io.podstall.model.objects.Event;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Chooses the Events to store: enough for every open incident to keep its cause through a restart. */
final class EventSelection {
    /** An Event that only repeats is no reason to write. */
    private static final Duration RENEW = Duration.ofMinutes(10);

    private static final int MAX_PODS = 1000;

    private final Function<List<String>, List<Event>> eventsOfPods;
    private Instant chosenAt = Times.UNKNOWN;
    private Set<String> chosenPods = Set.of();

    EventSelection(Function<List<String>, List<Event>> eventsOfPods) {
        this.eventsOfPods = eventsOfPods;
    }

    List<Event> choose(FindingsView findingsView, History before) {
        List<String> pods = podsInTurn(findingsView);
        if (chosenPods.equals(Set.copyOf(pods))
                && !Times.hasElapsed(RENEW, chosenAt, findingsView.at())
                && !hasNewIncident(findingsView, before)) {
            return before.events();
        }
        List<Event> events = eventsOfPods.apply(pods);
        chosenPods = Set.copyOf(pods);
        chosenAt = findingsView.at();
        return events;
    }

    private static boolean hasNewIncident(FindingsView findingsView, History history) {
        Set<String> open = history.open().map(PastIncident::id).collect(Collectors.toSet());
        return findingsView.incidents().stream().limit(MAX_PODS).anyMatch(incident -> !open.contains(incident.id()));
    }

    /** One of each incident, then a second, and so on, so that every incident keeps its cause. */
    private static List<String> podsInTurn(FindingsView findingsView) {
        Set<String> uids = new LinkedHashSet<>();
        List<Incident> incidents =
                findingsView.incidents().stream().limit(MAX_PODS).toList();
        for (int turn = 0; !incidents.isEmpty() && uids.size() < MAX_PODS; turn++) {
            int index = turn;
            incidents.forEach(incident ->
                    uids.add(incident.findings().get(index).subject().uid()));
            incidents = incidents.stream()
                    .filter(incident -> incident.findings().size() > index + 1)
                    .toList();
        }
        return uids.stream().limit(MAX_PODS).toList();
    }
}
