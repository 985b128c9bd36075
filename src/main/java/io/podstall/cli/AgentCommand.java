package io.podstall.cli;

import io.podstall.app.agent.Agent;
import io.podstall.app.agent.KubeletRoot;
import io.podstall.app.agent.NodeApi;
import io.podstall.app.agent.PodInspection;
import io.podstall.app.agent.RemainsReport;
import io.podstall.app.agent.Scans;
import io.podstall.app.config.Configuration;
import io.podstall.app.scan.OneShotScan;
import io.podstall.cluster.kube.Api;
import io.podstall.codec.FileErrors;
import io.podstall.codec.NodeReportForm;
import io.podstall.features.termination.TerminationModule;
import io.podstall.features.volumes.VolumesModule;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Leads;
import io.podstall.model.findings.NodeReport;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Names;
import io.podstall.model.util.BadInputException;
import io.podstall.output.publish.Address;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "agent",
        description = "Run on a node: find orphaned volumes on its disk, and clear the safe ones.",
        footer = {
            "  podstall agent --node node-1 --once",
            "  podstall agent --node node-1 --kubelet-root /var/lib/k0s/kubelet"
        })
final class AgentCommand extends Subcommand {
    @Option(
            names = "--node",
            paramLabel = "NAME",
            required = true,
            order = 1,
            description = "The node that this runs on.")
    private String node = "";

    @Option(names = "--kubelet-root", paramLabel = "DIR", order = 2, description = "Default: ${DEFAULT-VALUE}.")
    private Path kubeletRoot = Path.of("/var/lib/kubelet");

    @Option(
            names = "--once",
            order = 3,
            description = "Scan, sweep if so configured, print the findings and publish nothing.")
    private boolean once;

    @Option(
            names = "--find-holders",
            order = 4,
            description =
                    "Name the processes that keep a volume busy. Needs the host's PID namespace, SYS_PTRACE and DAC_READ_SEARCH.")
    private boolean findHolders;

    @Option(
            names = "--pod",
            paramLabel = "UID",
            order = 5,
            description = "With --once: only say what is left in this pod's directory. Needs no cluster.")
    private @Nullable String pod;

    @Option(
            names = "--host-root",
            paramLabel = "DIR",
            order = 6,
            description = "With --pod: where the node's root is mounted, as /host is under kubectl debug.")
    private Path hostRoot = Path.of("/");

    @Option(
            names = "--metrics-address",
            paramLabel = "HOST:PORT",
            order = 20,
            description = "Serves /metrics, /livez and /readyz. Default: ${DEFAULT-VALUE}.")
    private Address metrics = new Address("127.0.0.1", 9812);

    @Mixin
    private final StateOptions state = new StateOptions();

    @Mixin
    private final Output output = new Output();

    @Mixin
    private final LogOptions log = new LogOptions();

    @Override
    public Integer call() throws InterruptedException {
        if (!Names.isObject(node)) {
            throw new BadInputException("\"" + node + "\" is not a valid node name");
        }
        if (pod != null) {
            return inspect(pod);
        }
        if (!hostRoot.equals(Path.of("/"))) {
            throw new BadInputException("--host-root needs --pod");
        }
        Configuration configuration = once ? shared().configuration() : shared().configurationWithoutCatalogue();
        KubeletRoot root = KubeletRoot.at(kubeletRoot);
        Api api = new Api(shared().connection());
        Scans.Setup setup = new Scans.Setup(
                node,
                root,
                NodeApi.of(api, node, state.namespace(api.connection().defaultNamespace())),
                configuration.get(VolumesModule.ORPHAN_AFTER),
                configuration.get(TerminationModule.STUCK_AFTER),
                configuration.repair(),
                api.connection().clock(),
                findHolders);
        log.start(LogOptions.Level.INFO);
        if (once) {
            return scanOnce(setup, configuration);
        }
        Lifetime.closeOnSignal(Agent.start(Main.version(), setup, api, metrics)::close);
        return Lifetime.awaitSignal();
    }

    private int scanOnce(Scans.Setup setup, Configuration configuration) {
        NodeReport report;
        try {
            report = Scans.once(setup);
        } catch (IOException e) {
            throw new BadInputException(String.valueOf(e.getMessage()), e);
        } finally {
            Logging.stop();
        }
        OneShotScan scan = new OneShotScan(configuration, null);
        scan.accept(new Change.Put(report));
        FindingsView findingsView = scan.assess(report.scannedAt());
        output.print(findingsView, Leads.NONE, "on the disk of " + node);
        return Main.exitCode(!findingsView.incidents().isEmpty(), scan.mayHaveMissed());
    }

    private int inspect(String uid) {
        if (!once || !uid.matches("[\\w-]+")) {
            throw new BadInputException(once ? "\"" + uid + "\" is not a pod's UID" : "--pod needs --once");
        }
        Path root = Path.of(hostRoot.toString(), kubeletRoot.toAbsolutePath().toString());
        try {
            NodeReport.Remains remains = PodInspection.of(KubeletRoot.at(root), uid, findHolders, hostRoot)
                    .orElseThrow(() -> new BadInputException("there is no directory " + uid + " in "
                            + root.resolve("pods") + "; the pod has gone, or is on another node"));
            output.print(remains, List.of(), NodeReportForm::write, RemainsReport::render);
            return Main.exitCode(!remains.isEmpty(), false);
        } catch (IOException e) {
            throw new BadInputException(FileErrors.describe(e), e);
        }
    }
}
