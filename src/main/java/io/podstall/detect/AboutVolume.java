package io.podstall.detect;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.podstall.model.Fact;
import org.apiguardian.api.API;

/** The volume that a finding concerns, and whether its subject waits for another node to give that up. */
@API(status = INTERNAL)
public record AboutVolume(String name, boolean heldElsewhere) implements Fact {}
