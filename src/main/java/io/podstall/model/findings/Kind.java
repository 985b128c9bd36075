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
        String name, OnePer onePer, String state, IntFunction<String> summary, Map<String, Severity> causes) {
    /** How many findings of the kind one subject can have open. */
    public enum OnePer {
        SUBJECT,
        CAUSE,
        NODE
    }

    public enum Severity {
        WARNING,
        INFO
    }

    public static Kind named(String name, OnePer onePer) {
        return new Kind(name, onePer, "has a finding", count -> Text.count(count, "finding"), Map.of());
    }

    public Kind worded(String newState, IntFunction<String> newSummary) {
        return new Kind(name, onePer, newState, newSummary, causes);
    }

    public Kind withCauses(Severity severity, Collection<?> more) {
        Map<String, Severity> all = new LinkedHashMap<>(causes);
        more.forEach(cause -> all.put(cause.toString(), severity));
        return new Kind(name, onePer, state, summary, Collections.unmodifiableMap(all));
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
