package io.podstall.core.blame;

import io.podstall.model.findings.Alert;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Cause;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Incident;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds, among the present incidents, the one in which the fault of an earlier alert goes on. */
final class Successors {
    /** A node, cache, image or workload, and for the last two the namespace in which it fails. */
    private record Place(Blame culprit, String namespace) {
        static Place of(Blame culprit, String namespace) {
            return new Place(culprit, culprit.kind().isOfATeam() ? namespace : "");
        }
    }

    private final List<Incident> incidents;
    private final List<Incident> outages;
    private final Map<String, Incident> byId = new HashMap<>();
    private final Map<List<Object>, Incident> byFault = new HashMap<>();

    // These visit every finding, so they are made only once an alert has changed.
    private final Map<Finding.Key, Incident> byFinding = new HashMap<>();
    private final Map<String, Set<Place>> places = new HashMap<>();

    Successors(List<Incident> incidents) {
        this.incidents = incidents;
        this.outages =
                incidents.stream().filter(one -> one.blame().kind().isWide()).toList();
        for (Incident incident : incidents) {
            byId.put(incident.id(), incident);
            byFault.put(List.of(Family.of(incident), incident.blame()), incident);
        }
    }

    Optional<Incident> of(Alert alert) {
        return Optional.ofNullable(byFault.get(List.of(Family.of(alert), alert.blame())))
                .filter(same -> same.audiences().stream().anyMatch(alert.audience()::isSameTeamAs))
                .or(() -> Optional.ofNullable(byId.get(alert.successor())).filter(known -> failsAsIn(alert, known)))
                .or(() -> holdingSampleOf(alert)
                        .filter(other -> continues(alert, other))
                        .findFirst())
                // Its pods may have been replaced since.
                .or(() -> outages.stream()
                        .filter(outage ->
                                !alert.blame().kind().isWide() && continues(alert, outage) && failsAsIn(alert, outage))
                        .findFirst());
    }

    /** The incidents that have any of the alert's sample of findings. */
    Stream<Incident> holdingSampleOf(Alert alert) {
        if (byFinding.isEmpty()) {
            incidents.forEach(
                    incident -> incident.findings().forEach(finding -> byFinding.put(finding.key(), incident)));
        }
        return alert.audience().sample().stream().flatMap(key -> Stream.ofNullable(byFinding.get(key)));
    }

    /** An outage is over when only narrower faults are left, and the platform's part is when the fault is a team's. */
    private static boolean continues(Alert alert, Incident other) {
        boolean sameFault = Family.of(other).equals(Family.of(alert))
                || (other.kind().equals(alert.kind()) && alert.cause().equals(Cause.UNKNOWN_LABEL));
        boolean handedToATeam =
                other.blame().kind().isOfATeam() && !alert.blame().kind().isOfATeam();
        return sameFault && !handedToATeam && !other.blame().isNarrowerThan(alert.blame());
    }

    /** Whether the incident has a failure of the node, cache, image or workload that the alert blamed. */
    private boolean failsAsIn(Alert alert, Incident incident) {
        return alert.blame().kind().isWide()
                || places.computeIfAbsent(incident.id(), id -> placesOf(incident))
                        .contains(Place.of(alert.blame(), alert.audience().namespace()));
    }

    private static Set<Place> placesOf(Incident incident) {
        Set<Place> all = new HashSet<>();
        for (Finding finding : incident.findings()) {
            Failure.narrowCulprits(finding).forEach(culprit -> all.add(Place.of(culprit, finding.namespace())));
        }
        return all;
    }
}
