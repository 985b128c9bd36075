package io.podstall.model;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** The fault is worth showing before it has lasted long enough to be a finding. The state follows the pod's name. */
@API(status = INTERNAL)
public record EarlyWarning(String state) implements Fact {}
