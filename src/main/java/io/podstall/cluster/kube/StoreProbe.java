package io.podstall.cluster.kube;

import static java.util.Objects.requireNonNullElse;

import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Durations;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells a quiet cluster from an API server that has lost etcd. Such a server goes on serving watches from its cache, with
 * no error and no news. So whenever no pod has changed for a while, this makes a read that only etcd can answer.
 */
public final class StoreProbe implements AutoCloseable {
    private static final Duration STEP = Duration.ofSeconds(1);
    private static final Duration QUIET = Duration.ofSeconds(4);
    static final Duration LIMIT = Duration.ofSeconds(12);
    private static final Duration RECONNECT_EVERY = Duration.ofSeconds(20);

    private final Connection connection;
    private final Lister lister;
    private final Reflector pods;
    private final Runnable resumeWatches;
    private final LongSupplier nanoClock;
    private final Repeater thread = new Repeater("store", this::step, () -> {});

    private volatile long provenAt;
    private volatile String problem = "no answer";
    private long reconnectedAt;
    private long changes;

    /** The namespace is the one that is watched, or null for all. */
    public StoreProbe(Connection connection, @Nullable String namespace, Reflector pods, Runnable resumeWatches) {
        this(connection, namespace, pods, resumeWatches, System::nanoTime);
    }

    StoreProbe(
            Connection connection,
            @Nullable String namespace,
            Reflector pods,
            Runnable resumeWatches,
            LongSupplier nanoClock) {
        this.connection = connection;
        // With a namespace and a name, a list reads one key, and needs no permission that the watch lacks.
        String probed = requireNonNullElse(namespace, "default");
        this.lister = new Lister(connection, new Query(ResourceKind.POD, probed, "metadata.name=podstall-probe", ""));
        this.pods = pods;
        this.resumeWatches = resumeWatches;
        this.nanoClock = nanoClock;
        this.provenAt = nanoClock.getAsLong();
        this.reconnectedAt = provenAt - RECONNECT_EVERY.toNanos();
    }

    public void start() {
        thread.start();
    }

    /** Why the watches may be stale though they are open, or null. May be called from any thread. */
    public @Nullable String notSynced() {
        return hasPassed(LIMIT, provenAt)
                ? "the API server does not show that it is in step with etcd: " + problem
                : null;
    }

    Duration step() {
        long began = nanoClock.getAsLong();
        long seen = pods.updates() + pods.lists();
        try {
            if (seen != changes) {
                changes = seen;
                proven(began);
            } else if (hasPassed(QUIET, provenAt)) {
                lister.presentVersion();
                proven(began);
            }
            return STEP;
        } catch (KubeException e) {
            problem = e.getMessage();
            if (e.leavesDoubt() && misleads() && hasPassed(RECONNECT_EVERY, reconnectedAt)) {
                // A load balancer may give a new connection to a server that is well.
                reconnectedAt = nanoClock.getAsLong();
                connection.reconnect();
                resumeWatches.run();
            }
            return Durations.clamp(e.retryAfter(), STEP, LIMIT);
        }
    }

    private void proven(long at) {
        // What the server missed is only now on its way.
        if (misleads()) {
            resumeWatches.run();
        }
        provenAt = at;
        problem = "no answer";
    }

    private boolean misleads() {
        return notSynced() != null && pods.notSynced() == null;
    }

    private boolean hasPassed(Duration duration, long since) {
        return nanoClock.getAsLong() - since >= duration.toNanos();
    }

    @Override
    public void close() {
        lister.cancel();
        thread.close();
    }
}
