package io.podstall.cli;

import static java.util.Objects.requireNonNullElse;

import io.podstall.app.leads.LeadFinder;
import io.podstall.app.leads.LiveLeads;
import io.podstall.app.rollout.Release;
import io.podstall.app.rollout.RolloutWaiter;
import io.podstall.app.rollout.Targets;
import io.podstall.app.rollout.WaitReport;
import io.podstall.app.rollout.WaitResult;
import io.podstall.app.scan.LabelSelector;
import io.podstall.app.scan.SavedInput;
import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.Connection;
import io.podstall.cluster.kube.KubeException;
import io.podstall.codec.SavedObjects;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Leads;
import io.podstall.model.objects.ObjectRef;
import io.podstall.model.util.BadInputException;
import io.podstall.model.util.Durations;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
        name = "wait",
        description =
                "Follow the rollouts of a release. Exits 0 when all are done, 1 with the cause once waiting cannot help, and 2 at the timeout.",
        footer = {
            "  kubectl apply -f web.yaml && podstall wait deploy/web -n shop",
            "  podstall wait job/migrate deploy/web --timeout 30m -o json",
            "  helm get manifest shop -n shop | podstall wait -f - -n shop --stable 1m"
        })
final class WaitCommand extends Subcommand {
    @Parameters(paramLabel = "TYPE/NAME", arity = "0..*", description = "deploy/, sts/, ds/, job/ or pod/.")
    private List<String> arguments = new ArrayList<>();

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "PATH",
            order = 3,
            description =
                    "Wait for the workloads in these manifests, or in a directory of them; - is stdin. May be repeated.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            order = 4,
            description = "Wait for the workloads with these labels.")
    private @Nullable String selector;

    @Option(
            names = "--stable",
            paramLabel = "DURATION",
            order = 5,
            description = "How long pods must have been Ready. Default: from 5s to 30s.")
    private @Nullable String stable;

    @Option(
            names = "--logs",
            paramLabel = "LINES",
            order = 6,
            parameterConsumer = LogLines.class,
            description =
                    "Print the telling lines of a failed run's log. Default: none, since CI logs are widely read.")
    private int logLines;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            order = 1,
            description = "Default: the context's.")
    private @Nullable String namespace;

    @Option(names = "--timeout", paramLabel = "DURATION", order = 2, description = "Default: ${DEFAULT-VALUE}.")
    private String timeout = "10m";

    @Mixin
    private final Output output = new Output();

    @Override
    public Integer call() throws KubeException, InterruptedException {
        if (arguments.isEmpty() && files.isEmpty() && selector == null) {
            throw new ParameterException(command.commandLine(), "name what to wait for: TYPE/NAME, -f or -l");
        }
        List<ObjectRef> named = arguments.stream().map(Targets::parse).toList();
        Duration limit = duration("--timeout", timeout, Duration.ofSeconds(1));
        Duration stableFor = stable == null ? null : duration("--stable", stable, Duration.ZERO);
        if (stableFor != null && stableFor.compareTo(limit) >= 0) {
            throw new BadInputException("--stable " + stable + " leaves no time within --timeout " + timeout);
        }
        Connection connection = shared().connection();
        try (RolloutWaiter waiter =
                new RolloutWaiter(connection, targets(named, connection), stableFor, shared().configuration())) {
            Release release = waiter.await(limit, progress());
            FindingsView found =
                    logLines > 0 ? release.findings() : release.findings().mapping(Finding::withoutProgramOutput);
            Leads leads = new LeadFinder(
                            new LiveLeads(new Api(connection)), new LeadFinder.LogUse(true, logLines), waiter::pods)
                    .find(found, List.of());
            FindingsView findings = found.with(leads);
            output.print(
                    release,
                    findings.notExamined(),
                    all -> WaitReport.json(all, findings, leads),
                    (all, terminal) -> WaitReport.render(all, findings, leads, terminal));
            return Main.exitCode(
                    release.outcome() == WaitResult.Outcome.FAILED, release.outcome() == WaitResult.Outcome.TIMED_OUT);
        }
    }

    private List<ObjectRef> targets(List<ObjectRef> named, Connection connection) throws KubeException {
        Targets targets =
                new Targets(requireNonNullElse(Main.checkNamespace(namespace), connection.defaultNamespace()));
        named.forEach(targets::add);
        SavedObjects manifests =
                new SavedObjects(connection.decoders(), change -> {}, targets::addManifest, line -> {});
        for (String file : files.stream()
                .flatMap(path -> SavedInput.manifestsAt(path).stream())
                .toList()) {
            try {
                Inputs.read(file, err(), manifests::read);
            } catch (SavedObjects.NotObjectsException e) {
                throw new BadInputException(SavedInput.nameOf(file) + ": " + e.getMessage(), e);
            }
        }
        if (selector != null) {
            targets.addSelected(new Api(connection), LabelSelector.parse(selector));
        }
        return targets.all();
    }

    /** Says each object's state whenever that changes. */
    private Consumer<WaitResult> progress() {
        long began = System.nanoTime();
        Map<String, String> last = new HashMap<>();
        return result -> {
            String line = WaitReport.progress(result);
            if (!line.equals(last.put(result.subject().title(), line))) {
                Main.say(
                        err(),
                        Times.format(Duration.ofNanos(System.nanoTime() - began)) + ": "
                                + result.subject().title() + " " + line);
            }
        };
    }

    private static Duration duration(String flag, String text, Duration least) {
        return Durations.parse(text)
                .filter(duration -> duration.compareTo(least) >= 0 && duration.toDays() < 366)
                .orElseThrow(() ->
                        new BadInputException(flag + " must be a duration such as 90s or 10m, not \"" + text + "\""));
    }
}
