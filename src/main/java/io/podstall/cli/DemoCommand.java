package io.podstall.cli;

import io.podstall.app.config.Configuration;
import io.podstall.app.scan.Recordings;
import io.podstall.app.service.Watchdog;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Leads;
import io.podstall.model.util.Text;
import io.podstall.output.report.TableReport;
import java.io.PrintWriter;
import java.time.InstantSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "demo",
        description = "Run the service over recordings of real faults. Needs no cluster.",
        footer = {"  podstall demo", "  podstall demo --api-address 127.0.0.1:8080"})
final class DemoCommand extends Subcommand {
    @Mixin
    private final ServeOptions serve = new ServeOptions();

    @Mixin
    private final LogOptions log = new LogOptions();

    @Override
    public Integer call() throws InterruptedException {
        Configuration configuration = shared().configuration();
        log.start(LogOptions.Level.ERROR);
        Watchdog watchdog = Watchdog.start(new Watchdog.Parts(
                Main.version(),
                configuration.engine(),
                configuration.publish(),
                new Recordings(InstantSource.system().instant()),
                null,
                serve.metrics,
                serve.api,
                null));
        Lifetime.closeOnSignal(watchdog::close);

        PrintWriter out = command.commandLine().getOut();
        FindingsView found = watchdog.firstFindingsView();
        String scope = "among " + Text.count(found.pods(), "pod") + " in recordings of real faults";
        out.print(TableReport.render(found, Leads.NONE, scope, Output.terminal()));
        out.println();
        out.println("The service is running on these recordings. Look at:");
        out.println("  http://" + watchdog.apiAddress() + "/  (the status page)");
        out.println("  http://" + watchdog.apiAddress() + "/api/v1/incidents");
        out.println("  http://" + watchdog.apiAddress() + "/api/v1/findings");
        out.println("  http://" + watchdog.metricsAddress() + "/metrics");
        out.println("Ctrl-C stops it. For your own cluster: podstall check -A");
        out.flush();
        return Lifetime.awaitSignal();
    }
}
