package io.podstall.model.findings;

import io.podstall.model.objects.Subject;
import java.util.List;

/** The pods behind a finding whose subject is their workload or their node, newest first. Never empty. */
public record AboutPods(List<Subject> pods) implements Fact {}
