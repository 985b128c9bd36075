package io.podstall.model.findings;

import java.time.Instant;

/** The program gave up by itself, as many do while something that they need is still starting. */
public record MayNeedOthers(Instant triedAt) implements Fact {}
