package io.podstall.core.blame;

import static java.util.Objects.requireNonNull;

import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Incident;
import io.podstall.model.util.SlicedTask;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The incidents of one kind and cause. They are worked out again only when something that they rest on changes. */
final class CauseIncidents {

    private static final String EARLIER = "as last judged: ";

    /** Pods that succeed can end an outage without any finding changing. */
    private static final Duration REJUDGE_OUTAGES = Duration.ofMinutes(1);

    private final String family;
    private final NodeGroups groups;
    private final Audiences audiences;
    private final Origins origins;
    private final Map<Blame, OpenIncident> incidents = new HashMap<>();
    private Map<Finding.Key, Blame> blames = new HashMap<>();
    private List<Finding> findings = List.of();
    private Set<Finding.Key> alternating = Set.of();
    private Map<Peers.Trait, List<Failure>> awaitingPeers = Map.of();
    private final Set<Peers.Trait> newPeers = new HashSet<>();
    private final Map<Blame, Recalled> recalled = new HashMap<>();

    /** The wide ones among those, the narrowest first. */
    private List<Blame> recalledOutages = List.of();

    private Instant judgedAt = Times.UNKNOWN;

    /** The other replica cannot have known a failure that began later. */
    private Instant recalledUntil = Instant.MIN;

    private boolean stale;

