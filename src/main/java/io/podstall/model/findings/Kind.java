package io.podstall.model.findings;

import io.podstall.model.util.Text;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * A kind of finding, as its module declares it. Kinds are told apart by name alone.
 *
 * @param state completes a sentence that begins with a pod's name
 * @param summary sums up so many findings
 * @param causes each with the severity of its alert
 */
public record Kind(
        String name, OnePer onePer, String state, IntFunction<String> summary, Map<String, Cause.Severity> causes) {
    /** How many findings of the kind one subject can have open. */
    public enum OnePer {
        SUBJECT,
        CAUSE,
        NODE
    }

    public static Kind named(String name, OnePer onePer) {
        return new Kind(name, onePer, "has a finding", count -> Text.count(count, "finding"), Map.of());
    }

    public Kind worded(String newState, IntFunction<String> newSummary) {
        return new Kind(name, onePer, newState, newSummary, causes);
    }

    public Kind withCauses(Collection<? extends Cause> all) {
        Map<String, Cause.Severity> severities = new LinkedHashMap<>();
        all.forEach(cause -> severities.put(cause.label(), cause.severity()));
        return new Kind(name, onePer, state, summary, Collections.unmodifiableMap(severities));
    }

    /** A cause that the kind does not list, such as one from the catalogue, is a warning. */
    public Cause.Severity severityOf(String cause) {
        return causes.getOrDefault(cause, Cause.Severity.WARNING);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Kind kind && name.equals(kind.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
