package io.podstall.app.service;

import static java.util.stream.Collectors.toMap;

import io.podstall.cluster.kube.AccessReviews;
import io.podstall.core.engine.Engine;
import io.podstall.core.engine.Snapshot;
import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Signal;
import io.podstall.model.findings.Verdict;
import io.podstall.model.util.BadInputException;
import io.podstall.output.publish.Address;
import io.podstall.output.publish.ApiAuthorizer;
import io.podstall.output.publish.ApiServer;
import io.podstall.output.publish.EventLoopThread;
import io.podstall.output.publish.FindingGauges;
import io.podstall.output.publish.Meters;
import io.podstall.output.publish.MetricsServer;
import io.podstall.output.publish.PublishSettings;
import io.podstall.output.publish.Published;
import io.podstall.output.publish.Readiness;
import io.podstall.output.publish.SignalGauges;
import io.podstall.output.publish.SignalStream;
import io.podstall.output.publish.TlsFiles;
import io.podstall.output.publish.Webhooks;
import io.vertx.core.Vertx;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The running service: verticles for the engine and the two servers on one event loop, and the leader's tasks. */
public final class Watchdog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);

    /**
     * What a service is made of.
     *
     * @param cluster null if the source is no cluster: then nothing is repaired, and the data is no secret
     */
    public record Parts(
            String version,
            Engine.Settings settings,
            PublishSettings publish,
            Source source,
            LeaderTasks.@Nullable Setup cluster,
            Address metricsAddress,
            Address apiAddress,
            @Nullable TlsFiles apiTls) {}

    private final EventLoopThread thread = new EventLoopThread();
    private final Vertx vertx = thread.context().owner();
    private volatile CompletableFuture<@Nullable Void> ready = new CompletableFuture<>();
    private final Parts parts;
    private final Meters meters;
    private final EngineVerticle engine;
    private final Tasks tasks;
    private Address metricsAddress;
    private Address apiAddress;

    private Watchdog(Parts parts) {
        this.parts = parts;
        this.meters = new Meters(parts.version());
        LeaderTasks.Setup cluster = parts.cluster();
        InstantSource clock = cluster == null
                ? InstantSource.system()
                : cluster.api().connection().clock();
        this.engine = new EngineVerticle(
                clock,
                new Engine(
                        parts.settings(),
                        new FindingLog(parts.settings().modules().kinds(), meters, clock)),
                parts.source(),
                meters);
        this.tasks = cluster == null
                ? new DemoTasks(engine, parts.source().earlier(parts.settings()), clock)
                : new LeaderTasks(cluster, parts.publish(), engine, thread, meters);
        this.metricsAddress = parts.metricsAddress();
        this.apiAddress = parts.apiAddress();
    }

    /** Returns once both servers listen. Throws {@link BadInputException} if one cannot. */
    public static Watchdog start(Parts parts) {
        Watchdog watchdog = new Watchdog(parts);
        try {
            watchdog.serve();
        } catch (RuntimeException e) {
            watchdog.close();
            throw e;
        }
        return watchdog;
    }

    private void serve() {
        View view = new View();
        SignalStream stream = new SignalStream(vertx, meters);
        Webhooks webhooks = new Webhooks(vertx, parts.publish().webhooks(), meters);
        FindingGauges findingGauges = new FindingGauges(meters);
        SignalGauges signalGauges = new SignalGauges(meters);
        AtomicBoolean scrapedReady = new AtomicBoolean();
        MetricsServer metrics = new MetricsServer(vertx, meters, engine::readiness, () -> {
            // Together, since a scrape that was ready and had the snapshot from before would resolve every alert.
            boolean isReady = engine.readiness().isReady();
            Snapshot snapshot = engine.published();
            return () -> {
                scrapedReady.set(isReady);
                findingGauges.set(snapshot.findingsView());
                signalGauges.set(snapshot.signals(), tasks.verdicts().values());
            };
        });
        meters.gauge(
                "ready",
                "1 while the view of the cluster is current, and 0 otherwise.",
                () -> scrapedReady.get() ? 1 : 0);
        ApiServer api = new ApiServer(vertx, view, authorizer(), stream).withCluster(parts.cluster() != null);
        metricsAddress = thread.await(() -> metrics.deploy(metricsAddress));
        apiAddress = thread.await(() -> api.deploy(apiAddress, parts.apiTls()));
        LOG.atInfo()
                .addKeyValue("metrics", metricsAddress)
                .addKeyValue("api", apiAddress)
                .log("listening");
        engine.onPublished(() -> {
            stream.publish(view.signals(), view.readiness());
            webhooks.publish(view.signals(), view.leads());
            if (view.readiness().isReady()) {
                ready.complete(null);
            } else if (ready.isDone()) {
                ready = new CompletableFuture<>();
            }
        });
        thread.await(() -> vertx.deployVerticle(engine));
        tasks.start(meters);
    }

    private ApiAuthorizer authorizer() {
        if (apiAddress.isLoopback()) {
            return ApiAuthorizer.loopback();
        }
        if (parts.cluster() == null) {
            return ApiAuthorizer.open();
        }
        if (parts.apiTls() == null) {
            LOG.warn(
                    "callers send their tokens to the API in plain HTTP; unless a mesh encrypts that, give --api-tls-cert");
        }
        return ApiAuthorizer.byToken(vertx, new AccessReviews(parts.cluster().api())::review);
    }

    public Address metricsAddress() {
        return metricsAddress;
    }

    public Address apiAddress() {
        return apiAddress;
    }

    /** Blocks until the service is ready, and returns what it has found by then. */
    public FindingsView firstFindingsView() {
        ready.join();
        return engine.published().withVerdicts(tasks.verdicts());
    }

    @Override
    public void close() {
        tasks.close();
        parts.source().close();
        thread.close();
    }

    private final class View implements Published {
        @Override
        public Past past() {
            return tasks.past();
        }

        @Override
        public Readiness readiness() {
            return engine.readiness();
        }

        @Override
        public Supplier<FindingsView> findingsView() {
            Snapshot snapshot = engine.published();
            return () -> snapshot.withVerdicts(tasks.verdicts());
        }

        @Override
        public Signal.All signals() {
            return engine.published().signals();
        }

        @Override
        public List<Finding> recentlyResolved() {
            return engine.published().recentlyResolved();
        }

        @Override
        public List<Attempt> attempts() {
            return tasks.attempts();
        }

        @Override
        public Supplier<Map<Attempt.Case, Verdict>> verdicts() {
            return () -> tasks.verdicts().entrySet().stream()
                    .collect(toMap(
                            one -> new Attempt.Case(
                                    one.getKey().repairType(), one.getKey().uid()),
                            Map.Entry::getValue,
                            (first, same) -> first));
        }

        @Override
        public boolean leads() {
            return tasks.leads();
        }
    }
}
