package io.podstall.rollout;

import io.podstall.config.Configuration;
import io.podstall.engine.Engine;
import io.podstall.engine.Observer;
import io.podstall.kube.Api;
import io.podstall.kube.Connection;
import io.podstall.kube.KubeException;
import io.podstall.kube.Lister;
import io.podstall.kube.Query;
import io.podstall.kube.Target;
import io.podstall.model.Assessment;
import io.podstall.model.BadInputException;
import io.podstall.model.Change;
import io.podstall.model.ObjectRef;
import io.podstall.model.Patience;
import io.podstall.model.ResourceKind;
import io.podstall.model.WaitResult;
import io.podstall.publish.Blindness;
import io.podstall.publish.Meters;
import io.podstall.service.LiveSource;
import io.podstall.service.Source;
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

    /** Every fault is a finding at once, so that progress can name it. Its {@link Patience} says when to give up. */
    static final String THRESHOLDS = """
   detect: {permanentStartFailureAfter: 0s, transientStartFailureAfter: 0s, unexplainedStartAfter: 1m, createFailureAfter: 20s,
            unschedulableAfter: 5s, crashLoopRestarts: 2, stalledAfter: 1m, stuckTerminatingAfter: 30s}
   """;

    private final Connection connection;
    private final ObjectRef object;
    private final Engine engine;
    private final RolloutReader reader;
    private final RolloutJudge judge;
    private final BlockingQueue<Change> changes = new ArrayBlockingQueue<>(MAX_QUEUED);

    /** Of the configuration it takes only the catalogue. */
    public RolloutWaiter(Connection connection, ObjectRef object, Configuration configuration) {
        this.connection = connection;
        this.object = object;
        Configuration quick = Configuration.parse("wait", THRESHOLDS, configuration.modules());
        this.engine = new Engine(
                new Engine.Settings(configuration.catalogue(), quick.remedy(), quick.modules()), Observer.NONE);
        this.reader = new RolloutReader(new Api(connection), object);
        this.judge = new RolloutJudge(object);
    }

    /** The listener is told of every look, whether or not anything has changed. */
    public WaitResult await(Duration timeout, Consumer<WaitResult> progress)
            throws KubeException, InterruptedException {
        long end = System.nanoTime() + timeout.toNanos();
        if (new Api(connection).getPatiently(Target.of(object)).isEmpty()) {
            throw new BadInputException("there is no " + object);
        }
        // A watch retries for ever, so a permission that is lacking is looked for first.
        for (ResourceKind kind : List.of(ResourceKind.POD, ResourceKind.EVENT)) {
            new Lister(connection, new Query(kind, object.namespace(), "metadata.name=podstall-probe", ""))
                    .listPatiently(change -> {});
        }
        try (Source source = new LiveSource(connection, object.namespace())) {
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

    private WaitResult look(Source source) throws KubeException, InterruptedException {
        long until = System.nanoTime() + STEP.toNanos();
        for (long left = STEP.toNanos(); left > 0; left = until - System.nanoTime()) {
            Optional.ofNullable(changes.poll(left, TimeUnit.NANOSECONDS)).ifPresent(engine::apply);
        }
        List<Blindness> blindness = source.blindness();
        List<Change> rest = new ArrayList<>();
        changes.drainTo(rest);
        rest.forEach(engine::apply);
        engine.setCurrent(blindness.isEmpty());
        engine.setStale(source.stale());
        engine.advanceTo(connection.clock().instant());
        Assessment all = withoutGaps(engine.survey().assessment());
        try {
            RolloutReader.Reading reading = reader.read().orElse(null);
            if (reading == null) {
                return withoutFindings(WaitResult.Outcome.FAILED, "has been deleted", all);
            }
            return blindness.isEmpty()
                    ? judge.judge(reading, engine.pods(object::concerns), all)
                    : unseen(blindness.get(0).reason(), all);
        } catch (KubeException e) {
            if (!e.leavesDoubt() && e.code() != 429) {
                throw e;
            }
            return unseen(e.getMessage(), all);
        }
    }

    private WaitResult unseen(String why, Assessment all) {
        return withoutFindings(WaitResult.Outcome.TIMED_OUT, "cannot be judged: " + why, all);
    }

    private WaitResult withoutFindings(WaitResult.Outcome outcome, String state, Assessment all) {
        return new WaitResult(object.subject(""), outcome, state, all.only(finding -> false, 0));
    }

    /** Nodes and disks, which a Role cannot read, have no bearing on it. */
    private static Assessment withoutGaps(Assessment all) {
        return new Assessment(all.at(), all.incidents(), all.pods(), all.nodes(), all.disks(), List.of());
    }

    private void enqueue(Change change) {
        try {
            changes.put(change);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }
}
