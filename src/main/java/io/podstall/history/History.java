package io.podstall.history;

import static java.util.Objects.requireNonNull;

import io.podstall.model.Assessment;
import io.podstall.model.Attempt;
import io.podstall.model.Event;
import io.podstall.model.Finding;
import io.podstall.model.Incident;
import io.podstall.model.PastIncident;
import io.podstall.model.Reason;
import io.podstall.model.Verdict;
import io.podstall.remedy.Remedy;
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
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * All that is kept. Each list has what matters most first, so that it can be cut anywhere.
 *
 * @param verdicts the leader's on the repairs that are proposed now, by {@link #keyOf}
 * @param events those that open findings rest on, since the cluster drops them after an hour
 */
record History(
        List<PastIncident> incidents, List<Attempt> attempts, Map<String, Verdict> verdicts, List<Event> events) {
    static final History EMPTY = new History(List.of(), List.of(), Map.of(), List.of());
    static final Duration RETENTION = Duration.ofHours(24);
    static final int MAX_INCIDENTS = 1000;

    /** Of each sort. */
    static final int MAX_ATTEMPTS = 500;

    private static final int MAX_VERDICTS = 2000;
    private static final int MAX_EVENTS = 4000;

    static String keyOf(Remedy.Case.Key key) {
        Finding.Key finding = key.finding();
        return key.repair() + "/" + key.uid() + (finding == null ? "" : "/" + finding.type() + "/" + finding.scope());
    }

    Stream<PastIncident> open() {
        return incidents.stream().filter(incident -> incident.endedAt() == null);
    }

    /** The assessment must be current, since whatever it lacks is taken to have ended. */
    History withIncidentsOf(Assessment assessment) {
        Map<String, PastIncident> wereOpen = new LinkedHashMap<>();
        open().forEach(incident -> wereOpen.put(incident.id(), incident));
        List<PastIncident> open = new ArrayList<>();
        for (Incident incident : Stream.concat(assessment.incidents().stream(), assessment.lingering().stream())
                .toList()) {
            PastIncident known = wereOpen.remove(incident.id());
            if (known != null || open.size() < MAX_INCIDENTS) {
                open.add(known == null ? PastIncident.of(incident) : known.after(incident));
            }
        }
        Instant now = assessment.at().truncatedTo(ChronoUnit.SECONDS);
        Stream<PastIncident> ended = Stream.concat(
                        wereOpen.values().stream().map(incident -> incident.ended(now)),
                        incidents.stream().filter(incident -> incident.endedAt() != null))
                .filter(incident ->
                        requireNonNull(incident.endedAt()).plus(RETENTION).isAfter(now));
        // A night of small faults must not push out the one outage.
        List<PastIncident> all = Stream.concat(open.stream(), ended)
                .sorted(Comparator.comparing(PastIncident::impact)
                        .thenComparingInt(PastIncident::subjects)
                        .thenComparing(PastIncident::since)
                        .thenComparing(PastIncident::id)
                        .reversed())
                .limit(MAX_INCIDENTS)
                .toList();
        return new History(all, attempts, verdicts, events);
    }

    /** The attempts are oldest first, and are numbered on from those that are kept. */
    History withAttempts(List<Attempt> more, Instant now) {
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
                .filter(attempt -> attempt.at().plus(RETENTION).isAfter(now))
                .sorted(Comparator.comparingLong(Attempt::number).reversed())
                .collect(Collectors.groupingBy(Attempt::sort, LinkedHashMap::new, Collectors.toList()))
                .values();
        // The newest of each sort, then the next of each.
        List<Attempt> kept = IntStream.range(0, MAX_ATTEMPTS)
                .boxed()
                .flatMap(turn ->
                        bySort.stream().filter(sort -> sort.size() > turn).map(sort -> sort.get(turn)))
                .toList();
        return new History(incidents, kept, verdicts, events);
    }

    History withVerdicts(Map<Remedy.Case.Key, Verdict> ofLeader) {
        Map<String, Verdict> all = new TreeMap<>();
        ofLeader.forEach((key, verdict) -> {
            if (verdict.reason() != Reason.NOT_LEADER) {
                all.put(keyOf(key), verdict);
            }
        });
        return new History(incidents, attempts, first(all, MAX_VERDICTS), events);
    }

    History withEvents(List<Event> all) {
        return new History(
                incidents, attempts, verdicts, all.stream().limit(MAX_EVENTS).toList());
    }

    /** Without the last third of whichever list is the longest. */
    History smaller() {
        int limit = Collections.max(List.of(incidents.size(), attempts.size(), verdicts.size(), events.size())) * 2 / 3;
        return new History(
                incidents.stream().limit(limit).toList(),
                attempts.stream().limit(limit).toList(),
                first(verdicts, limit),
                events.stream().limit(limit).toList());
    }

    private static Map<String, Verdict> first(Map<String, Verdict> all, int limit) {
        Map<String, Verdict> kept = new TreeMap<>();
        all.entrySet().stream().limit(limit).forEach(entry -> kept.put(entry.getKey(), entry.getValue()));
        return Collections.unmodifiableMap(kept);
    }
}
