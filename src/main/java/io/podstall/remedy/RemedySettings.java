package io.podstall.remedy;

import io.podstall.model.Names;
import io.podstall.model.Reason;
import io.podstall.model.Repair;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What may be repaired, and how often.
 *
 * @param onlyNamespaces if there are any, repairs are enforced only there
 */
public record RemedySettings(Set<String> protectedNamespaces, Map<Repair, Rule> rules, Set<String> onlyNamespaces) {
    public static final int UNLIMITED = Integer.MAX_VALUE;

    private static final Rule NO_RULE = new Rule(Mode.DISABLED, 0, 0);

    public record Rule(Mode mode, int perHour, int perNodePerHour) {
        /** Every repair starts as a dry run. */
        public static Rule dryRun(int perHour, int perNodePerHour) {
            return new Rule(Mode.DRY_RUN, perHour, perNodePerHour);
        }
    }

    /** A repair that has no rule is disabled. */
    public Rule rule(Repair repair) {
        return rules.getOrDefault(repair, NO_RULE);
    }

    public Mode mode(Repair repair) {
        return rule(repair).mode();
    }

    /** The most urgent first. */
    public List<Repair> repairs() {
        return rules.keySet().stream()
                .sorted(Comparator.comparingInt(Repair::priority))
                .toList();
    }

    /** These settings as they apply in a namespace, which is empty for an object that has none. */
    public RemedySettings in(String namespace) {
        if (onlyNamespaces.isEmpty() || onlyNamespaces.contains(namespace)) {
            return this;
        }
        Map<Repair, Rule> dryRuns = new HashMap<>(rules);
        dryRuns.replaceAll((repair, rule) ->
                rule.mode() == Mode.ENFORCE ? Rule.dryRun(rule.perHour(), rule.perNodePerHour()) : rule);
        return new RemedySettings(protectedNamespaces, dryRuns, onlyNamespaces);
    }

    /** The first step of every repair: what the operator has ruled out. The namespace is empty if there is none. */
    public Optional<Plan.Decline> objection(Repair repair, String namespace, @Nullable String optedOut) {
        if (rule(repair).mode() == Mode.DISABLED) {
            return Optional.of(new Plan.Decline(Reason.DISABLED, "remediate." + repair + ".mode is disabled"));
        }
        if (protectedNamespaces.contains(namespace)) {
            return Optional.of(
                    new Plan.Decline(Reason.PROTECTED_NAMESPACE, namespace + " is in remediate.protectedNamespaces"));
        }
        return Optional.ofNullable(optedOut)
                .map(what -> new Plan.Decline(
                        Reason.OPTED_OUT, what + " is annotated " + Names.REMEDIATE + "=false or " + Names.IGNORE));
    }
}
