package io.podstall.cluster.history;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.podstall.core.repair.Repair;
import io.podstall.model.findings.Alert;
import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.PastIncident;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Event;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is kept. Each list has what matters most first, so that it can be cut anywhere.
 *
 * @param verdicts the leader's on the repairs that are proposed now, by {@link #keyOf}
 * @param events those that open findings rest on, since the cluster drops them after an hour
 * @param alerts the leader's, which every replica keeps to
 * @param seenAt about when its open incidents were last seen; unknown if an earlier release stored it
 */
record History(
        List<PastIncident> incidents,
        List<Attempt> attempts,
        Map<String, Verdict> verdicts,
        List<Event> events,
        List<Alert> alerts,
        Instant seenAt) {

    static final History EMPTY = new History(List.of(), List.of(), Map.of(), List.of(), List.of(), Times.UNKNOWN);
    static final Duration RETENTION = Duration.ofHours(24);
    static final int MAX_INCIDENTS = 1000;

    /** Of each sort. */
    static final int MAX_ATTEMPTS = 500;

    private static final int MAX_VERDICTS = 2000;
    private static final int MAX_EVENTS = 4000;
    private static final int MAX_ALERTS = 2000;

    /** While anything is open it changes this often, so that others can tell a quiet history from one that is not written. */
    private static final Duration HEARTBEAT = Duration.ofMinutes(2);

    /** A night of small faults must not push out the one outage. */
    private static final Comparator<PastIncident> WORST_FIRST = Comparator.comparing(PastIncident::impact)
            .thenComparingInt(PastIncident::subjects)
            .thenComparing(PastIncident::since)
            .thenComparing(PastIncident::id)
            .reversed();

    static String keyOf(Repair.Case.Key key) {
        Finding.Key finding = key.finding();
        return key.repairType() + "/" + key.uid()
                + (finding == null ? "" : "/" + finding.kind() + "/" + finding.scope());
    }

    Stream<PastIncident> open() {
        return incidents.stream().filter(PastIncident::isOpen);
    }

    /** The findings must be current, since whatever they lack is taken to have ended. */
    History withIncidentsOf(FindingsView findingsView) {
        Map<List<Object>, PastIncident> known = new LinkedHashMap<>();
        incidents.forEach(incident -> known.put(occurrence(incident.id(), incident.since()), incident));
        List<PastIncident> all = new ArrayList<>();
        for (Incident incident : Stream.concat(findingsView.incidents().stream(), findingsView.lingering().stream())
                .toList()) {
            // One that was taken into an outage, and has outlasted it, goes on where it left off.
            PastIncident earlier = known.remove(occurrence(incident.id(), incident.since()));
            if (earlier != null || all.size() < MAX_INCIDENTS) {
                all.add(earlier == null ? PastIncident.of(incident) : earlier.after(incident));
            }
        }

        Instant now = findingsView.at().truncatedTo(ChronoUnit.SECONDS);
        Map<String, String> successors = successorsIn(findingsView);
        for (PastIncident incident : known.values()) {
            all.add(incident.isOpen() ? ended(incident, successors.get(incident.id()), now) : incident);
        }
        boolean isHeartbeatDue = !findingsView.alerts().isEmpty() && Times.hasElapsed(HEARTBEAT, seenAt, now);
        List<Alert> worstAlerts = findingsView.alerts().stream()
                .sorted(Alert.WORST_FIRST)
                .limit(MAX_ALERTS)
                .toList();
        return new History(worst(all.stream()), attempts, verdicts, events, worstAlerts, isHeartbeatDue ? now : seenAt);
    }

    /** Without what ended a day or more before. */
    History expiredAt(Instant now) {
        Predicate<Instant> isRecent = time -> time.plus(RETENTION).isAfter(now);
        return new History(
                incidents.stream()
                        .filter(one -> one.isOpen() || isRecent.test(requireNonNull(one.endedAt())))
                        .toList(),
                attempts.stream().filter(attempt -> isRecent.test(attempt.at())).toList(),
                verdicts,
                events,
                alerts,
                seenAt);
    }

    /** An earlier release gave the same id to a fault each time that it came back. */
    private static List<Object> occurrence(String id, Instant since) {
        return List.of(id, since.getEpochSecond());
    }

    private static Map<String, String> successorsIn(FindingsView findingsView) {
        return findingsView.alerts().stream()
                .filter(alert -> !alert.successor().isEmpty())
                .collect(toMap(Alert::incident, Alert::successor, (first, other) -> first));
    }

    private static PastIncident ended(PastIncident incident, @Nullable String successor, Instant now) {
        return successor == null ? incident.ended(now) : incident.takenInto(successor, now);
    }

    private static List<PastIncident> worst(Stream<PastIncident> all) {
        return all.sorted(WORST_FIRST).limit(MAX_INCIDENTS).toList();
    }

    /** With the incidents that only the other has. Where both have a fault open, each under its own id, this one's stands. */
    History withIncidentsOf(History other) {
        Set<List<Object>> known =
                incidents.stream().map(one -> occurrence(one.id(), one.since())).collect(toSet());
        Set<List<Object>> openFaults = open().map(History::faultOf).collect(toSet());
        Stream<PastIncident> more = other.incidents.stream()
                .filter(one -> !known.contains(occurrence(one.id(), one.since())))
                .filter(one -> !one.isOpen() || !openFaults.contains(faultOf(one)));
        return new History(worst(Stream.concat(incidents.stream(), more)), attempts, verdicts, events, alerts, seenAt);
    }

    private static List<Object> faultOf(PastIncident incident) {
        return List.of(incident.type(), incident.family(), incident.blame());
    }

    /** Those that this lacks, oldest first. A refusal is the same whichever replica made it, and whenever. */
    List<Attempt> lacking(List<Attempt> others) {
        Set<List<Object>> known = attempts.stream().map(History::identity).collect(toSet());
        return others.stream()
                .filter(attempt -> !known.contains(identity(attempt)))
                .sorted(Comparator.comparing(Attempt::at))
                .toList();
    }

    private static List<Object> identity(Attempt attempt) {
        long second = attempt.sort().done() ? attempt.at().getEpochSecond() : 0;
        return List.of(attempt.subject(), attempt.verdict(), second);
    }

    /** With all that only the older one holds. */
    History over(History older) {

        List<Attempt> all = older.withAttempts(older.lacking(attempts)).attempts;
        return new History(withIncidentsOf(older).incidents, all, verdicts, events, older.alerts, seenAt);
    }

    History withAttemptsOf(History other) {
        return new History(incidents, other.attempts, verdicts, events, alerts, seenAt);
    }

    /** The attempts are oldest first, and are numbered on from those that are kept. */
    History withAttempts(List<Attempt> more) {
        long number = attempts.stream().mapToLong(Attempt::number).max().orElse(0);
        List<Attempt> all = new ArrayList<>(attempts);
        for (Attempt attempt : more) {
            all.add(new Attempt(
                    ++number,
                    attempt.at().truncatedTo(ChronoUnit.SECONDS),
                    attempt.subject(),
                    attempt.node(),
                    attempt.verdict()));
        }
        Collection<List<Attempt>> bySort = all.stream()
                .sorted(Comparator.comparingLong(Attempt::number).reversed())
                .collect(Collectors.groupingBy(Attempt::sort, LinkedHashMap::new, Collectors.toList()))
                .values();
        // The newest of each sort, then the next of each.
        List<Attempt> kept = IntStream.range(0, MAX_ATTEMPTS)
                .boxed()
                .flatMap(turn ->
                        bySort.stream().filter(sort -> sort.size() > turn).map(sort -> sort.get(turn)))
                .toList();
        return new History(incidents, kept, verdicts, events, alerts, seenAt);
    }

    History withVerdicts(Map<Repair.Case.Key, Verdict> ofLeader) {
        Map<String, Verdict> all = new TreeMap<>();
        ofLeader.forEach((key, verdict) -> {
            if (verdict.reason() != RefusalReason.NOT_LEADER) {
                all.put(keyOf(key), verdict);
            }
        });
        return new History(incidents, attempts, first(all, MAX_VERDICTS), events, alerts, seenAt);
    }

    History withEvents(List<Event> all) {
        return new History(
                incidents, attempts, verdicts, all.stream().limit(MAX_EVENTS).toList(), alerts, seenAt);
    }

    /** Without the last third of whichever list is the longest. */
    History smaller() {
        int limit = Collections.max(
                        List.of(incidents.size(), attempts.size(), verdicts.size(), events.size(), alerts.size()))
                * 2
                / 3;
        return new History(
                incidents.stream().limit(limit).toList(),
                attempts.stream().limit(limit).toList(),
                first(verdicts, limit),
                events.stream().limit(limit).toList(),
                alerts.stream().limit(limit).toList(),
                seenAt);
    }

    private static Map<String, Verdict> first(Map<String, Verdict> all, int limit) {
        Map<String, Verdict> kept = new TreeMap<>();
        all.entrySet().stream().limit(limit).forEach(entry -> kept.put(entry.getKey(), entry.getValue()));
        return Collections.unmodifiableMap(kept);
    }
}
