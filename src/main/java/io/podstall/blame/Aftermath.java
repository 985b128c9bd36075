package io.podstall.blame;

import io.podstall.model.Incident;
import io.podstall.model.PastIncident;
import io.podstall.model.Pod;
import io.podstall.model.Step;
import io.podstall.model.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Decides when a wide outage that is down to a few stragglers is over, so that those are judged on their own again. */
final class Aftermath {
    private static final Duration LENGTH = Duration.ofMinutes(15);

    /** The pods whose start ends an outage began a little before it is seen to fade. */
    private static final Duration JUST_BEFORE = Duration.ofMinutes(2);

    /** Where it has failed at some time. */
    private final Set<String> nodes = new HashSet<>();

    private Instant since = Instant.MAX;
    private boolean sawRecovery;
    private boolean overruled;

    /** Unknown while the outage goes on. */
    Instant since() {
        return since.equals(Instant.MAX) ? Times.UNKNOWN : since;
    }

    /** Takes when it began for another replica, so that a restart does not begin it again. */
    void adopt(PastIncident theirs) {
        since = Times.orElse(theirs.latest().fadingSince(), since);
        nodes.addAll(theirs.nodes());
        overruled = false;
    }

    /** These failures still make an outage, judged afresh. */
    void postpone(Suspect failing) {
        nodes.addAll(failing.nodes);
        since = Instant.MAX;
        sawRecovery = false;
        overruled = false;
    }

    /** Too few fail to make an outage. The incident is as it was before they were counted. */
    void observe(Incident incident, Suspect stragglers, Successes successes) {
        nodes.addAll(stragglers.nodes);
        since = Times.earliest(since, successes.now());
        sawRecovery = sawRecovery || stragglers.failures.isEmpty() || showsRecovery(incident, stragglers, successes);
    }

    /** Pods may be few only because no others have tried, as with a registry that is still down. */
    private boolean showsRecovery(Incident incident, Suspect stragglers, Successes successes) {
        Step step = stragglers.step();
        Predicate<Pod> gotPast = step == Step.READINESS ? Pod::isReady : step::isPassedBy;
        boolean oneRecovered = incident.findings().stream()
                .flatMap(finding -> Stream.ofNullable(
                        successes.fleet().pod(finding.subject().uid())))
                .anyMatch(gotPast);
        return step == Step.NONE
                || oneRecovered
                || successes
                        .since(stragglers, Times.latest(incident.since(), since.minus(JUST_BEFORE)))
                        // A pod that starts on a node which was never at fault shows no recovery.
                        .anyMatch(pod -> !stragglers.liesWithNodes() || nodes.contains(pod.node()));
    }

    /** The leader has put its failures into other incidents. */
    void overrule() {
        overruled = true;
    }

    boolean admitsNewFailures(Instant now) {
        return since.equals(Instant.MAX) || now.isBefore(since.plus(LENGTH));
    }

    boolean isOver(Instant now) {
        return overruled || (sawRecovery && !admitsNewFailures(now));
    }
}
