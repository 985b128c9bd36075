package io.podstall.cli;

import static java.util.Objects.requireNonNullElse;

import io.podstall.app.config.Configuration;
import io.podstall.app.leads.LeadFinder;
import io.podstall.app.leads.SavedLeads;
import io.podstall.app.scan.LiveInput;
import io.podstall.app.scan.OneShotScan;
import io.podstall.app.scan.PodSelection;
import io.podstall.cluster.kube.Connection;
import io.podstall.cluster.kube.KubeException;
import io.podstall.codec.Tree;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Leads;
import io.podstall.model.util.Text;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

@Command(
        name = "check",
        description =
                "Scan a cluster once, or saved files. Exits 0 for nothing found, 1 for findings, 2 if it could not tell.",
        footer = {
            "  podstall check -A",
            "  podstall check -n shop -l app=web",
            "  kubectl get pods,events,nodes -A -o json > dump.json",
            "  podstall check -f dump.json --now latest"
        })
final class CheckCommand extends Subcommand {
    @Option(
            names = {"-A", "--all-namespaces"},
            order = 2,
            description = "Look at every namespace.")
    private boolean allNamespaces;

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            order = 5,
            description = "Show only the pods with these labels, as in app=web.")
    private @Nullable String selector;

    @Option(
            names = "--node",
            paramLabel = "NAME",
            order = 6,
            description = "Show only what is on this node; without -n, of every namespace.")
    private @Nullable String node;

    @Mixin
    private final InputOptions input = new InputOptions();

    @Mixin
    private final Output output = new Output();

    @Override
    public Integer call() throws KubeException, InterruptedException {
        String named = input.namespace();
        if (allNamespaces && named != null) {
            throw new ParameterException(command.commandLine(), "-n and -A cannot be combined");
        }
        Configuration configuration = shared().configuration();
        PodSelection selection = new PodSelection(selector, node);
        if (!input.isLive()) {
            OneShotScan scan = new OneShotScan(configuration, named, selection::seen);
            SavedLeads saved = new SavedLeads(scan.logs, "");
            BiConsumer<String, Tree> onObject = selection::saved;
            Instant now = input.readFiles(scan, err(), onObject.andThen(saved::saved));
            return report(scan, saved, selection, now, named == null ? "the input" : "namespace " + named);
        }
        Connection connection = shared().connection();
        String namespace = allNamespaces || (node != null && named == null)
                ? null
                : requireNonNullElse(named, connection.defaultNamespace());
        OneShotScan scan = new OneShotScan(configuration, namespace, selection::seen);
        new LiveInput(connection, namespace).readInto(scan);
        selection.ask(connection, namespace);
        if (namespace != null && named == null) {
            scan.note("only namespace " + namespace + " was examined; -A examines all.");
        }
        Instant now = input.moment(scan, connection.clock().instant());
        return report(scan, null, selection, now, namespace == null ? "all namespaces" : "namespace " + namespace);
    }

    /** A live scan reads no logs, but a dump brings its own. */
    private int report(
            OneShotScan scan, @Nullable SavedLeads saved, PodSelection selection, Instant now, String scope) {
        FindingsView found = selection.narrow(scan.assess(now), scan, scope);
        Leads leads = saved == null
                ? Leads.NONE
                : new LeadFinder(saved, new LeadFinder.LogUse(true, LogLines.USUAL), scan::pods).find(found, List.of());
        FindingsView findingsView = found.with(leads);
        output.print(
                findingsView, leads, "among " + Text.count(findingsView.pods(), "pod") + selection + " in " + scope);

        return Main.exitCode(!findingsView.incidents().isEmpty(), scan.mayHaveMissed());
    }
}
