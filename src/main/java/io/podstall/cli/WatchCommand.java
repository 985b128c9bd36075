package io.podstall.cli;

import static java.util.Objects.requireNonNullElse;

import io.podstall.app.config.Configuration;
import io.podstall.app.service.LeaderTasks;
import io.podstall.app.service.LiveSource;
import io.podstall.app.service.Watchdog;
import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.Connection;
import io.podstall.model.util.BadInputException;
import io.podstall.output.publish.TlsFiles;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "watch",
        description =
                "Watch a cluster, serve its findings as metrics and an API, and make the repairs that are enabled.",
        footer = {"  podstall watch", "  podstall watch -n shop --log-format json --metrics-address :9810"})
final class WatchCommand extends Subcommand {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            order = 1,
            description = "Watch one namespace, and nothing that needs the whole cluster. Default: all.")
    private @Nullable String namespace;

    @Option(
            names = "--leader-elect",
            order = 2,
            description = "Take turns with other replicas by a Lease. All watch; only the leader writes.")
    private boolean leaderElect;

    @Option(
            names = "--api-tls-cert",
            paramLabel = "FILE",
            order = 22,
            description = "Serve the API over TLS with this PEM chain, which may be renewed in place.")
    private @Nullable Path certificate;

    @Option(names = "--api-tls-key", paramLabel = "FILE", order = 23, description = "Its private key.")
    private @Nullable Path key;

    @Mixin
    private final StateOptions state = new StateOptions();

    @Mixin
    private final ServeOptions serve = new ServeOptions();

    @Mixin
    private final LogOptions log = new LogOptions();

    @Override
    public Integer call() throws InterruptedException {
        if ((certificate == null) != (key == null)) {
            throw new BadInputException("--api-tls-cert and --api-tls-key go together");
        }
        Configuration configuration = shared().configuration();
        Connection connection = shared().connection();
        log.start(LogOptions.Level.INFO);
        Watchdog watchdog = Watchdog.start(new Watchdog.Parts(
                Main.version(),
                configuration.engine(),
                configuration.publish(),
                new LiveSource(connection, configuration.modules(), Main.checkNamespace(namespace)),
                new LeaderTasks.Setup(
                        new Api(connection),
                        state.namespace(requireNonNullElse(namespace, connection.defaultNamespace())),
                        leaderElect),
                serve.metrics,
                serve.api,
                certificate == null || key == null ? null : new TlsFiles(certificate, key)));
        Lifetime.closeOnSignal(watchdog::close);
        return Lifetime.awaitSignal();
    }
}
