package io.podstall.cli;

import io.podstall.app.config.Configuration;
import io.podstall.app.scan.Recordings;
import io.podstall.app.service.HeapTrimmer;
import io.podstall.app.service.LeaderTasks;
import io.podstall.app.service.LiveSource;
import io.podstall.app.service.Watchdog;
import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.Connection;
import io.podstall.features.Modules;
import io.podstall.output.publish.Address;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Does a little of everything, so that the launcher can put the classes which that loads into an archive. It reads none of
 * the user's configuration, and talks only to a server of its own on loopback.
 */
final class TrainingRun {
    private static final String POD = """
        kind: Pod
        metadata: {name: web, namespace: shop, creationTimestamp: "2025-01-01T00:00:00Z"}
        spec: {nodeName: node-1, containers: [{name: web, image: "web:2"}]}
        status:
          phase: Pending
          containerStatuses:
          - name: web
            state: {waiting: {reason: ErrImagePull, message: manifest unknown}}
        """;

    private static final String PASTE = """
        Name:       web
        Namespace:  shop
        Status:     Pending
        Events:
          Warning  Failed  2m (x4 over 9m)  kubelet  Failed to pull image "web:2": manifest unknown
        E0101 00:00:00.000000 1 pod_workers.go:1] "Error syncing pod" err="no space left on device" pod="shop/db"
        """;

    private TrainingRun() {}

    /** Takes a directory for its files. */
    public static void main(String[] args) throws Exception {
        // It mostly runs in the background, where nothing else would end a run that hangs.
        CompletableFuture.delayedExecutor(1, TimeUnit.MINUTES).execute(() -> System.exit(Main.COULD_NOT_TELL));
        Thread.setDefaultUncaughtExceptionHandler(Main::crash);
        Path directory = Path.of(args[0]);
        String recorded = Files.writeString(
                        directory.resolve("recorded.json"),
                        new Recordings(InstantSource.system().instant()).text())
                .toString();
        String pod = Files.writeString(directory.resolve("pod.yaml"), POD).toString();
        String paste = Files.writeString(directory.resolve("paste.txt"), PASTE).toString();
        expect(Main.NOTHING_FOUND, "--help");
        expect(Main.FOUND, "check", "-f", recorded);
        expect(Main.FOUND, "check", "-f", recorded, "-o", "json", "--now", "latest");
        expect(Main.FOUND, "why", "web", "-f", pod);
        expect(Main.FOUND, "explain", paste);

        Logging.start(LogLayout.Format.TEXT, "INFO");
        Path kubeconfig = EmptyCluster.serve(directory);
        expect(Main.NOTHING_FOUND, "check", "-A", "--kubeconfig", kubeconfig.toString());
        watch(Connection.to(kubeconfig, null, Modules.ALL.decoders()));
        System.exit(0);
    }

    private static void expect(int exitCode, String... command) {
        if (Main.run(Modules.ALL, new PrintWriter(Writer.nullWriter()), Main.ERR, command) != exitCode) {
            throw new IllegalStateException("unexpected result of " + List.of(command));
        }
    }

    private static void watch(Connection connection) {
        Configuration defaults = Configuration.defaults(Modules.ALL);
        Address any = Address.parse(EmptyCluster.LOOPBACK + ":0");
        try (Watchdog watchdog = Watchdog.start(new Watchdog.Parts(
                Main.version(),
                defaults.engine(),
                defaults.publish(),
                new LiveSource(connection, Modules.ALL, null),
                new LeaderTasks.Setup(new Api(connection), "default", false),
                any,
                any,
                null))) {
            watchdog.firstFindingsView();
            new HeapTrimmer().collectIfOvergrown();
        }
    }
}
