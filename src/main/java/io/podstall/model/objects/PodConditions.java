package io.podstall.model.objects;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a pod's conditions say beyond their times. Most pods share one of the constants.
 *
 * @param unreadyBecause the message of a Ready condition that readiness gates keep false, or empty
 * @param disruptedBecause the kubelet's message, if it ended the pod; otherwise empty
 * @param unresizedBecause why a resize has not been made, as in "Infeasible: …"; otherwise empty
 * @param scheduling null once the pod has a node
 */
public record PodConditions(
        Truth ready,
        String unreadyBecause,
        String disruptedBecause,
        String unresizedBecause,
        @Nullable Scheduling scheduling) {
    private static final Map<Truth, PodConditions> PLAIN = Stream.of(Truth.values())
            .collect(Collectors.toUnmodifiableMap(ready -> ready, ready -> new PodConditions(ready, "", "", "", null)));

    public static final PodConditions NONE = of(Truth.UNREPORTED, "", "", "", null);

    public static PodConditions of(
            Truth ready,
            String unreadyBecause,
            String disruptedBecause,
            String unresizedBecause,
            @Nullable Scheduling scheduling) {
        return unreadyBecause.isEmpty()
                        && disruptedBecause.isEmpty()
                        && unresizedBecause.isEmpty()
                        && scheduling == null
                ? requireNonNull(PLAIN.get(ready))
                : new PodConditions(ready, unreadyBecause, disruptedBecause, unresizedBecause, scheduling);
    }
}
