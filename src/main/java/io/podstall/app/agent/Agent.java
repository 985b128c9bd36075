package io.podstall.app.agent;

import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.Query;
import io.podstall.cluster.kube.Reflector;
import io.podstall.cluster.kube.Repeater;
import io.podstall.codec.FileErrors;
import io.podstall.model.findings.NodeReport;
import io.podstall.model.util.BadInputException;
import io.podstall.model.util.Durations;
import io.podstall.model.util.Times;
import io.podstall.output.publish.Address;
import io.podstall.output.publish.Meters;
import io.podstall.output.publish.NotSyncedReason;
import io.podstall.output.publish.Readiness;
import io.podstall.output.publish.ReadinessTracker;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The running agent: a watch of its node's pods, a thread that scans, and a server for its health. */
public final class Agent implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final Duration LONGEST_INTERVAL = Duration.ofSeconds(30);
    private static final Duration POD_WATCH = Duration.ofMinutes(5);
    private static final Duration REPORT_WATCH = Duration.ofMinutes(30);
    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(500);

    /** Beyond every timeout of a round, so that only a disk that hangs takes this long. */
    private static final Duration HUNG = Duration.ofMinutes(5);

    private final NodePods pods = new NodePods();
    private final ReadinessTracker tracker = new ReadinessTracker(System::nanoTime);
    private final Scans.Setup setup;
    private final Scans scans;
    private final Reflector reflector;
    private final Reflector ownReport;
    private final AgentServer server;
    private final ReportWriter writer;
    private final AgentMeters counts;
    private final Repeater rounds;
    private volatile long roundBegan = System.nanoTime();
    private boolean resumed;

    private Agent(Scans.Setup setup, Api api, Meters meters, Address address) {
        this.setup = setup;
        this.scans = new Scans(setup);
        this.reflector = Reflector.withLongWatches(api.connection(), Query.podsOn(setup.node()), pods, POD_WATCH);
        this.writer = new ReportWriter(api, setup.api(), setup.node());
        this.ownReport = Reflector.withLongWatches(api.connection(), writer.query(), writer::observe, REPORT_WATCH);
        this.counts = new AgentMeters(meters);
        this.rounds = new Repeater("scan", this::round, () -> {
            counts.failed();
            tracker.notReady(List.of(new NotSyncedReason("the last scan failed unexpectedly; see the log", true)));
        });
        this.server = new AgentServer(address, meters, this::readiness);
    }

    /** Returns once its server listens. Throws {@link BadInputException} if it cannot. */
    public static Agent start(String version, Scans.Setup setup, Api api, Address address) {
        Meters meters = new Meters(version);
        Agent agent = new Agent(setup, api, meters, address);
        meters.gauge(
                "agent_ready",
                "1 while scans succeed and their reports are written.",
                () -> agent.readiness().isReady() ? 1 : 0);
        Address bound = new Address(address.host(), agent.server.port());
        LOG.atInfo()
                .addKeyValue("metrics", bound)
                .addKeyValue("pods", setup.root().pods())
                .log("listening");
        agent.reflector.start();
        agent.ownReport.start();
        agent.rounds.start();
        return agent;
    }

    private Readiness readiness() {
        return System.nanoTime() - roundBegan > HUNG.toNanos()
                ? new Readiness(
                        true, List.of("a scan has not finished within " + Times.format(HUNG) + "; the disk may hang"))
                : tracker.readiness();
    }

    /** Returns how long to rest. */
    private Duration round() {
        roundBegan = System.nanoTime();
        String notSynced = reflector.notSynced();
        if (notSynced != null) {
            tracker.notReady(List.of(new NotSyncedReason(notSynced, reflector.isFailing())));
            return SHORTEST_INTERVAL;
        }
        try {
            if (!resumed) {
                setup.api().node();
                writer.stored().ifPresent(scans::resume);
                resumed = true;
            }
            NodeReport report = scan();
            writer.publish(report);
            if (!report.problem().isEmpty()) {
                throw new IOException(report.problem());
            }
            tracker.ready();
        } catch (IOException e) {
            counts.failed();
            tracker.notReady(List.of(new NotSyncedReason(String.valueOf(e.getMessage()), true)));
        }
        Duration soonest = Collections.min(List.of(setup.orphanAfter(), setup.stuckTerminatingAfter()));
        return Durations.clamp(soonest.dividedBy(4), SHORTEST_INTERVAL, LONGEST_INTERVAL);
    }

    private NodeReport scan() {
        try {
            NodeReport report = scans.next(pods::all, pods::former);
            counts.scanned(report);
            return report;
        } catch (IOException e) {
            return scans.failed(
                    e instanceof FileSystemException
                            ? e.getMessage() + ": " + FileErrors.describe(e)
                            : String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void close() {
        rounds.close();
        reflector.close();
        ownReport.close();
        server.close();
    }
}
