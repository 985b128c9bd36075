package io.podstall.features.scheduling;

import io.podstall.model.objects.Truth;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** What a scheduler said, without the tails that repeat its reasons. */
record SchedulerMessage(String reasons) {
    private static final Pattern TAIL =
            Pattern.compile("(?s)[.,]? ?(?:no new claims to deallocate|\\bpreemption: ).*|\\. not found$|\\.+$");
    private static final Pattern QUEUED = Pattern.compile(
            "(?i)pod group is not ready|PodGroup .{0,100}(waiting|not enough)|waiting for .{0,40}(gang|queue)");
    private static final Pattern COUNTED = Pattern.compile("[:,] \\d++ ([a-zA-Z].*?)(?=, \\d|$)");
    private static final Pattern NODE_FAULT =
            Pattern.compile("node\\.(cloudprovider\\.)?kubernetes\\.io/|were (unschedulable|not ready)");

    private static final Pattern CONTROL_PLANE = Pattern.compile(
            "had (?:untolerated )?taint \\{node-role\\.kubernetes\\.io/(?:control-plane|master)[^}]*}(?:, that the pod didn't tolerate)?");

    static SchedulerMessage of(String message) {
        return new SchedulerMessage(TAIL.matcher(message.strip()).replaceFirst(""));
    }

    /** A batch scheduler holds it in a queue, for no reason that waiting cannot cure. */
    boolean isQueued() {
        return QUEUED.matcher(reasons).find()
                && (ScheduleCause.of(reasons) == ScheduleCause.UNKNOWN
                        || ScheduleCause.of(reasons) == ScheduleCause.INSUFFICIENT_RESOURCE);
    }

    /** The scheduler checks taints before labels, so its message cannot say whether the tainted nodes are the wanted ones. */
    boolean hasTaintsBesideLabels() {
        return ScheduleCause.of(reasons) == ScheduleCause.NODE_SELECTOR_MISMATCH
                && ScheduleCause.TAINT_NOT_TOLERATED.isIn(reasons);
    }

    /** Next to no pod is meant for the control plane without tolerating its taints. */
    boolean leavesWorkersUncompared() {
        return hasTaintsBesideLabels()
                && ScheduleCause.TAINT_NOT_TOLERATED.isIn(
                        CONTROL_PLANE.matcher(reasons).replaceAll(""));
    }

    /** The argument says whether any node has the labels that the pod asks for. */
    ScheduleCause cause(Supplier<Truth> selectsANode) {
        ScheduleCause first = ScheduleCause.of(reasons);
        // The nodes with a reason that is not known here got further than those with the wrong taints or labels.
        if ((first == ScheduleCause.NODE_SELECTOR_MISMATCH || first == ScheduleCause.TAINT_NOT_TOLERATED)
                && COUNTED.matcher(reasons)
                        .results()
                        .anyMatch(reason -> ScheduleCause.of(reason.group(1)) == ScheduleCause.UNKNOWN)) {
            return ScheduleCause.UNKNOWN;
        }
        if (!hasTaintsBesideLabels()) {
            return first;
        }
        Truth selects = selectsANode.get();
        return selects == Truth.TRUE
                        || (selects != Truth.FALSE
                                && NODE_FAULT.matcher(reasons).find())
                ? ScheduleCause.TAINT_NOT_TOLERATED
                : ScheduleCause.NODE_SELECTOR_MISMATCH;
    }
}
