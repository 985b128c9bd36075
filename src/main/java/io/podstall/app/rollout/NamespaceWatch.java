package io.podstall.app.rollout;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.podstall.app.config.Configuration;
import io.podstall.app.service.LiveSource;
import io.podstall.app.service.Source;
import io.podstall.cluster.kube.Connection;
import io.podstall.core.detect.Probe;
import io.podstall.core.engine.Engine;
import io.podstall.core.engine.Observer;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Times;
import io.podstall.output.publish.Meters;
import io.podstall.output.publish.NotSyncedReason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Follows one namespace with an engine, on the caller's thread. */
final class NamespaceWatch implements AutoCloseable {
    private static final int MAX_QUEUED = 4096;
    private static final int MAX_PODS = 10_000;

    /** Every fault is a finding at once, so that progress can name it. Its {@link WaitDeadline} says when to give up. */
    static final String THRESHOLDS = """
            detect: {permanentStartFailureAfter: 0s, transientStartFailureAfter: 0s, unexplainedStartAfter: 1m, createFailureAfter: 20s,
              unschedulableAfter: 5s, crashLoopRestarts: 2, readinessLostAfter: 30s, stalledAfter: 1m, stuckTerminatingAfter: 30s}
            """;

    private final Connection connection;
    private final Engine engine;
    private final Source source;
    private final BlockingQueue<Change> changes = new ArrayBlockingQueue<>(MAX_QUEUED);

    /** By the pod's UID. The engine keeps no Events of a pod that is Ready. */
    private final Cache<String, Instant> livenessFailures =
            Caffeine.newBuilder().maximumSize(MAX_PODS).executor(Runnable::run).build();

    /**
     * The namespace at one moment.
     *
     * @param notSynced why that may be out of date; empty if it is not
     */
    record Look(FindingsView findings, List<NotSyncedReason> notSynced) {}

    /** Of the configuration it takes only the catalogue. */
    NamespaceWatch(Connection connection, String namespace, Configuration configuration) {
        this.connection = connection;
        Configuration quick = Configuration.parse("wait", THRESHOLDS, configuration.modules());
        engine = new Engine(
                new Engine.Settings(configuration.catalogue(), quick.repair(), quick.modules()), Observer.NONE);
        source = new LiveSource(connection, configuration.modules(), namespace);
        source.start(this::enqueue, new Meters(""));
    }

    /** Follows it for so long, and then looks. */
    Look look(Duration after) throws InterruptedException {
        long until = System.nanoTime() + after.toNanos();
        for (long left = after.toNanos(); left > 0; left = until - System.nanoTime()) {
            Optional.ofNullable(changes.poll(left, TimeUnit.NANOSECONDS)).ifPresent(this::apply);
        }
        List<NotSyncedReason> notSynced = source.notSynced();
        List<Change> rest = new ArrayList<>();
        changes.drainTo(rest);
        rest.forEach(this::apply);
        engine.setCurrent(notSynced.isEmpty());
        engine.setStale(source.stale());
        engine.advanceTo(connection.clock().instant());
        return new Look(withoutGaps(engine.snapshot().findingsView()), notSynced);
    }

    List<Pod> pods(Predicate<Pod> wanted) {
        return engine.pods(wanted);
    }

    Instant lastLivenessFailure(Pod pod) {
        return requireNonNullElse(livenessFailures.getIfPresent(pod.uid()), Times.UNKNOWN);
    }

    private void apply(Change change) {
        if (change instanceof Change.Put put && put.object() instanceof Event event && Probe.countsTowardAKill(event)) {
            livenessFailures.asMap().merge(event.about().uid(), event.lastSeen(), Times::latest);
        }
        engine.apply(change);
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

    @Override
    public void close() {
        source.close();
    }
}
