package io.podstall.features.scheduling;

import static io.podstall.features.scheduling.ScheduleCause.INSUFFICIENT_RESOURCE;
import static io.podstall.features.scheduling.ScheduleCause.NODE_SELECTOR_MISMATCH;
import static io.podstall.features.scheduling.ScheduleCause.TAINT_NOT_TOLERATED;
import static io.podstall.features.scheduling.ScheduleCause.UNKNOWN;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.podstall.core.detect.FilteredPattern;
import io.podstall.model.findings.Evidence;
import io.podstall.model.objects.Resources;
import io.podstall.model.objects.Truth;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a scheduler said. The pods of a backlog share their messages, so each is read once. */
final class SchedulerMessage {
    private static final int MAX_CACHED = 2048;

    // A lookahead at the start of a pattern lets the search pass quickly over most characters.

    private static final Pattern TAIL = Pattern.compile(
            "(?s)(?=[., np])(?:[.,]? ?(?:no new claims to deallocate|\\bpreemption: ).*|\\. not found$|\\.+$)");
    private static final FilteredPattern QUEUED = new FilteredPattern(
            "pod group is not ready|PodGroup .{0,100}(waiting|not enough)|waiting for .{0,40}(gang|queue)");
    private static final Pattern COUNTED = Pattern.compile("[:,] \\d++ ([a-zA-Z].*?)(?=, \\d|$)");
    private static final Pattern SHORTAGE = Pattern.compile(
            "(?=[\\dIT])(?:(?<count>\\d{1,6}) )?(?:Insufficient (?<resource>[\\w./-]*\\w)|Too many pods)");
    private static final Pattern NODE_FAULT =
            Pattern.compile("node\\.(cloudprovider\\.)?kubernetes\\.io/|were (unschedulable|not ready)");

    private static final Pattern CONTROL_PLANE = Pattern.compile(
            "had (?:untolerated )?taint \\{node-role\\.kubernetes\\.io/(?:control-plane|master)[^}]*}(?:, that the pod didn't tolerate)?");

    private static final LoadingCache<String, SchedulerMessage> READ = Caffeine.newBuilder()
            .maximumSize(MAX_CACHED)
            .executor(Runnable::run)
            .build(SchedulerMessage::new);

    /** Without the tails that repeat them. */
    final String reasons;

    final Evidence evidence;

    /** A batch scheduler holds it in a queue, for no reason that waiting cannot cure. */
    final boolean isQueued;

    /** The scheduler checks taints before labels, so its message cannot say whether the tainted nodes are the wanted ones. */
    final boolean hasTaintsBesideLabels;

    /** Next to no pod is meant for the control plane without tolerating its taints. */
    final boolean leavesWorkersUncompared;

    /** How many nodes lack each resource, in the scheduler's order. */
    final Map<String, Integer> nodesShort;

    private final ScheduleCause named;
    private final boolean blamesNodeFault;

    private SchedulerMessage(String message) {
        reasons = TAIL.matcher(message.strip()).replaceFirst("");
        evidence = Evidence.seen("the scheduler says: " + reasons);
        ScheduleCause first = ScheduleCause.of(reasons);
        isQueued = (first == UNKNOWN || first == INSUFFICIENT_RESOURCE) && QUEUED.isFoundIn(reasons);
        hasTaintsBesideLabels = first == NODE_SELECTOR_MISMATCH && TAINT_NOT_TOLERATED.isIn(reasons);
        leavesWorkersUncompared = hasTaintsBesideLabels
                && TAINT_NOT_TOLERATED.isIn(CONTROL_PLANE.matcher(reasons).replaceAll(""));
        blamesNodeFault = hasTaintsBesideLabels && NODE_FAULT.matcher(reasons).find();
        nodesShort = shortagesIn(reasons);
        // The nodes with a reason that is not known here got further than those with the wrong taints or labels.
        boolean isOutranked =
                (first == NODE_SELECTOR_MISMATCH || first == TAINT_NOT_TOLERATED) && hasUnknownReason(reasons);
        named = isOutranked ? UNKNOWN : first;
    }

    static SchedulerMessage of(String message) {
        return READ.get(message);
    }

    /** The argument says whether any node has the labels that the pod asks for. */
    ScheduleCause cause(Supplier<Truth> selectsANode) {
        if (named == UNKNOWN || !hasTaintsBesideLabels) {
            return named;
        }
        Truth selects = selectsANode.get();
        return selects == Truth.TRUE || (selects != Truth.FALSE && blamesNodeFault)
                ? TAINT_NOT_TOLERATED
                : NODE_SELECTOR_MISMATCH;
    }

    private static boolean hasUnknownReason(String reasons) {
        return COUNTED.matcher(reasons).results().anyMatch(reason -> ScheduleCause.of(reason.group(1)) == UNKNOWN);
    }

    private static Map<String, Integer> shortagesIn(String reasons) {
        Map<String, Integer> nodesShort = new LinkedHashMap<>();
        for (Matcher shortage = SHORTAGE.matcher(reasons); shortage.find(); ) {
            nodesShort.merge(
                    requireNonNullElse(shortage.group("resource"), Resources.PODS),
                    Integer.parseInt(requireNonNullElse(shortage.group("count"), "1")),
                    Math::max);
        }
        return Collections.unmodifiableMap(nodesShort);
    }
}
