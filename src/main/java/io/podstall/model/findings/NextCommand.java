package io.podstall.model.findings;

import static java.util.Objects.requireNonNullElse;

import io.podstall.model.objects.Container;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The command that shows more of a finding. It only ever reads.
 *
 * @param template {kubectl} stands for kubectl in the pod's namespace; {pod}, {uid}, {node} and {argument} are quoted for a shell
 */
public record NextCommand(String template, String argument) implements Fact {
    public static final NextCommand DESCRIBE_POD = new NextCommand("{kubectl} describe pod {pod}");
    public static final NextCommand KUBELET_LOG =
            new NextCommand("journalctl -u kubelet | grep {uid} | podstall explain  # on {node}");

    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(kubectl|pod|uid|node|argument)}");

    public NextCommand(String template) {
        this(template, "");
    }

    /** Just after a crash, --previous names a run that has been removed. Until the next start, the plain command gives the last run. */
    public static NextCommand logOfLastRun(Container container) {
        return new NextCommand(
                "{kubectl} logs {pod} -c {argument}" + (container.isRunning() ? " --previous" : ""), container.name());
    }

    public String about(Pod pod) {
        return about(pod.subject(), pod.uidOnNode(), pod.node());
    }

    public String about(Subject pod, String uidOnNode, @Nullable String node) {
        return PLACEHOLDER
                .matcher(template)
                .replaceAll(found -> Matcher.quoteReplacement(
                        switch (found.group(1)) {
                            case "kubectl" ->
                                pod.namespace().isEmpty() ? "kubectl" : "kubectl -n " + Text.shellWord(pod.namespace());
                            case "pod" -> Text.shellWord(pod.name());
                            case "uid" -> Text.shellWord(uidOnNode);
                            case "node" -> Text.shellWord(requireNonNullElse(node, "NODE"));
                            default -> Text.shellWord(argument);
                        }));
    }
}
