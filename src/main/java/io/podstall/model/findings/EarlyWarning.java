package io.podstall.model.findings;

/** The fault is worth showing before it has lasted long enough to be a finding. The state follows the pod's name. */
public record EarlyWarning(String state) implements Fact {}
