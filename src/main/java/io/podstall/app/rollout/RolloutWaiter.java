package io.podstall.app.rollout;

import io.podstall.app.config.Configuration;
import io.podstall.app.service.LiveSource;
import io.podstall.app.service.Source;
import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.Connection;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.Lister;
import io.podstall.cluster.kube.Query;
import io.podstall.cluster.kube.Target;
import io.podstall.core.engine.Engine;
import io.podstall.core.engine.ModuleSet;
import io.podstall.core.engine.Observer;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.WaitDeadline;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.ObjectRef;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.BadInputException;
import io.podstall.output.publish.Meters;
import io.podstall.output.publish.NotSyncedReason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Follows one namespace with the engine, on the caller's thread, until an object has rolled out or cannot. */
public final class RolloutWaiter {
    private static final Duration STEP = Duration.ofSeconds(1);
    private static final int MAX_QUEUED = 4096;

    /** Every fault is a finding at once, so that progress can name it. Its {@link WaitDeadline} says when to give up. */
    static final String THRESHOLDS = """
   detect: {permanentStartFailureAfter: 0s, transientStartFailureAfter: 0s, unexplainedStartAfter: 1m, createFailureAfter: 20s,
            unschedulableAfter: 5s, crashLoopRestarts: 2, readinessLostAfter: 30s, stalledAfter: 1m, stuckTerminatingAfter: 30s}
   """;

    private final Connection connection;
    private final ObjectRef object;
    private final ModuleSet modules;
    private final Engine engine;
    private final RolloutReader reader;
    private final RolloutJudge judge;
    private final BlockingQueue<Change> changes = new ArrayBlockingQueue<>(MAX_QUEUED);

    /** Of the configuration it takes only the catalogue. */
    public RolloutWaiter(Connection connection, ObjectRef object, Configuration configuration) {
        this.connection = connection;
        this.object = object;
        this.modules = configuration.modules();
        Configuration quick = Configuration.parse("wait", THRESHOLDS, configuration.modules());
        this.engine = new Engine(
                new Engine.Settings(configuration.catalogue(), quick.repair(), quick.modules()), Observer.NONE);
        this.reader = new RolloutReader(new Api(connection), object);
        this.judge = new RolloutJudge(object);
    }

    /** The listener is told of every look, whether or not anything has changed. */
    public WaitResult await(Duration timeout, Consumer<WaitResult> progress)
            throws KubeException, InterruptedException {
        long end = System.nanoTime() + timeout.toNanos();
        while (!mayBegin(end)) {
            Thread.sleep(STEP.toMillis());
        }

        try (Source source = new LiveSource(connection, modules, object.namespace())) {
            source.start(this::enqueue, new Meters(""));
            while (true) {
                WaitResult result = look(source);
                if (result.outcome() != WaitResult.Outcome.TIMED_OUT || System.nanoTime() - end >= 0) {
                    return result;
                }
                progress.accept(result);
            }
        }
    }

    /** Returns false if the server was too busy to say, and there is time to ask again. */
    private boolean mayBegin(long end) throws KubeException, InterruptedException {
        try {
            if (new Api(connection).getWithRetries(Target.of(object)).isEmpty()) {
                throw new BadInputException("there is no " + object);
            }
            // A watch retries for ever, so a permission that is lacking is looked for first.
            for (ResourceKind kind : List.of(ResourceKind.POD, ResourceKind.EVENT)) {
                new Lister(connection, new Query(kind, object.namespace(), "metadata.name=podstall-probe", ""))
                        .listWithRetries(change -> {});
            }
            return true;
        } catch (KubeException e) {
            if (!e.isOverload() || System.nanoTime() - end >= 0) {
                throw e;
            }
            return false;
        }
    }

    private WaitResult look(Source source) throws KubeException, InterruptedException {
        long until = System.nanoTime() + STEP.toNanos();
        for (long left = STEP.toNanos(); left > 0; left = until - System.nanoTime()) {
            Optional.ofNullable(changes.poll(left, TimeUnit.NANOSECONDS)).ifPresent(engine::apply);
        }
        List<NotSyncedReason> notSynced = source.notSynced();
        List<Change> rest = new ArrayList<>();
        changes.drainTo(rest);
        rest.forEach(engine::apply);
        engine.setCurrent(notSynced.isEmpty());
        engine.setStale(source.stale());
        engine.advanceTo(connection.clock().instant());
        FindingsView all = withoutGaps(engine.snapshot().findingsView());
        try {
            RolloutReader.Reading reading = reader.read().orElse(null);
            if (reading == null) {
                return withoutFindings(WaitResult.Outcome.FAILED, "has been deleted", all);
            }
            return notSynced.isEmpty()
                    ? judge.judge(reading, engine.pods(object::concerns), all)
                    : unseen(notSynced.get(0).reason(), all);
        } catch (KubeException e) {
            if (!e.leavesDoubt() && e.code() != 429) {
                throw e;
            }
            return unseen(e.getMessage(), all);
        }
    }

    private WaitResult unseen(String why, FindingsView all) {
        return withoutFindings(WaitResult.Outcome.TIMED_OUT, "cannot be judged: " + why, all);
    }

    private WaitResult withoutFindings(WaitResult.Outcome outcome, String state, FindingsView all) {
        return new WaitResult(object.subject(""), outcome, state, all.only(finding -> false, 0));
    }

    /** Nodes and disks, which a Role cannot read, have no bearing on it. */
    private static FindingsView withoutGaps(FindingsView all) {
        return new FindingsView(
                all.at(), all.incidents(), all.pods(), all.nodes(), all.disks(), List.of(), List.of(), List.of(), 0);
    }

    private void enqueue(Change change) {
        try {
            changes.put(change);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }
}
