package io.podstall.model.findings;

import java.time.Instant;

/** The fault has not shown since then. Its finding is open only until that is sure, which is no part of the outage. */
public record Quiet(Instant since) implements Fact {}
