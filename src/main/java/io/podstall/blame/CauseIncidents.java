package io.podstall.blame;

import static java.util.Objects.requireNonNull;

import io.podstall.detect.Incidents;
import io.podstall.detect.Peers;
import io.podstall.model.Blame;
import io.podstall.model.Finding;
import io.podstall.model.Incident;
import io.podstall.model.PastIncident;
import io.podstall.model.Steps;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The incidents of one kind and cause. They are worked out again only when something that they rest on changes. */
final class CauseIncidents {

    private static final String EARLIER = "as last judged: ";

    /** Long enough for a restarted service to judge every pod again. */
    private static final Duration RECALL = Duration.ofMinutes(5);

    private final String family;
    private final NodeGroups groups;
    private final Audiences audiences;
    private final Map<Blame, OpenIncident> incidents = new HashMap<>();
    private Map<Finding.Key, Blame> blames = new HashMap<>();
    private List<Finding> findings = List.of();
    private Set<Finding.Key> alternating = Set.of();
    private Map<Peers.Trait, List<Failure>> awaitingPeers = Map.of();
    private final Set<Peers.Trait> newPeers = new HashSet<>();
    private final Map<Blame, PastIncident> recalled = new HashMap<>();
    private Instant recalledAt = Instant.MIN;
    private boolean stale;

    CauseIncidents(String family, NodeGroups groups, Audiences audiences) {
        this.family = family;
        this.groups = groups;
        this.audiences = audiences;
    }

    Collection<OpenIncident> all() {
        return incidents.values();
    }

    boolean isStale() {
        return stale;
    }

    boolean isOver() {
        return incidents.isEmpty() && findings.isEmpty() && recalled.isEmpty();
    }

    void recall(List<PastIncident> earlier, Instant now) {
        earlier.forEach(incident -> recalled.put(incident.blame(), incident));
        recalledAt = now;
    }

    /** Those that alternate have another cause for the moment, and stay where they are. */
    void set(List<Finding> open, Set<Finding.Key> nowAlternating) {
        stale |= !open.equals(findings) || !nowAlternating.equals(alternating);
        findings = open;
        alternating = nowAlternating;
    }

    void peerStarted(List<Peers.Trait> traits) {
        traits.stream().filter(awaitingPeers::containsKey).forEach(newPeers::add);
    }

    /** Judges only the findings whose peers have started. Most of the time their blame stands. */
    void weighNewPeers(Successes successes) {
        if (!stale && !newPeers.isEmpty()) {
            assignNarrow(
                    newPeers.stream()
                            .flatMap(trait -> requireNonNull(awaitingPeers.get(trait)).stream())
                            .toList(),
                    successes,
                    (finding, ruling) -> stale |= !ruling.blame().equals(blames.get(finding.key())));
        }
        newPeers.clear();
    }

    /** The predicate says whether a finding is still open, under whatever cause. */
    void regroup(Successes successes, Predicate<Finding.Key> isOpen, Steps steps) {
        stale = false;
        Regrouping work = new Regrouping(successes);
        steps.next(() -> work.contrast(steps), work::keepWide, work::assign, work::sort, () -> work.apply(isOpen));
    }

    /** What one regrouping carries from step to step. */
    private final class Regrouping {
        private final Map<Blame, List<Finding>> members = new HashMap<>();
        private final Map<Blame, Ruling> first = new HashMap<>();
        private final Successes successes;
        private final List<Finding> held = new ArrayList<>();
        private final List<Failure> failures = new ArrayList<>();
        private Map<Failure, Ruling> rulings = Map.of();

        Regrouping(Successes successes) {
            this.successes = successes;
            for (Finding finding : findings) {
                if (alternating.contains(finding.key()) && blames.containsKey(finding.key())) {
                    held.add(finding);
                } else {
                    failures.add(Failure.of(finding, successes.fleet()));
                }
            }
            failures.forEach(CauseIncidents.this::recallBlame);
        }

        void contrast(Steps steps) {
            rulings = Contrast.of(failures, groups, successes, steps);
        }

        /** An incident that has been widened keeps all that it could explain, unless a wider one explains more. */
        void keepWide() {
            Map<Blame, Long> sizes =
                    rulings.values().stream().collect(Collectors.groupingBy(Ruling::blame, Collectors.counting()));
            Map<Blame, Ruling> fresh = rulings.values().stream()
                    .collect(Collectors.toMap(Ruling::blame, ruling -> ruling, (first, same) -> first));
            Set<Failure> kept = new HashSet<>();
            for (Blame wide : Stream.concat(incidents.keySet().stream(), recalled.keySet().stream())
                    .distinct()
                    .filter(blame -> blame.kind().isWide())
                    .sorted(Comparator.comparing(Blame::kind).reversed().thenComparing(Blame::name))
                    .toList()) {
                List<Failure> explained = failures.stream()
                        .filter(failure -> failure.fallsUnder(wide, groups) && !kept.contains(failure))
                        .toList();
                Ruling ruling = fresh.getOrDefault(wide, earlierRuling(wide));
                boolean goesOn = explained.stream()
                        .map(rulings::get)
                        .anyMatch(any -> any != null && any.blame().kind().isWide());
                boolean admits =
                        incidents.containsKey(wide) && incidents.get(wide).admitsMore(goesOn, successes.now());
                for (Failure failure : explained) {
                    Blame judged =
                            rulings.containsKey(failure) ? rulings.get(failure).blame() : null;
                    Blame was = blames.get(failure.finding().key());
                    boolean wideToo = judged != null && judged.kind().isWide();
                    boolean outgrown = wideToo && sizes.getOrDefault(judged, 0L) > explained.size();
                    // Outages that were told apart stay apart.
                    boolean elsewhere = wideToo && Objects.equals(judged, was);
                    if (!outgrown && !elsewhere && (admits || wide.equals(was))) {
                        rulings.put(failure, ruling);
                        kept.add(failure);
                    }
                }
            }
        }

