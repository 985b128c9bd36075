package io.podstall.cli;

import static java.util.Objects.requireNonNullElse;

import io.podstall.kube.Connection;
import io.podstall.kube.KubeException;
import io.podstall.model.Assessment;
import io.podstall.model.BadInputException;
import io.podstall.model.Dossier;
import io.podstall.model.Pod;
import io.podstall.model.Text;
import io.podstall.report.DossierReport;
import io.podstall.report.JsonReport;
import io.podstall.scan.LiveInput;
import io.podstall.scan.OneShotScan;
import io.podstall.scan.PodEventCollector;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "why",
        description = "Say what is wrong with one pod, how its peers are doing, and what to do next.",
        footer = {
            "  podstall why web-1 -n shop",
            "  kubectl podstall why pod/web-1",
            "  podstall why web-1 -f dump.json --now latest"
        })
final class WhyCommand implements Callable<Integer> {
    private static final int MAX_NAMED = 5;

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec command;

    @Parameters(paramLabel = "POD", description = "Its name, or pod/NAME.")
    private String argument = "";

    @Mixin
    private final InputOptions input = new InputOptions();

    @Mixin
    private final Output output = new Output();

    @Override
    public Integer call() throws KubeException, InterruptedException {
        String name = argument.replaceFirst("^(?i)(pods?|po)/", "");
        if (name.isEmpty() || name.contains("/")) {
            throw new BadInputException("\"" + argument + "\" is not NAME or pod/NAME; give the namespace with -n");
        }
        PodEventCollector collector = new PodEventCollector(name);
        OneShotScan scan = new OneShotScan(Main.of(command).configuration(), null, collector);
        String namespace = input.namespace();
        Instant now;
        if (input.isLive()) {
            Connection connection = Main.of(command).connection();
            namespace = requireNonNullElse(namespace, connection.defaultNamespace());
            new LiveInput(connection, namespace).readAround(name, scan);
            now = input.moment(scan, connection.clock().instant());
        } else {
            now = input.readFiles(scan, command.commandLine().getErr());
            if (collector.pods().stream().anyMatch(pod -> pod.deletion() != null)) {
                scan.note("a pod that was trimmed of its volumes or finalizers looks safer to force than it is.");
            }
        }
        Assessment assessment = scan.assess(now);
        Dossier dossier = scan.dossier(choose(collector.pods(), name, namespace), assessment, collector.events());
        output.print(
                command.commandLine(),
                dossier.notExamined(),
                () -> JsonReport.of(dossier),
                terminal -> DossierReport.render(dossier, terminal));
        return Main.exitCode(!dossier.findings().isEmpty(), scan.mayHaveMissed());
    }

    private Pod choose(Collection<Pod> namesakes, String name, @Nullable String namespace) {
        List<Pod> wanted = namesakes.stream()
                .filter(pod -> namespace == null || pod.namespace().equals(namespace))
                .toList();
        if (wanted.size() == 1) {
            return wanted.get(0);
        }
        String namespaces =
                Text.some(namesakes.stream().map(Pod::namespace).sorted().toList(), MAX_NAMED);
        throw new BadInputException((wanted.isEmpty()
                        ? "there is no pod " + name + " in "
                                + (namespace == null ? "the input" : "namespace " + namespace)
                        : "several pods are named " + name)
                + (namesakes.isEmpty() ? "" : "; choose with -n from: " + namespaces));
    }
}
