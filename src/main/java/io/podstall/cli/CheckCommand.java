package io.podstall.cli;

import static java.util.Objects.requireNonNullElse;

import io.podstall.config.Configuration;
import io.podstall.kube.Connection;
import io.podstall.kube.KubeException;
import io.podstall.model.Assessment;
import io.podstall.model.Text;
import io.podstall.scan.LiveInput;
import io.podstall.scan.OneShotScan;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "check",
        description =
                "Scan a cluster once, or saved files. Exits 0 for nothing found, 1 for findings, 2 if it could not tell.",
        footer = {
            "  podstall check -A",
            "  kubectl get pods,events,nodes -A -o json > dump.json",
            "  podstall check -f dump.json --now latest"
        })
final class CheckCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec command;

    @Option(
            names = {"-A", "--all-namespaces"},
            order = 2,
            description = "Look at every namespace.")
    private boolean allNamespaces;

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
        Configuration configuration = Main.of(command).configuration();
        if (!input.isLive()) {
            OneShotScan scan = new OneShotScan(configuration, named);
            return report(
                    scan,
                    input.readFiles(scan, command.commandLine().getErr()),
                    named == null ? "the input" : "namespace " + named);
        }
        Connection connection = Main.of(command).connection();
        String namespace = allNamespaces ? null : requireNonNullElse(named, connection.defaultNamespace());
        OneShotScan scan = new OneShotScan(configuration, namespace);
        new LiveInput(connection, namespace).readInto(scan);
        if (namespace != null && named == null) {
            scan.note("only namespace " + namespace + " was examined; -A examines all.");
        }
        return report(
                scan,
                input.moment(scan, connection.clock().instant()),
                namespace == null ? "all namespaces" : "namespace " + namespace);
    }

    private int report(OneShotScan scan, Instant now, String scope) {
        Assessment assessment = scan.assess(now);
        output.print(
                command.commandLine(), assessment, "among " + Text.count(assessment.pods(), "pod") + " in " + scope);
        return Main.exitCode(!assessment.incidents().isEmpty(), scan.mayHaveMissed());
    }
}