        void assign() {
            rulings.forEach((failure, ruling) -> add(failure.finding(), ruling));
            awaitingPeers = assignNarrow(
                    failures.stream()
                            .filter(failure -> !rulings.containsKey(failure))
                            .toList(),
                    successes,
                    this::add);
            held.forEach(finding -> add(finding, earlierRuling(requireNonNull(blames.get(finding.key())))));
        }

        void sort() {
            members.values().forEach(own -> own.sort(Incidents.OLDEST_FIRST));
        }

        void apply(Predicate<Finding.Key> isOpen) {
            Instant now = successes.now();
            Map<Finding.Key, Blame> next = new HashMap<>();
            members.forEach((blame, own) -> {
                own.forEach(finding -> next.put(finding.key(), blame));
                Ruling ruling = requireNonNull(first.get(blame));
                List<Finding> sorted = List.copyOf(own);
                OpenIncident incident = incidents.computeIfAbsent(
                        blame,
                        absent -> new OpenIncident(
                                family, ruling, recalled.get(blame), sorted, successes.fleet(), audiences, now));
                incident.update(ruling, sorted, now);
            });
            blames = next;
            for (OpenIncident incident : incidents.values()) {
                if (incident.isOpen() && !members.containsKey(incident.blame)) {
                    incident.empty(now, isOpen);
                }
            }
            dropEnded();
        }

        private void add(Finding finding, Ruling ruling) {
            members.computeIfAbsent(ruling.blame(), absent -> new ArrayList<>()).add(finding);
            first.putIfAbsent(ruling.blame(), ruling);
        }
    }

    /** Of a failure that an earlier run knew, the narrowest of its incidents that can have held it. */
    private void recallBlame(Failure failure) {
        if (!recalled.isEmpty() && !failure.finding().since().isAfter(recalledAt)) {
            recalled.keySet().stream()
                    .filter(blame -> blame.kind() == Blame.Kind.NODE
                            ? blame.name().equals(failure.node())
                            : blame.kind().isWide() && failure.fallsUnder(blame, groups))
                    .min(Comparator.comparing(Blame::kind).thenComparing(Blame::name))
                    .ifPresent(blame -> blames.putIfAbsent(failure.finding().key(), blame));
        }
    }

    private Ruling earlierRuling(Blame blame) {
        OpenIncident open = incidents.get(blame);
        String rationale = open == null
                ? requireNonNull(recalled.get(blame)).rationale()
                : open.incident().rationale();
        return new Ruling(
                blame, !blame.kind().isWide() || rationale.startsWith(EARLIER) ? rationale : EARLIER + rationale);
    }

    /** Returns the failures whose blame one more peer could move. */
    private Map<Peers.Trait, List<Failure>> assignNarrow(
            List<Failure> failures, Successes successes, BiConsumer<Finding, Ruling> assign) {
        RecentPeers peers = new RecentPeers(failures, successes);
        for (Incident narrow :
                Incidents.group(failures.stream().map(Failure::finding).toList(), peers)) {
            boolean oneNode =
                    narrow.findings().stream().map(Finding::node).distinct().count() == 1;
            for (Finding finding : narrow.findings()) {
                Blame was = blames.get(finding.key());
                // The peers that pointed to the node have still started, though they may have gone since.
                boolean staysWithNode = oneNode
                        && was != null
                        && was.kind() == Blame.Kind.NODE
                        && narrow.blame().kind().isOfATeam()
                        && finding.suspects().peersTell();
                assign.accept(
                        finding,
                        staysWithNode
                                ? earlierRuling(requireNonNull(was))
                                : new Ruling(narrow.blame(), narrow.rationale()));
            }
        }
        return peers.asked();
    }

    /** Returns whether any incident changed. */
    boolean refresh(Instant now, Predicate<Finding> lostAReadyPod, Predicate<Finding.Key> isOpen) {
        if (!now.isBefore(recalledAt.plus(RECALL))) {
            recalled.clear();
        }
        boolean changed = false;
        for (OpenIncident incident : incidents.values()) {
            changed |= incident.refresh(now, lostAReadyPod, isOpen);
        }
        dropEnded();
        return changed;
    }

    private void dropEnded() {
        incidents.values().removeIf(incident -> !incident.isOpen() && !incident.lingers());
    }
}
