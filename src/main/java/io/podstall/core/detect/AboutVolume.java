package io.podstall.core.detect;

import io.podstall.model.findings.Fact;

/** The volume that a finding concerns, and whether its subject waits for another node to give that up. */
public record AboutVolume(String name, boolean heldElsewhere) implements Fact {}
