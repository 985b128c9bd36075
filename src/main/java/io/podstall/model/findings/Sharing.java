package io.podstall.model.findings;

import java.util.Set;

/**
 * What a finding can have in common with others, beyond its workload and its image.
 *
 * @param by the wider things that can be behind its cause; NODE stands for groups of nodes too
 * @param service the registry or the storage driver, if the finding itself names it; otherwise empty
 * @param intermittent a service can fail so for some pods and not for others, as when it is overloaded
 */
public record Sharing(LifecycleStep step, Set<Blame.Kind> by, String service, boolean intermittent) implements Fact {
    private static final Sharing OF_A_NODE = of(LifecycleStep.NONE, Blame.Kind.NODE);
    private static final Sharing NOTHING = of(LifecycleStep.NONE);

    public static Sharing of(LifecycleStep step, Blame.Kind... by) {
        return new Sharing(step, Set.of(by), "", false);
    }

    public static Sharing of(Finding finding) {
        return finding.fact(Sharing.class).orElse(finding.suspects().usual() == Blame.Kind.NODE ? OF_A_NODE : NOTHING);
    }

    /** Causes with one name here are one fault: a registry that is overloaded now throttles, and now times out. */
    public String family(String cause) {
        return intermittent && by.contains(Blame.Kind.REGISTRY) ? Blame.Kind.REGISTRY.toString() : cause;
    }
}
