package io.podstall.service;

import io.podstall.engine.Engine;
import io.podstall.engine.Survey;
import io.podstall.kube.AccessReviews;
import io.podstall.model.Assessment;
import io.podstall.model.Attempt;
import io.podstall.model.BadInputException;
import io.podstall.model.Finding;
import io.podstall.model.Signal;
import io.podstall.model.Verdict;
import io.podstall.publish.Address;
import io.podstall.publish.ApiAuthorizer;
import io.podstall.publish.ApiServer;
import io.podstall.publish.EventLoopThread;
import io.podstall.publish.FindingGauges;
import io.podstall.publish.Meters;
import io.podstall.publish.MetricsServer;
import io.podstall.publish.PublishSettings;
import io.podstall.publish.Published;
import io.podstall.publish.Readiness;
import io.podstall.publish.SignalGauges;
import io.podstall.publish.SignalStream;
import io.podstall.publish.TlsFiles;
import io.podstall.publish.Webhooks;
import io.podstall.remedy.Remedy;
import io.vertx.core.Vertx;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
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
            Steward.@Nullable Setup cluster,
            Address metricsAddress,
            Address apiAddress,
            @Nullable TlsFiles apiTls) {
        public Parts(
                String version,
                Engine.Settings settings,
                PublishSettings publish,
                Source source,
                Steward.@Nullable Setup cluster,
                Address metricsAddress,
                Address apiAddress) {
            this(version, settings, publish, source, cluster, metricsAddress, apiAddress, null);
        }
    }

    private final EventLoopThread thread = new EventLoopThread();
    private final Vertx vertx = thread.context().owner();
    private volatile CompletableFuture<@Nullable Void> ready = new CompletableFuture<>();
    private final Parts parts;
    private final Meters meters;
    private final EngineVerticle engine;
    private final @Nullable LeaderTasks leaderTasks;
    private Address metricsAddress;
    private Address apiAddress;

    private Watchdog(Parts parts) {
        this.parts = parts;
        this.meters = new Meters(parts.version());
        Steward.Setup cluster = parts.cluster();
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
        this.leaderTasks = cluster == null ? null : new LeaderTasks(cluster, parts.publish(), engine, thread, meters);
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
        MetricsServer metrics = new MetricsServer(vertx, meters, engine::readiness, () -> {
            Survey survey = engine.published();
            return () -> {
                findingGauges.set(survey.assessment());
                signalGauges.set(survey.signals(), verdicts().values());
            };
        });
        meters.gauge(
                "ready",
                "1 while the view of the cluster is current, 0 while blind.",
                () -> engine.readiness().isReady() ? 1 : 0);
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
        if (leaderTasks != null) {
            parts.settings()
                    .modules()
                    .collect(module -> module.warnings(parts.settings().remedy()))
                    .forEach(LOG::warn);
            leaderTasks.start(meters);
        }
    }

    private ApiAuthorizer authorizer() {
        if (apiAddress.isLoopback()) {
            return ApiAuthorizer.loopback();
        }
        return parts.cluster() == null
                ? ApiAuthorizer.open()
                : ApiAuthorizer.byToken(vertx, new AccessReviews(parts.cluster().api())::review);
    }

    private Map<Remedy.Case.Key, Verdict> verdicts() {
        return leaderTasks == null ? Map.of() : leaderTasks.verdicts();
    }

    public Address metricsAddress() {
        return metricsAddress;
    }

    public Address apiAddress() {
        return apiAddress;
    }

    /** Blocks until the service is ready, and returns what it has found by then. */
    public Assessment firstAssessment() {
        ready.join();
        return engine.published().withVerdicts(verdicts());
    }

    @Override
    public void close() {
        if (leaderTasks != null) {
            leaderTasks.close();
        }
        parts.source().close();
        thread.close();
    }

    private final class View implements Published {
        @Override
        public Past past() {
            return leaderTasks == null ? Published.super.past() : leaderTasks.past();
        }

        @Override
        public Readiness readiness() {
            return engine.readiness();
        }

        @Override
        public Supplier<Assessment> assessment() {
            Survey survey = engine.published();
            return () -> survey.withVerdicts(verdicts());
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
            return leaderTasks == null ? List.of() : leaderTasks.attempts();
        }

        /** Recordings are no news for a real receiver, so the demo never leads. */
        @Override
        public boolean leads() {
            return leaderTasks != null && leaderTasks.leads();
        }
    }
}
