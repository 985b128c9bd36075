package io.podstall.model.findings;

/** The fault is that of another workload, whose pods keep the subject's volume in use. */
public record HeldBy(String namespace, String workload) implements Fact {}
