package io.podstall.core.blame;

import static java.util.Objects.requireNonNull;

import io.podstall.model.findings.Audience;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Fading;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Impact;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.PastIncident;
import io.podstall.model.findings.Quiet;
import io.podstall.model.findings.Sharing;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** One incident from its start to its end. Its alert's labels must not change back and forth, so it remembers them. */
final class OpenIncident {
    /** A pull is tried every five minutes, and can end the same way several times in a row. */
    private static final Duration CAUSE_OUTDATED = Duration.ofMinutes(15);

    /** Long enough for a replacement to be created and to fail for the longest usual threshold. */
    private static final Duration LINGER = Duration.ofMinutes(5);

    /** For a replacement that is still on its way, since a threshold can be set longer. */
    private static final Duration MAX_LINGER = Duration.ofHours(1);

    private static final int MAX_AWAITED = 20;

    final Blame blame;
    final Aftermath aftermath = new Aftermath();
    private final Fleet fleet;
    private final Audiences whoHears;
    private Incident incident;
    private boolean total;
    private boolean wasEverTotal;
    private int mostFindings;
    private Instant causeSeenAt;
    private Instant emptySince = Times.NEVER;
    private boolean wasTakenIn;

    /** While it lingers, its last findings whose workloads have not started a pod since. */
    private List<Finding> awaited = List.of();

    /** It has no audience until its first {@link #update}. */
    OpenIncident(
            String family,
            Ruling ruling,
            Origins.Origin origin,
            List<Finding> findings,
            Audiences whoHears,
            Instant now) {
        this.blame = ruling.blame();
        this.fleet = whoHears.fleet();
        this.whoHears = whoHears;
        this.causeSeenAt = now;
        this.incident = new Incident(
                origin.id(),
                findings.get(0).kind(),
                commonestCause(findings),
                blame,
                ruling.rationale(),
                findings,
                List.of(),
                family,
                origin.since(),
                quietSince(findings),
                Fading.NONE);
    }

    /** Takes on the id and the labels that another replica has given it. */
    void adopt(Recalled recalled) {
        PastIncident theirs = recalled.incident();
        wasEverTotal = theirs.impact() == Impact.CLUSTER || (wasEverTotal && total);
        List<Audience> before = recalled.audiencesOr(incident.audiences());
        incident = new Incident(
                theirs.id(),
                theirs.type().equals(incident.kind()) ? incident.kind() : theirs.type(),
                theirs.cause(),
                blame,
                incident.rationale(),
                incident.findings(),
                isOpen() ? audiencesOf(incident.findings(), before) : incident.audiences(),
                incident.family(),
                theirs.since(),
                incident.quietSince(),
                Fading.NONE);
        aftermath.adopt(theirs);
    }

    Incident incident() {
        return aftermath.fading().equals(Fading.NONE) ? incident : incident.with(aftermath.fading());
    }

    boolean isOpen() {
        return emptySince.equals(Times.NEVER);
    }

    boolean lingers() {
        return !awaited.isEmpty();
    }

    boolean isTotal() {
        return total;
    }

    /** Its failures have moved to other incidents, and so have not ended. */
    boolean wasTakenIn() {
        return wasTakenIn;
    }

    /** The findings are oldest first. */
    void update(Ruling ruling, List<Finding> findings, Instant now) {
        total = ruling.total();
        // Only as it grows, since an outage that stands still would seem total once the last successes are too old to
        // count.
        wasEverTotal |= total && findings.size() > mostFindings;
        mostFindings = Math.max(mostFindings, findings.size());
        if (isOpen()
                && !incident.audiences().isEmpty()
                && findings.equals(incident.findings())
                && ruling.rationale().equals(incident.rationale())) {
            return;
        }
        emptySince = Times.NEVER;
        awaited = List.of();
        if (showsItsCause(findings) || showsItsCause(incident.findings())) {
            causeSeenAt = now;
        }
        Instant quiet = quietSince(findings);
        Instant lastShown = Times.isKnown(quiet) ? Times.latest(quiet, lastShown(now)) : Times.UNKNOWN;
        revise(incident.cause(), ruling.rationale(), findings, audiencesOf(findings, incident.audiences()), lastShown);
    }

    private List<Audience> audiencesOf(List<Finding> findings, List<Audience> before) {
        return whoHears.of(new Ruling(blame, incident.rationale(), wasEverTotal), findings, before);
    }

    private Instant lastShown(Instant now) {
        return Times.orElse(incident.quietSince(), now);
    }

    /** Unknown while any of the faults shows. */
    private static Instant quietSince(List<Finding> findings) {
        Instant latest = Times.UNKNOWN;
        for (Finding finding : findings) {
            Optional<Quiet> quiet = finding.fact(Quiet.class);
            if (quiet.isEmpty()) {
                return Times.UNKNOWN;
            }
            latest = Times.latest(latest, quiet.get().since());
        }
        return latest;
    }

