package io.podstall.model.findings;

import java.time.Instant;

/** The finding rests on changes that were watched, so a replica that starts later must be told of it. */
public record Remembered(Instant until) implements Fact {}
