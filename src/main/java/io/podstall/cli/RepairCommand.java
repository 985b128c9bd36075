package io.podstall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podstall.app.config.Configuration;
import io.podstall.app.repair.ManualRepair;
import io.podstall.app.repair.Proposal;
import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.LedgerMap;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.ObjectRef;
import io.podstall.model.util.BadInputException;
import io.podstall.model.util.Text;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "repair",
        description =
                "Make the repair that podstall proposes for one pod, node or ImageCache now, with your own rights.",
        footer = {
            "  podstall repair pod/db-2 -n shop",
            "  podstall repair node/node-7 --dry-run",
            "  podstall repair imagecache/base -n kube-fledged --yes"
        })
final class RepairCommand extends Subcommand {
    private static final int MADE = 0;
    private static final int NOT_MADE = 1;
    private static final int MAX_NAMED = 5;

    @Parameters(paramLabel = "TYPE/NAME", description = "A pod/, node/ or imagecache/.")
    private String argument = "";

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            order = 1,
            description = "Its namespace. Default: the context's.")
    private @Nullable String namespace;

    @Option(names = "--dry-run", order = 2, description = "Show the evidence and the repair, and write nothing.")
    private boolean dryRun;

    @Option(
            names = {"-y", "--yes"},
            order = 3,
            description = "Make the repair without asking.")
    private boolean yes;

    @Option(
            names = "--state-namespace",
            paramLabel = "NS",
            order = 10,
            description =
                    "The namespace of the ledger, which holds the pause and the budgets. Default: where podstall is installed.")
    private @Nullable String stateNamespace;

    @Override
    public Integer call() throws IOException, InterruptedException {
        ObjectRef named = ManualRepair.parse(argument);
        Configuration configuration = shared().configuration();
        Api api = new Api(shared().connection());
        ObjectRef target = named.in(requireNonNullElse(
                Main.checkNamespace(namespace), api.connection().defaultNamespace()));
        ManualRepair repair = new ManualRepair(api, target, configuration, stateNamespace(api));

        Proposal proposal = repair.propose();
        PrintWriter out = command.commandLine().getOut();
        out.print(proposal.render(Output.terminal()));
        out.flush();
        if (proposal.repair() == null) {
            return exitCode(proposal.verdicts());
        }
        if (dryRun) {
            return MADE;
        }
        if (!yes && !agrees()) {
            Main.say(err(), "nothing was changed; --yes makes the repair without asking");
            return NOT_MADE;
        }
        Verdict verdict = repair.make(yes ? proposal : repair.proposeAgain(proposal), note -> Main.say(err(), note));
        out.print("\n" + Text.printable(verdict.summary()) + "\n");
        return verdict.outcome().wasMade() ? MADE : exitCode(List.of(verdict));
    }

    private static int exitCode(List<Verdict> notMade) {
        return notMade.stream().anyMatch(verdict -> verdict.outcome() == Verdict.Outcome.FAILED)
                ? Main.COULD_NOT_TELL
                : NOT_MADE;
    }

    private boolean agrees() throws IOException {
        err().print("\nMake this repair? [y/N] ");
        err().flush();
        String answer = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
        return answer != null && answer.strip().matches("(?i)y(es)?");
    }

    /** A guess at the namespace could miss the pause, so it is looked for. */
    private String stateNamespace(Api api) throws KubeException {
        if (stateNamespace != null) {
            return requireNonNull(Main.checkNamespace(stateNamespace));
        }
        List<String> inUse;
        try {
            inUse = LedgerMap.namespacesInUse(api);
        } catch (KubeException e) {
            if (e.absence().isEmpty()) {
                throw e;
            }
            throw new BadInputException(
                    "you may not search for podstall's ledger; give its namespace with --state-namespace", e);
        }
        if (inUse.size() > 1) {
            throw new BadInputException(
                    "podstall is installed in several namespaces; choose with --state-namespace from: "
                            + Text.some(inUse, MAX_NAMED));
        }
        if (inUse.isEmpty()) {
            Main.say(
                    err(),
                    "note: podstall is not installed, so a repair is counted in a new ConfigMap podstall-ledger in namespace "
                            + api.connection().defaultNamespace());
            return api.connection().defaultNamespace();
        }
        return inUse.get(0);
    }
}
