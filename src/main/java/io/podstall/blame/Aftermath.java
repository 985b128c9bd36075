package io.podstall.blame;

import io.podstall.model.Times;
import java.time.Instant;
import io.podstall.model.Incident;
import java.time.Duration;
import java.util.stream.Stream;
import io.podstall.model.Step;

/** Decides when a wide outage that is down to a few stragglers is over, so that those are judged on their own again. */
final class Aftermath {
    private static final Duration LENGTH = Duration.ofMinutes(15);

    private Instant since = Instant.MAX;
    private boolean sawRecovery;
    private boolean overruled;

    /** Its failures still make an outage, judged afresh. */
    void postpone() {
        since = Instant.MAX;
        sawRecovery = false;
        overruled = false;
    }

    /** Too few fail to make an outage. The incident is as it was before they were counted. */
    void observe(Incident incident, Suspect stragglers, Successes successes) {
        since = Times.earliest(since, successes.now());
        sawRecovery = sawRecovery || stragglers.failures.isEmpty() || showsRecovery(incident, stragglers, successes);
    }

    /** Pods may be few only because no others have tried, as with a registry that is still down. */
    private boolean showsRecovery(Incident incident, Suspect stragglers, Successes successes) {
        Step step = stragglers.step();
        if (!step.precedesRunning()) {
            return true;
        }
        boolean oneGotPast = incident.findings().stream()
                .flatMap(finding -> Stream.ofNullable(successes.fleet().pod(finding.subject().uid())))
                .anyMatch(step::isPassedBy);
        return oneGotPast || successes.anySince(stragglers, Times.latest(incident.since(), since.minus(LENGTH)));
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
