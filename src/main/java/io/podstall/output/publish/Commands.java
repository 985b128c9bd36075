package io.podstall.output.publish;

import io.podstall.model.findings.Finding;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The commands that show more of a finding, quoted for a shell. */
final class Commands {

    private Commands() {}

    static List<String> of(Finding finding) {
        List<String> commands = new ArrayList<>();
        Subject subject = finding.subject();
        if (subject.kind().equals("Pod")) {
            String namespace = subject.namespace().isEmpty() ? "" : " -n " + Text.shellWord(subject.namespace());
            commands.add("podstall why " + Text.shellWord(subject.name()) + namespace);
        }
        finding.fact(NextCommand.class).flatMap(next -> fill(next, finding)).ifPresent(commands::add);
        return commands;
    }

    /** Empty if the command needs something that the finding does not know. */
    private static Optional<String> fill(NextCommand next, Finding finding) {
        Subject pod = finding.members().get(0);
        boolean isPod = pod.kind().equals("Pod");
        if ((next.template().contains("{pod}") && !isPod)
                || (next.template().contains("{uid}") && (!isPod || mayBeStatic(pod, finding)))) {
            return Optional.empty();
        }
        return Optional.of(next.about(pod, pod.uid(), finding.node()));
    }

    /** Its node knows a static pod by another UID. Such a pod has no controller, and is named after the node. */
    private static boolean mayBeStatic(Subject pod, Finding finding) {
        Workload workload = finding.suspects().workload();
        return (workload == null || !workload.hasController()) && pod.name().endsWith("-" + finding.node());
    }
}
