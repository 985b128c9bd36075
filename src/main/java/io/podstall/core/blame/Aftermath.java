package io.podstall.core.blame;

import static java.util.Objects.requireNonNull;

import io.podstall.core.detect.Restarts;
import io.podstall.model.findings.Fading;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.PastIncident;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides when a wide outage that is down to a few stragglers is over, so that those are judged on their own again. */
final class Aftermath {
    private static final Duration LENGTH = Duration.ofMinutes(15);

    /** The pods whose start ends an outage began a little before it is seen to fade. */
    private static final Duration JUST_BEFORE = Duration.ofMinutes(2);

    /** When the latest failure began on each node that has had one. */
    private final Map<String, Instant> failedAt = new HashMap<>();

    /** Those on which another replica saw it fail, at a time that is not known. */
    private List<String> adoptedNodes = List.of();

    private Fading fading = Fading.NONE;
    private boolean overruled;

    Fading fading() {
        return fading;
    }

    /** Takes what another replica has seen, so that a restart does not begin the aftermath again. */
    void adopt(PastIncident theirs) {
        Fading other = theirs.latest().fading();
        fading = new Fading(Times.orElse(other.since(), fading.since()), other.recovering() || fading.recovering());
        adoptedNodes = theirs.nodes();
        overruled = false;
    }

    /** These failures still make an outage, judged afresh. */
    void postpone(Suspect failing, Instant now) {
        noteNodes(failing, now);
        fading = Fading.NONE;
        overruled = false;
    }

    /** Too few fail to make an outage. The incident is as it was before they were counted. */
    void observe(Incident incident, Suspect stragglers, Successes successes, Predicate<Finding.Key> isOpen) {
        Instant now = successes.now();
        noteNodes(stragglers, now);
        Instant since = Times.earliest(Times.orElse(fading.since(), now), now);
        fading =
                new Fading(since, fading.recovering() || showsRecovery(incident, stragglers, since, successes, isOpen));
    }

    /** Failures may be few or none only because no other pods have tried, as with a registry that is still down. */
    private boolean showsRecovery(
            Incident incident,
            Suspect stragglers,
            Instant fadingSince,
            Successes successes,
            Predicate<Finding.Key> isOpen) {
        if (stragglers.failures.isEmpty()) {
            return false;
        }
        Instant triedSince = Times.latest(incident.since(), fadingSince.minus(JUST_BEFORE));
        return stragglers.step() == LifecycleStep.NONE
                || oneRecovered(incident, stragglers.step(), successes.fleet(), isOpen)
                || oneSucceeded(stragglers, triedSince, successes);
    }

    private void noteNodes(Suspect failing, Instant now) {
        adoptedNodes.forEach(node -> failedAt.putIfAbsent(node, now));
        for (Failure failure : failing.failures) {
            if (failure.liesWithNode()) {
                failedAt.merge(requireNonNull(failure.node()), failure.finding().since(), Times::latest);
            }
        }
    }

    /** A pod in a crash loop is Ready whenever it runs, so it has recovered only once its finding has ended. */
    private static boolean oneRecovered(
            Incident incident, LifecycleStep step, Fleet fleet, Predicate<Finding.Key> isOpen) {
        return incident.findings().stream()
                .filter(finding -> step != LifecycleStep.READINESS || !isOpen.test(finding.key()))
                .flatMap(
                        finding -> Stream.ofNullable(fleet.pod(finding.subject().uid())))
                .anyMatch(pod -> step == LifecycleStep.READINESS ? pod.isReady() : step.isPassedBy(pod));
    }

    /** For a fault of nodes, only a pod that starts where one had failed shows a recovery. */
    private boolean oneSucceeded(Suspect stragglers, Instant since, Successes successes) {
        return successes
                .since(stragglers, since)
                .filter(pod -> stragglers.step() != LifecycleStep.READINESS || hasStayedReady(pod, successes.now()))
                .anyMatch(pod -> !stragglers.liesWithNodes()
                        || pod.beganAt().isAfter(failedAt.getOrDefault(pod.node(), Times.NEVER)));
    }

    /** A new pod is Ready until its first crash, too. */
    private static boolean hasStayedReady(Pod pod, Instant now) {
        Instant readySince = Times.latest(pod.beganAt(), pod.status().readinessChangedAt());
        return !now.isBefore(readySince.plus(Restarts.STABLE_RUN));
    }

    /** The leader has put its failures into other incidents. */
    void overrule() {
        overruled = true;
    }

    boolean isOver(Instant now) {
        return overruled || hasRunOut(now);
    }

    boolean hasRunOut(Instant now) {
        return fading.recovering() && !now.isBefore(fading.since().plus(LENGTH));
    }
}
