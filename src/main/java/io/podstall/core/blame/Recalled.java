package io.podstall.core.blame;

import static java.util.stream.Collectors.groupingBy;

import io.podstall.model.findings.Alert;
import io.podstall.model.findings.Audience;
import io.podstall.model.findings.Cause;
import io.podstall.model.findings.Fading;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.PastIncident;
import io.podstall.model.findings.Remembered;
import io.podstall.model.findings.RestoredState;
import io.podstall.model.findings.Suspects;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An incident that the leader, or an earlier run, had open.
 *
 * @param audiences empty if an earlier release stored it
 */
record Recalled(PastIncident incident, List<Audience> audiences) {

    static List<Recalled> in(RestoredState earlier) {
        Map<String, List<Audience>> audiences = earlier.alerts().stream()
                .filter(Alert::isCurrent)
                .collect(groupingBy(Alert::incident, Collectors.mapping(Alert::audience, Collectors.toList())));
        return earlier.incidents().stream()
                .filter(PastIncident::isOpen)
                .map(incident -> new Recalled(incident, audiences.getOrDefault(incident.id(), List.of())))
                .toList();
    }

    Stream<Finding.Key> sample() {
        return audiences.stream().flatMap(audience -> audience.sample().stream());
    }

    /** What its alerts said. Where they were not stored, the incident's impact is that of its only audience. */
    List<Audience> audiencesOr(List<Audience> own) {
        if (!audiences.isEmpty()
                || own.size() != 1
                || (incident.blame().kind().isOfATeam() && incident.namespaces().size() > 1)) {
            return audiences;
        }
        return List.of(own.get(0).with(incident.impact()));
    }

    /** As an incident of this replica, which has no finding of its own for it. Empty unless the cluster cannot show one. */
    Optional<Incident> carried(Fleet fleet, Instant now) {
        PastIncident.Latest latest = incident.latest();
        boolean mayLast = Times.isKnown(latest.quietSince())
                || latest.subjects().stream().anyMatch(uid -> fleet.pod(uid) != null);
        if (audiences.isEmpty() || !mayLast || !now.isBefore(latest.rememberedUntil())) {
            return Optional.empty();
        }
        Instant until = Times.earliest(latest.rememberedUntil(), now.plus(IncidentTracker.LONGEST_CARRY));
        Finding example = Finding.of(
                        incident.type(),
                        new Cause.Named(incident.cause(), incident.advice()),
                        incident.example(),
                        incident.nodes().size() == 1 ? incident.nodes().get(0) : null,
                        incident.since(),
                        incident.evidence(),
                        Map.of(),
                        new Suspects(incident.blame().kind(), false, null, null))
                .with(new Remembered(until));
        return Optional.of(new Incident(
                incident.id(),
                incident.type(),
                incident.cause(),
                incident.blame(),
                incident.rationale(),
                List.of(example),
                audiences,
                incident.family(),
                incident.since(),
                latest.quietSince(),
                Fading.NONE));
    }
}
