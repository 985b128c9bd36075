package io.podstall.cli;

import io.podstall.app.repair.NodeClearing;
import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.KubeException;
import io.podstall.model.util.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "clear-nodes",
        description = "Remove podstall's taint and condition from every node.",
        footer = {"  podstall clear-nodes", "  podstall clear-nodes --only condition"})
final class ClearNodesCommand extends Subcommand {
    @Option(names = "--only", paramLabel = "taint|condition", order = 1, description = "Remove only one of the two.")
    private NodeClearing.@Nullable Mark only;

    @Override
    public Integer call() throws KubeException {
        List<String> removed = new ArrayList<>();
        Set<NodeClearing.Mark> marks = only == null ? EnumSet.allOf(NodeClearing.Mark.class) : EnumSet.of(only);
        List<KubeException> failures = new NodeClearing(new Api(shared().connection()), marks, removed::add).run();

        PrintWriter out = command.commandLine().getOut();
        removed.forEach(line -> out.println(Text.printable(line)));
        if (removed.isEmpty() && failures.isEmpty()) {
            out.println("No node needed clearing");
        }
        failures.stream().map(KubeException::getMessage).distinct().forEach(problem -> Main.say(err(), problem));
        return failures.isEmpty() ? 0 : Main.COULD_NOT_TELL;
    }
}
