package io.podstall.features.start;

import io.podstall.core.detect.Classifier;
import io.podstall.core.detect.Classifier.Match;
import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.ShownFailure;
import io.podstall.core.detect.StartStage;
import io.podstall.model.objects.Event;
import io.podstall.model.util.Times;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One report of a failed start, from an Event or from a container's status.
 *
 * @param event null if it is from the status, which is current but gives no time
 */
record StartError(
        StartStage stage,
        String reason,
        String message,
        @Nullable Event event,
        Match match) {

    static StartError of(StartStage stage, Event event, Classifier classifier) {
        return new StartError(
                stage,
                event.reason(),
                event.message(),
                event,
                classifier.classify(stage, event.reason(), event.message()));
    }

    static StartError of(ShownFailure shown, Classifier classifier) {
        Match match = classifier.classify(shown.stage(), shown.reason(), shown.message());
        return new StartError(shown.stage(), shown.reason(), shown.message(), null, match);
    }

    Instant firstSeen() {
        return event == null ? Times.UNKNOWN : event.firstSeen();
    }

    Instant lastSeen() {
        return event == null ? Times.UNKNOWN : event.lastSeen();
    }

    boolean isSymptom() {
        return KubeletEvents.isSymptom(message);
    }

    boolean isBackOff() {
        return reason.endsWith("BackOff") || message.endsWith("BackOff");
    }

    /** Times have whole seconds, so a tie goes to the progress: doubt raises no alarm. */
    boolean isVoidedBy(Instant progress) {
        return Times.isKnown(progress) && !lastSeen().isAfter(progress);
    }

    /** How much it says of the root cause, from 0 to 4. */
    int specificity() {
        if (!match.isKnown()) {
            return isSymptom() ? 0 : 1;
        }
        if (!match.generic()) {
            return 4;
        }
        return isSymptom() ? 2 : 3;
    }
}
