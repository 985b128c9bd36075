package io.podstall.core.blame;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import io.podstall.model.findings.Alert;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Cause;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.HeldBy;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.Labelled;
import io.podstall.model.findings.Remembered;
import io.podstall.model.findings.RestoredState;
import io.podstall.model.findings.Sharing;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.SlicedTask;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the open findings grouped into incidents, so that one fault makes one alert from its start to its end. */
public final class IncidentTracker {
    /** A finding stays in its incident for this long after its cause has changed, in case it changes back. */
    private static final Duration ALTERNATION = Duration.ofMinutes(5);

    private static final Duration REFRESH = Duration.ofSeconds(5);

    /** Long enough for a replica that has just started to judge every pod again. */
    static final Duration RECALL = Duration.ofMinutes(5);

    /** For how long a replica takes another's word for what it has not seen itself. */
    public static final Duration LONGEST_CARRY = Duration.ofMinutes(20);

    private static final class Member {
        Family family;
        Instant changedAt = Times.NEVER;
        Map<String, String> labels = Map.of();

        Member(Family family) {
            this.family = family;
        }
    }

    private final Fleet fleet;
    private final BlameSettings settings;
    private final NodeGroups groups;
    private final Audiences audiences;
    private final Origins origins = new Origins();
    private final AlertTracker alerts = new AlertTracker();
    private final RecentStarts starts = new RecentStarts();
    private final Map<Family, CauseIncidents> families = new HashMap<>();
    /** Since the last refresh, as namespace and name. Only these can have gone down. */
    private final Set<List<String>> lostReadyPods = new HashSet<>();

    private Map<Finding.Key, Member> members = Map.of();
    private List<Finding> findings = List.of();
    private List<Incident> open = List.of();
    private List<Incident> lingering = List.of();

    /** Incidents of another replica that the cluster no longer shows. */
    private final List<Incident> carried = new ArrayList<>();

    private boolean hasNews;
    private Instant forgetRecalledAt = Times.NEVER;
    private Instant refreshAt = Instant.MIN;
    private Instant alternationEndsAt = Times.NEVER;

    public IncidentTracker(Fleet fleet, BlameSettings settings) {
        this.fleet = fleet;
        this.settings = settings;
        this.groups = new NodeGroups(settings.nodeGroupLabels());
        this.audiences = new Audiences(fleet, this::ownersOf);
    }

    /** Largest first. The same list for as long as nothing in it changes. */
    public List<Incident> open() {
        return open;
    }

    public List<Incident> lingering() {
        return lingering;
    }

    /** Whether it is blamed on a group whose untried nodes would fail too. */
    public boolean coversItsGroup(Incident incident) {
        CauseIncidents family = families.get(Family.of(incident));
        return family != null
                && family.all().stream().anyMatch(one -> one.blame.equals(incident.blame()) && one.isTotal());
    }

    public List<Blame> groupsOf(String node) {
        return groups.of(node);
    }

    public List<Alert> alerts() {
        return alerts.all();
    }

    /** The incidents that the leader or an earlier run had open keep their blame, their ids and their alerts. */
    public void recall(RestoredState earlier, Instant now) {
        List<Recalled> all = Recalled.in(earlier);
        Map<Family, List<Recalled>> byFamily = all.stream()
                .collect(Collectors.groupingBy(
                        one -> Family.of(one.incident().type(), one.incident().family())));
        Instant knownUntil = Times.orElse(earlier.seenAt(), now).plus(RECALL);
        byFamily.keySet().forEach(this::incidentsOf);
        families.forEach((family, incidents) -> incidents.recall(byFamily.getOrDefault(family, List.of()), knownUntil));
        earlier.incidents().stream()
                .filter(incident -> !incident.isOpen() && incident.partOf().isEmpty())
                .forEach(incident -> origins.retire(incident.id()));
        carried.clear();
        all.forEach(one -> one.carried(fleet, now).ifPresent(carried::add));
        alerts.recall(earlier);
        forgetRecalledAt = earlier.standby() ? Times.NEVER : now.plus(RECALL);
        hasNews = true;
    }

    public void clockWasSetBack() {
        refreshAt = Instant.MIN;
        alternationEndsAt = Instant.MIN;
        alerts.clockWasSetBack();
    }

    private CauseIncidents incidentsOf(Family family) {
        return families.computeIfAbsent(
                family, absent -> new CauseIncidents(family.name(), groups, audiences, origins));
    }

    public void nodeChanged(@Nullable Node before, @Nullable Node after) {
        groups.changed(before, after);
    }

    public void eventSeen(Event event) {
        starts.seen(event);
    }

    /** A pod that starts matters only to the few findings whose blame waits for a peer. */
    public void podChanged(@Nullable Pod before, @Nullable Pod after) {
        if (!families.isEmpty()
                && before != null
                && before.isReady()
                && (after == null || !after.isReady() || after.deletion() != null)) {
            lostReadyPods.add(nameOf(before.workload()));
        }
        if (after == null) {
            return;
        }
        starts.put(after);
        if (!families.isEmpty() && after.hasStarted() && (before == null || !before.hasStarted())) {
            List<Peers.Trait> traits = Peers.provenBy(after);
            families.values().forEach(family -> family.peerStarted(traits));
        }
    }