    private boolean showsItsCause(List<Finding> findings) {
        return findings.stream().anyMatch(finding -> finding.cause().equals(incident.cause()));
    }

    private void revise(
            String cause, String rationale, List<Finding> findings, List<Audience> audiences, Instant quietSince) {
        incident = new Incident(
                incident.id(),
                incident.kind(),
                cause,
                blame,
                rationale,
                findings,
                audiences,
                incident.family(),
                incident.since(),
                quietSince,
                Fading.NONE);
    }

    /** Its last findings have ended. If that is only because their pods were deleted, the fault may well go on. */
    void empty(Instant now, Predicate<Finding.Key> movedElsewhere) {
        emptySince = now;
        wasTakenIn = incident.findings().stream().anyMatch(finding -> movedElsewhere.test(finding.key()));
        awaited = wasTakenIn || aftermath.hasRunOut(now)
                ? List.of()
                : incident.findings().stream()
                        .filter(finding -> wasReplaced(finding) && !hasSuccessor(finding))
                        .limit(MAX_AWAITED)
                        .toList();
        revise(incident.cause(), incident.rationale(), incident.findings(), incident.audiences(), lastShown(now));
    }

    /** Follows what changes with no change of its findings. Returns whether anything did. */
    boolean refresh(Instant now, Predicate<Finding> lostAReadyPod, Predicate<Finding.Key> isOpen) {
        if (!isOpen()) {
            emptySince = Times.earliest(emptySince, now);
            boolean lingered = lingers();
            if (aftermath.hasRunOut(now)) {
                // The outage is over, so a replacement that fails is judged on its own.
                awaited = List.of();
            }
            // A program that crashes is Ready for a moment too, so only time ends its wait.
            awaited = awaited.stream()
                    .filter(finding -> now.isBefore(emptySince.plus(LINGER))
                            || (now.isBefore(emptySince.plus(MAX_LINGER))
                                    && awaitsVerdictOnSuccessors(finding, isOpen)))
                    .filter(finding -> !Sharing.of(finding).step().precedesRunning() || !hasSuccessor(finding))
                    .toList();
            return lingered != lingers();
        }
        List<Finding> findings = incident.findings();
        List<Audience> before = incident.audiences();
        boolean outdated = !now.isBefore(causeSeenAt.plus(CAUSE_OUTDATED)) && !showsItsCause(findings);
        boolean mayWorsen = findings.stream().anyMatch(lostAReadyPod.and(Audiences::takesAReplica))
                && before.stream().anyMatch(audience -> audience.impact() == Impact.DEGRADED);
        List<Audience> audiences = mayWorsen ? audiencesOf(findings, before) : before;
        if (!outdated && audiences.equals(before)) {
            return false;
        }
        revise(
                outdated ? commonestCause(findings) : incident.cause(),
                incident.rationale(),
                findings,
                audiences,
                incident.quietSince());
        return true;
    }

    private boolean wasReplaced(Finding finding) {
        Workload workload = finding.suspects().workload();
        Pod pod = fleet.pod(finding.subject().uid());
        return workload != null
                && workload.hasController()
                && Sharing.of(finding).step() != LifecycleStep.NONE
                && finding.subject().kind().equals(ResourceKind.POD.kind())
                && (pod == null || pod.deletion() != null);
    }

    private boolean hasSuccessor(Finding finding) {
        LifecycleStep step = Sharing.of(finding).step();
        return fleet.podsOf(requireNonNull(finding.suspects().workload()))
                .anyMatch(pod ->
                        pod.deletion() == null && pod.createdAt().isAfter(finding.since()) && hasPassed(step, pod));
    }

    /** Some wait at the same step, and none has a finding yet, which would show that they fail for another cause. */
    private boolean awaitsVerdictOnSuccessors(Finding finding, Predicate<Finding.Key> isOpen) {
        LifecycleStep step = Sharing.of(finding).step();
        if (!step.precedesRunning()) {
            return false;
        }
        List<Pod> waiting = fleet.podsOfRevision(
                        requireNonNull(finding.suspects().workload()))
                .filter(pod -> pod.deletion() == null
                        && !pod.phase().isTerminal()
                        && pod.createdAt().isAfter(finding.since())
                        && pod.isScheduled() != (step == LifecycleStep.SCHEDULING)
                        && !hasPassed(step, pod))
                .toList();
        return !waiting.isEmpty()
                && waiting.stream().noneMatch(pod -> isOpen.test(new Finding.Key(finding.kind(), pod.uid(), "")));
    }

    /** A pod that crashes has started, though it waits again. */
    private static boolean hasPassed(LifecycleStep step, Pod pod) {
        return step.isPassedBy(pod) || (step.precedesRunning() && pod.hasEverStarted());
    }

    private static String commonestCause(List<Finding> findings) {
        Map<String, Long> counts =
                findings.stream().collect(Collectors.groupingBy(Finding::cause, TreeMap::new, Collectors.counting()));
        return Collections.max(counts.entrySet(), Map.Entry.comparingByValue()).getKey();
    }
}
