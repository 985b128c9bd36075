package io.podstall.core.detect;

import io.podstall.model.findings.Finding;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;

/** A finding that holds from {@code due} until {@code until}, unless its subject changes first. Either may be {@link Times#NEVER}. */
public record Suspicion(Finding finding, Instant due, Instant until) {
    /** How long a finding stays open after its fault is over, so that people get to see it. */
    public static final Duration LINGER = Duration.ofMinutes(15);

    public Suspicion(Finding finding, Instant due) {
        this(finding, due, Times.NEVER);
    }

    public Suspicion with(Finding other) {
        return new Suspicion(other, due, until);
    }

    public boolean holdsAt(Instant now) {
        return !now.isBefore(due) && now.isBefore(until);
    }

    /** The next moment at which {@link #holdsAt} changes, or {@link Times#NEVER}. */
    public Instant nextChangeAfter(Instant now) {
        if (now.isBefore(due)) {
            return due;
        }
        return now.isBefore(until) ? until : Times.NEVER;
    }
}
