package io.podstall.cli;

import io.podstall.agent.Agent;
import io.podstall.agent.KubeletRoot;
import io.podstall.agent.NodeApi;
import io.podstall.agent.Scans;
import io.podstall.config.Configuration;
import io.podstall.kube.Api;
import io.podstall.model.Assessment;
import io.podstall.model.BadInputException;
import io.podstall.model.Change;
import io.podstall.model.Names;
import io.podstall.model.NodeReport;
import io.podstall.publish.Address;
import io.podstall.scan.OneShotScan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "agent",
        description = "Run on a node: find orphaned volumes on its disk, and clear the safe ones.",
        footer = {
            "  podstall agent --node node-1 --once",
            "  podstall agent --node node-1 --kubelet-root /var/lib/k0s/kubelet"
        })
final class AgentCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec command;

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
        Configuration configuration = Main.of(command).configuration();
        KubeletRoot root = KubeletRoot.at(kubeletRoot);
        Api api = new Api(Main.of(command).connection());
        Scans.Setup setup = new Scans.Setup(
                node,
                root,
                NodeApi.of(api, node, state.namespace(api.connection().defaultNamespace())),
                configuration.detect(),
                configuration.remedy(),
                api.connection().clock());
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
        Assessment assessment = scan.assess(report.scannedAt());
        output.print(command.commandLine(), assessment, "on the disk of " + node);
        return Main.exitCode(!assessment.incidents().isEmpty(), scan.mayHaveMissed());
    }
}
