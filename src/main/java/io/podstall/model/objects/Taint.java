package io.podstall.model.objects;

import java.util.List;
import java.util.Set;

public record Taint(String key, String value, String effect) {
    public static final Taint CORDON = new Taint("node.kubernetes.io/unschedulable", "", "NoSchedule");

    /** Those that close a node before it is drained: kubectl's, Karpenter's and cluster-autoscaler's. */
    private static final Set<String> CORDONS =
            Set.of(CORDON.key, "karpenter.sh/disrupted", "karpenter.sh/disruption", "ToBeDeletedByClusterAutoscaler");

    public boolean isCordon() {
        return CORDONS.contains(key);
    }

    /** It is podstall's own. */
    public boolean isUnfit() {
        return key.equals(Names.UNFIT_TAINT) && effect.equals("NoSchedule");
    }

    /** It tells of the node's present state, and does not keep the node for some pods. */
    public boolean tellsOfState() {
        return key.startsWith("node.kubernetes.io/") || isCordon() || isUnfit();
    }

    public boolean marksUnready() {
        return key.equals("node.kubernetes.io/not-ready") || key.equals("node.kubernetes.io/unreachable");
    }

    /** Whether it keeps a new pod with these tolerations off its node. */
    public boolean repels(List<Toleration> tolerations) {
        return !effect.equals("PreferNoSchedule")
                && tolerations.stream().noneMatch(toleration -> toleration.covers(this));
    }

    @Override
    public String toString() {
        return key + (value.isEmpty() ? "" : "=" + value) + (effect.isEmpty() ? "" : ":" + effect);
    }
}
