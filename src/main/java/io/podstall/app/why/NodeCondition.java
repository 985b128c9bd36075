package io.podstall.app.why;

import io.podstall.app.rollout.Rollout;
import io.podstall.app.why.ObjectDetails.Condition;
import io.podstall.app.why.ObjectDetails.Health;
import io.podstall.codec.Tree;
import io.podstall.model.findings.Evidence;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a node's conditions and taints show. */
final class NodeCondition {
    /** These are true when all is well, as are those that EKS adds. Most that other components add are true when it is not. */
    private static final Pattern GOOD_IF_TRUE = Pattern.compile("(?!.*(Not|Un)(Ready|Healthy))\\w*(Ready|Healthy)");

    private static final Pattern BAD_IF_TRUE = Pattern.compile(
            "\\w+(Pressure|Unhealthy|Problem)|PodstallUnfit|NetworkUnavailable|KernelDeadlock|Read[oO]nly\\w*Filesystem|Corrupt\\w+|Frequent\\w+");

    private NodeCondition() {}

    static Condition of(Tree node) {
        List<Tree> conditions = node.list("status", "conditions");
        List<Tree> faults = conditions.stream().filter(NodeCondition::isFault).toList();
        List<Tree> doubts = conditions.stream()
                .filter(one -> isTrue(one) && !isFault(one) && !is(GOOD_IF_TRUE, one))
                .toList();
        List<Evidence> evidence = new ArrayList<>(Stream.concat(faults.stream(), doubts.stream())
                .map(Conditions::describe)
                .toList());
        node.list("spec", "taints")
                .forEach(taint -> evidence.add(
                        Evidence.seen("it has the taint " + taint.text("key") + ":" + taint.text("effect"))));
        String ready = Rollout.condition(node, "Ready").text("status");
        String state = switch (ready) {
            case "True" ->
                faults.isEmpty()
                        ? "is Ready"
                        : "is Ready, but " + faults.get(0).text("type") + " is "
                                + faults.get(0).text("status");
            case "False" -> "is not Ready";
            case "Unknown" -> "has stopped reporting";
            default -> "does not say whether it is Ready";
        };
        Health withoutFaults = ready.isEmpty() || !doubts.isEmpty() ? Health.UNDECIDED : Health.WELL;
        return new Condition(
                faults.isEmpty() ? withoutFaults : Health.IN_TROUBLE,
                state + (node.isTrue("spec", "unschedulable") ? ", and is cordoned" : ""),
                evidence,
                faults.isEmpty() ? "" : "Look at the machine, and at its kubelet's log.");
    }

    private static boolean isFault(Tree condition) {
        return isTrue(condition) ? is(BAD_IF_TRUE, condition) : is(GOOD_IF_TRUE, condition);
    }

    private static boolean isTrue(Tree condition) {
        return condition.text("status").equals("True");
    }

    private static boolean is(Pattern types, Tree condition) {
        return types.matcher(condition.text("type")).matches();
    }
}
