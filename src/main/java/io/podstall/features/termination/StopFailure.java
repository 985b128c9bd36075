package io.podstall.features.termination;

import io.podstall.model.findings.Fact;

/** The kubelet still reports that it cannot stop a pod's containers or its sandbox, whatever the message says of why. */
public record StopFailure() implements Fact {}
