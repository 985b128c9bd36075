package io.podstall.features.volumes;

import io.podstall.model.findings.Fact;

/** The pod is being deleted. If it is forced while a mount remains, its finding explains the orphan that it leaves. */
public record AwaitsTeardown() implements Fact {}
