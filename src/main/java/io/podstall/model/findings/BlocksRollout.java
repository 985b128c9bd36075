package io.podstall.model.findings;

/** The pod is of an older revision, and the newest cannot be rolled out until it has gone. */
public record BlocksRollout() implements Fact {}
