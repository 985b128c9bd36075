package io.podstall.model.findings;

import java.util.Map;

/** The labels of a subject that is no pod. */
public record Labelled(Map<String, String> labels) implements Fact {}