    CauseIncidents(String family, NodeGroups groups, Audiences audiences, Origins origins) {
        this.origins = origins;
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

    /** Adopts the other replica's incidents in place of what this one remembers. Fresh evidence can still overrule them. */
    void recall(List<Recalled> theirs, Instant knownUntil) {
        recalled.clear();
        theirs.forEach(one -> recalled.put(one.incident().blame(), one));
        recalledUntil = knownUntil;
        recalledOutages = recalled.keySet().stream()
                .filter(blame -> blame.kind().isWide())
                .sorted(Comparator.comparing(Blame::kind).thenComparing(Blame::name))
                .toList();
        recalled.forEach((blame, one) -> {
            OpenIncident own = incidents.get(blame);
            if (own != null && mayHaveBeenKnown(own.incident().findings().get(0))) {
                own.adopt(one);
            }
            one.sample().forEach(key -> moveTo(blame, key));
        });
    }

    private void moveTo(Blame blame, Finding.Key key) {
        Blame was = blames.put(key, blame);
        stale |= was != null && !was.equals(blame);
        if (was != null && !recalled.containsKey(was) && incidents.containsKey(was)) {
            incidents.get(was).aftermath.overrule();
        }
    }

    void forgetRecalled() {
        recalled.clear();
    }

    void rejudgeOutagesIfDue(Instant now) {
        stale |= Times.hasElapsed(REJUDGE_OUTAGES, judgedAt, now)
                && incidents.values().stream()
                        .anyMatch(one -> one.isOpen() && one.blame.kind().isWide());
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
    void regroup(Successes successes, Predicate<Finding.Key> isOpen, SlicedTask steps) {
        stale = false;
        judgedAt = successes.now();
        Regrouping work = new Regrouping(successes, isOpen);
        steps.next(() -> work.findSharedCauses(steps), work::keepWide, work::assign, work::sort, work::apply);
    }

    /** What one regrouping carries from step to step. */
    private final class Regrouping {
        private final Map<Blame, List<Finding>> members = new HashMap<>();
        private final Map<Blame, Ruling> first = new HashMap<>();
        private final Successes successes;
        private final Predicate<Finding.Key> isOpen;
        private final List<Finding> held = new ArrayList<>();
        private final List<Failure> failures = new ArrayList<>();
        private Map<Failure, Ruling> rulings = Map.of();

        Regrouping(Successes successes, Predicate<Finding.Key> isOpen) {
            this.successes = successes;
            this.isOpen = isOpen;
            for (Finding finding : findings) {
                if (alternating.contains(finding.key()) && isKnown(blames.get(finding.key()))) {
                    held.add(finding);
                } else {
                    failures.add(Failure.of(finding, successes.fleet()));
                }
            }
            failures.forEach(CauseIncidents.this::recallBlame);
        }

        void findSharedCauses(SlicedTask steps) {
            rulings = SharedCauseFinder.of(failures, groups, successes, steps);
        }

        /** An incident that has been widened keeps all that it could explain, unless a wider one explains more. */
        void keepWide() {
            Map<Blame, Long> sizes =
                    rulings.values().stream().collect(Collectors.groupingBy(Ruling::blame, Collectors.counting()));
            Map<Blame, Ruling> fresh = rulings.values().stream()
                    .collect(Collectors.toMap(Ruling::blame, ruling -> ruling, (first, same) -> first));
            Set<Failure> kept = new HashSet<>();
            for (Blame wide : knownOutages()) {

                List<Failure> explained = failures.stream()
                        .filter(failure -> failure.fallsUnder(wide, groups) && !kept.contains(failure))
                        .toList();
                OpenIncident open = incidents.get(wide);
                if (open != null && isOver(open, explained)) {
                    recalled.remove(wide);
                    continue;
                }
                Ruling ruling = fresh.getOrDefault(wide, earlierRuling(wide));

                for (Failure failure : explained) {
                    Blame judged =
                            rulings.containsKey(failure) ? rulings.get(failure).blame() : null;
                    Blame was = blames.get(failure.finding().key());
                    boolean wideToo = judged != null && judged.kind().isWide();
                    boolean outgrown = wideToo && sizes.getOrDefault(judged, 0L) > explained.size();
                    // Outages that were told apart stay apart.
                    boolean elsewhere = wideToo && Objects.equals(judged, was);
                    if (!outgrown && !elsewhere && (open != null || wide.equals(was))) {
                        rulings.put(failure, ruling);
                        kept.add(failure);
                    }
                }
            }
        }

        /** The widest first. */
        private List<Blame> knownOutages() {
            return Stream.concat(incidents.keySet().stream(), recalled.keySet().stream())
                    .distinct()
                    .filter(blame -> blame.kind().isWide())
                    .sorted(Comparator.comparing(Blame::kind).reversed().thenComparing(Blame::name))
                    .toList();
        }

        private boolean isOver(OpenIncident outage, List<Failure> explained) {
            boolean goesOn = explained.stream()
                    .map(rulings::get)
                    .anyMatch(ruling -> ruling != null && !ruling.blame().isNarrowerThan(outage.blame));
            Suspect failing = new Suspect(outage.blame, explained);
            if (goesOn) {
                outage.aftermath.postpone(failing, successes.now());
            } else {
                outage.aftermath.observe(outage.incident(), failing, successes, isOpen);
            }
            return outage.aftermath.isOver(successes.now());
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

        void apply() {
            Instant now = successes.now();
            Map<Finding.Key, Blame> next = new HashMap<>();
            members.forEach((blame, own) -> {
                own.forEach(finding -> next.put(finding.key(), blame));
                Ruling ruling = requireNonNull(first.get(blame));
                List<Finding> sorted = List.copyOf(own);
                OpenIncident incident = incidents.get(blame);
                if (incident == null) {
                    incidents.put(blame, open(ruling, sorted, now));
                } else {
                    incident.update(ruling, sorted, now);
                }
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

    private OpenIncident open(Ruling ruling, List<Finding> own, Instant now) {
        Origins.Origin origin = origins.of(family, ruling.blame(), own, now);
        OpenIncident incident = new OpenIncident(family, ruling, origin, own, audiences, now);
        incident.update(ruling, own, now);
        Recalled earlier = recalled.get(ruling.blame());
        if (earlier != null && mayHaveBeenKnown(own.get(0))) {
            incident.adopt(earlier);
            // The other replica may be the only source for this outage, so judge it again.
            stale |= ruling.blame().kind().isWide();
        }
        return incident;
    }

    private boolean mayHaveBeenKnown(Finding finding) {
        return !finding.since().isAfter(recalledUntil);
    }

    private boolean isKnown(@Nullable Blame blame) {
        return incidents.containsKey(blame) || recalled.containsKey(blame);
    }

    /** A failure that another replica knew goes to the narrowest of its incidents that can have held it. */
    private void recallBlame(Failure failure) {
        Finding finding = failure.finding();
        if (recalled.isEmpty() || !mayHaveBeenKnown(finding) || recalled.containsKey(blames.get(finding.key()))) {
            return;
        }
        Failure.narrowCulprits(finding).stream()
                .filter(recalled::containsKey)
                .findFirst()
                .or(() -> recalledOutages.stream()
                        .filter(blame -> recalled.containsKey(blame) && failure.fallsUnder(blame, groups))
                        .findFirst())
                .ifPresent(blame -> blames.put(finding.key(), blame));
    }

    private Ruling earlierRuling(Blame blame) {
        OpenIncident open = incidents.get(blame);
        String rationale = open == null
                ? requireNonNull(recalled.get(blame)).incident().rationale()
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
                        && isKnown(was)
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

        boolean changed = false;
        for (OpenIncident incident : incidents.values()) {
            changed |= incident.refresh(now, lostAReadyPod, isOpen);
        }
        dropEnded();
        return changed;
    }

    private void dropEnded() {
        for (Iterator<OpenIncident> all = incidents.values().iterator(); all.hasNext(); ) {
            OpenIncident incident = all.next();
            if (!incident.isOpen() && !incident.lingers()) {
                all.remove();
                recalled.remove(incident.blame);
                if (!incident.wasTakenIn()) {
                    origins.retire(incident.incident().id());
                }
            }
        }
    }
}