    public void setFindings(Collection<Finding> all, Instant now) {
        findings = List.copyOf(all);
        alternationEndsAt = Times.NEVER;
        Map<Finding.Key, Member> next = new HashMap<>();
        Map<Family, List<Finding>> byFamily = new HashMap<>();
        Set<Finding.Key> alternating = new HashSet<>();
        for (Finding finding : findings) {
            Member member = follow(finding, now);
            next.put(finding.key(), member);
            byFamily.computeIfAbsent(member.family, absent -> new ArrayList<>()).add(finding);
            if (!member.changedAt.equals(Times.NEVER)) {
                alternating.add(finding.key());
                alternationEndsAt = Times.earliest(alternationEndsAt, member.changedAt.plus(ALTERNATION));
            }
        }
        members = next;
        byFamily.keySet().forEach(this::incidentsOf);
        families.forEach((family, incidents) -> incidents.set(byFamily.getOrDefault(family, List.of()), alternating));
    }

    /** A cause that becomes known is believed at once. */
    private Member follow(Finding finding, Instant now) {
        Family family = Family.of(finding.kind(), Sharing.of(finding).family(finding.cause()));
        Member member = requireNonNullElseGet(members.get(finding.key()), () -> new Member(family));
        member.changedAt = Times.earliest(member.changedAt, now);
        if (family.equals(member.family)
                || member.family.name().equals(Cause.UNKNOWN_LABEL)
                || !now.isBefore(member.changedAt.plus(ALTERNATION))) {
            member.family = family;
            member.changedAt = Times.NEVER;
        }
        return member;
    }

    /** The incidents are up to date once the steps that it adds have run. */
    public void advanceTo(Instant now, SlicedTask steps) {
        if (!now.isBefore(alternationEndsAt)) {
            setFindings(findings, now);
        }
        Successes successes = new Successes(starts, fleet, now);
        for (CauseIncidents family : families.values()) {
            family.rejudgeOutagesIfDue(now);
            family.weighNewPeers(successes);
        }
        List<CauseIncidents> stale =
                families.values().stream().filter(CauseIncidents::isStale).toList();
        steps.next(() -> refresh(now, !stale.isEmpty()), () -> alerts.update(open, lingering, now));
        stale.forEach(family -> steps.next(() -> family.regroup(successes, members::containsKey, steps)));
    }

    private void refresh(Instant now, boolean regrouped) {
        boolean changed = regrouped || hasNews;
        hasNews = false;
        changed |= carried.removeIf(incident -> hasExpired(incident, now));
        if (!now.isBefore(forgetRecalledAt)) {
            families.values().forEach(CauseIncidents::forgetRecalled);
            forgetRecalledAt = Times.NEVER;
        }
        if (!now.isBefore(refreshAt)) {
            for (CauseIncidents family : families.values()) {
                changed |= family.refresh(now, this::lostAReadyPod, members::containsKey);
            }
            refreshAt = now.plus(REFRESH);
            lostReadyPods.clear();
        }
        if (changed) {
            families.values().removeIf(CauseIncidents::isOver);
            open = collect(OpenIncident::isOpen);
            lingering = withCarried(collect(OpenIncident::lingers));
        }
    }

    private static boolean hasExpired(Incident carriedOne, Instant now) {
        return !now.isBefore(carriedOne
                .findings()
                .get(0)
                .fact(Remembered.class)
                .orElseThrow()
                .until());
    }

    /** What this replica has come to see for itself is carried no longer. */
    private List<Incident> withCarried(List<Incident> own) {
        if (carried.isEmpty()) {
            return own;
        }
        Set<String> ids =
                Stream.concat(open.stream(), own.stream()).map(Incident::id).collect(Collectors.toSet());
        carried.removeIf(incident -> ids.contains(incident.id())
                || incident.audiences().stream()
                        .flatMap(audience -> audience.sample().stream())
                        .anyMatch(members::containsKey));
        return Stream.concat(own.stream(), carried.stream()).toList();
    }

    private boolean lostAReadyPod(Finding finding) {
        Workload workload = finding.suspects().workload();
        return workload != null && !lostReadyPods.isEmpty() && lostReadyPods.contains(nameOf(workload));
    }

    private static List<String> nameOf(Workload workload) {
        return List.of(workload.namespace(), workload.name());
    }

    private List<Incident> collect(Predicate<OpenIncident> wanted) {
        return families.values().stream()
                .flatMap(family -> family.all().stream())
                .filter(wanted)
                .map(OpenIncident::incident)
                .sorted(Incidents.LARGEST_FIRST)
                .toList();
    }

    /** The subject's own labels win over its namespace's. They are remembered, since a finding can outlive its pod. */
    private Map<String, String> ownersOf(Finding finding) {
        if (settings.ownerLabels().isEmpty()) {
            return Map.of();
        }
        Member member = requireNonNull(members.get(finding.key()));
        Pod pod = fleet.pod(finding.subject().uid());
        Map<String, String> own = finding.fact(Labelled.class)
                .map(Labelled::labels)
                .orElse(pod == null ? Map.of() : pod.traits().labels());
        member.labels = own.isEmpty() ? member.labels : own;
        Map<String, String> ofNamespace = fleet.labelsOf(Audiences.namespaceOf(finding));
        Map<String, String> ofSubject = finding.fact(HeldBy.class).isPresent() ? Map.of() : member.labels;
        Map<String, String> owners = new TreeMap<>();
        settings.ownerLabels()
                .forEach((key, name) ->
                        owners.put(name, ofSubject.getOrDefault(key, ofNamespace.getOrDefault(key, ""))));
        return owners;
    }
}
