package io.podstall.core.repair;

import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RepairType;
import io.podstall.model.objects.Names;
import java.util.Collection;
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
public record RepairSettings(Set<String> protectedNamespaces, Map<RepairType, Rule> rules, Set<String> onlyNamespaces) {
    public static final int UNLIMITED = Integer.MAX_VALUE;

    private static final Rule NO_RULE = new Rule(Mode.DISABLED, 0, 0);

    public record Rule(Mode mode, int perHour, int perNodePerHour) {
        /** Every repair starts as a dry run. */
        public static Rule dryRun(int perHour, int perNodePerHour) {
            return new Rule(Mode.DRY_RUN, perHour, perNodePerHour);
        }
    }

    /** A repair that has no rule is disabled. */
    public Rule rule(RepairType repairType) {
        return rules.getOrDefault(repairType, NO_RULE);
    }

    public Mode mode(RepairType repairType) {
        return rule(repairType).mode();
    }

    /** The most urgent first. */
    public List<RepairType> repairTypes() {
        return rules.keySet().stream()
                .sorted(Comparator.comparingInt(RepairType::priority))
                .toList();
    }

    /** These settings as they apply in a namespace, which is empty for an object that has none. */
    public RepairSettings in(String namespace) {
        if (onlyNamespaces.isEmpty() || onlyNamespaces.contains(namespace)) {
            return this;
        }
        Map<RepairType, Rule> dryRuns = new HashMap<>(rules);
        dryRuns.replaceAll((repairType, rule) ->
                rule.mode() == Mode.ENFORCE ? Rule.dryRun(rule.perHour(), rule.perNodePerHour()) : rule);
        return new RepairSettings(protectedNamespaces, dryRuns, onlyNamespaces);
    }

    /** These settings with some repairs enforced in every namespace that is not protected. */
    public RepairSettings enforcing(Collection<RepairType> repairTypes) {
        Map<RepairType, Rule> enforced = new HashMap<>(rules);
        enforced.replaceAll((repairType, rule) -> repairTypes.contains(repairType)
                ? new Rule(Mode.ENFORCE, rule.perHour(), rule.perNodePerHour())
                : rule);
        return new RepairSettings(protectedNamespaces, enforced, Set.of());
    }

    /** The first step of every repair: what the operator has ruled out. The namespace is empty if there is none. */
    public Optional<Plan.Decline> objection(RepairType repairType, String namespace, @Nullable String optedOut) {
        if (rule(repairType).mode() == Mode.DISABLED) {
            return Optional.of(
                    new Plan.Decline(RefusalReason.DISABLED, "remediate." + repairType + ".mode is disabled"));
        }
        if (protectedNamespaces.contains(namespace)) {
            return Optional.of(new Plan.Decline(
                    RefusalReason.PROTECTED_NAMESPACE, namespace + " is in remediate.protectedNamespaces"));
        }
        return Optional.ofNullable(optedOut)
                .map(what -> new Plan.Decline(
                        RefusalReason.OPTED_OUT,
                        what + " is annotated " + Names.REMEDIATE + "=false or " + Names.IGNORE));
    }
}
