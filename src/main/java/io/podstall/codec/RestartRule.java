package io.podstall.codec;

import java.util.HashSet;
import java.util.Set;

/** One of a container's restartPolicyRules. */
final class RestartRule {
    private static final Schema<RestartRule> EXIT_CODES = new Schema<RestartRule>()
            .field(1, "operator", (rule, value) -> rule.negated = value.text().equals("NotIn"))
            .repeated(2, "values", (rule, value) -> rule.codes.add((int) value.number()));

    private static final Schema<RestartRule> SCHEMA = new Schema<RestartRule>()
            .field(1, "action", (rule, value) -> rule.restartsAll = value.text().equals("RestartAllContainers"))
            .nested(2, "exitCodes", EXIT_CODES);

    boolean restartsAll;
    private boolean negated;
    private final Set<Integer> codes = new HashSet<>();

    static RestartRule read(Value value) {
        return value.read(SCHEMA, new RestartRule());
    }

    boolean matches(int exitCode) {
        return codes.contains(exitCode) != negated;
    }
}
