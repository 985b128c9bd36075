package io.podstall.model.findings;

import io.podstall.model.util.Times;
import java.time.Instant;

/** What was seen is as it should be, until the given moment. */
public record Harmless(Instant until) implements Fact {
    public static final Harmless ALWAYS = new Harmless(Times.NEVER);
}
