package io.podstall.features.start;

import io.podstall.core.detect.StartStage;
import io.podstall.model.objects.Container;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The failures that still stand in the way of a pod, or of one container, at one stage.
 *
 * @param container null if the whole pod is held up
 * @param notBefore when the stage was last passed; an Event's first time can date from before that
 * @param volumeImage the image that cannot be pulled, if it is a volume's and not the container's own
 */
record Obstacle(
        StartStage stage,
        @Nullable Container container,
        List<StartError> failures,
        Instant notBefore,
        @Nullable String volumeImage) {
    /** The spam filter lets one Event through in five minutes, so a live failure can be silent for twice that. */
    private static final Duration SPECIFIC_OUTDATED = Duration.ofMinutes(10);

    private static final Duration GENERIC_OUTDATED = Duration.ofMinutes(2);

    private static final Comparator<StartError> BY_WEIGHT = Comparator.comparingInt(StartError::specificity)
            .thenComparingInt(
                    failure -> failure.match().generic() ? -failure.match().position() : 0)
            .thenComparing(failure -> failure.event() == null)
            .thenComparing(StartError::lastSeen)
            .thenComparing(StartError::message);

    @Nullable
    String image() {
        if (volumeImage != null) {
            return volumeImage;
        }
        return container == null ? null : container.image();
    }

    /** The most specific failure, then the newest, leaving out those that another has long since replaced. */
    StartError best() {
        Instant newest = failures.stream()
                .filter(failure -> !failure.isSymptom())
                .map(StartError::lastSeen)
                .reduce(Times.UNKNOWN, Times::latest);
        return failures.stream()
                .filter(failure -> !isOutdated(failure, newest))
                .max(BY_WEIGHT)
                .orElseThrow();
    }

    private static boolean isOutdated(StartError failure, Instant newest) {
        Duration limit = failure.match().generic() ? GENERIC_OUTDATED : SPECIFIC_OUTDATED;
        return failure.event() != null && failure.lastSeen().plus(limit).isBefore(newest);
    }

    /** When the chosen failures began, if an Event says. */
    Optional<Instant> since(Predicate<StartError> chosen) {
        return failures.stream()
                .filter(chosen)
                .map(StartError::firstSeen)
                .filter(Times::isKnown)
                .min(Comparator.naturalOrder())
                .map(first -> Times.latest(first, notBefore));
    }

    Instant lastSeen() {
        return failures.stream().map(StartError::lastSeen).reduce(Times.UNKNOWN, Times::latest);
    }
}
