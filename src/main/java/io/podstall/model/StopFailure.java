package io.podstall.model;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** The kubelet still reports that it cannot stop a pod's containers or its sandbox, whatever the message says of why. */
@API(status = INTERNAL)
public record StopFailure() implements Fact {}
