package io.podstall.model.findings;

import io.podstall.model.util.Times;
import java.time.Instant;

/**
 * How an outage that is down to a few stragglers comes to its end.
 *
 * @param recovering a pod has been seen to get past the fault again
 */
public record Fading(Instant since, boolean recovering) {
    /** For an outage that goes on, and for any other incident. */
    public static final Fading NONE = new Fading(Times.UNKNOWN, false);
}
