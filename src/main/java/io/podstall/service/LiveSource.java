package io.podstall.service;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.podstall.engine.Scope;
import io.podstall.kube.Connection;
import io.podstall.kube.Feed;
import io.podstall.kube.Query;
import io.podstall.kube.StoreProbe;
import io.podstall.model.Change;
import io.podstall.model.ResourceKind;
import io.podstall.publish.Blindness;
import io.podstall.publish.Meters;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** A cluster, watched. */
public final class LiveSource implements Source {
    private final Connection connection;
    private final @Nullable String namespace;
    private final List<Feed> feeds = new CopyOnWriteArrayList<>();
    private final List<Feed> required = new CopyOnWriteArrayList<>();
    private final List<OptionalReflector> optional = new CopyOnWriteArrayList<>();
    private volatile @Nullable StoreProbe store;

    /** Given a namespace, it reads nothing outside it, so that a Role is enough. */
    public LiveSource(Connection connection, @Nullable String namespace) {
        this.connection = connection;
        this.namespace = namespace;
    }

    @Override
    public void start(Consumer<Change> sink, Meters meters) {
        Feed pods = feed(ResourceKind.POD, sink, meters);
        for (ResourceKind kind : new Scope(Modules.ALL.resources(), namespace).kindsToRead(true, sink)) {
            if (kind == ResourceKind.EVENT) {
                // Once pods are known, the Events of healthy ones, which are most, need not be kept at all.
                feed(kind, sink, meters).startAfter(pods);
            } else if (kind != ResourceKind.POD) {
                feed(kind, sink, meters).start();
            }
        }
        pods.start();
        StoreProbe probe = new StoreProbe(connection, namespace, pods, this::distrust);
        store = probe;
        probe.start();
    }

    private Feed feed(ResourceKind kind, Consumer<Change> sink, Meters meters) {
        Feed feed = new Feed(connection, Query.of(kind, namespace), sink);
        String[] label = {"resource", kind.plural()};
        meters.gauge(
                "watch_synced", "1 while the watch of a resource is current.", () -> feed.isSynced() ? 1 : 0, label);
        meters.counter(
                "watch_lists",
                "Complete lists; transitions before a later one may be missed.",
                feed,
                Feed::lists,
                label);
        meters.counter("watch_failures", "Lists and watches that failed.", feed, Feed::failures, label);
        meters.counter("watch_updates", "Changes received by watch.", feed, Feed::updates, label);
        feeds.add(feed);
        if (ResourceKind.optional().contains(kind)) {
            optional.add(new OptionalReflector(feed));
        } else {
            required.add(feed);
        }
        return feed;
    }

    @Override
    public List<Blindness> blindness() {
        List<Blindness> reasons = new ArrayList<>(0);
        required.forEach(feed -> add(reasons, feed.blindness(), feed.isFailing()));
        StoreProbe probe = store;
        if (reasons.isEmpty() && probe != null) {
            add(reasons, probe.blindness(), true);
        }
        optional.forEach(feed -> add(reasons, feed.blindness(), false));
        return reasons;
    }

    private static void add(List<Blindness> reasons, @Nullable String reason, boolean fault) {
        if (reason != null) {
            reasons.add(new Blindness(reason, fault));
        }
    }

    @API(status = INTERNAL)
    @Override
    public Map<ResourceKind, String> stale() {
        Map<ResourceKind, String> stale = new EnumMap<>(ResourceKind.class);
        for (OptionalReflector one : optional) {
            String reason = one.staleBecause();
            if (reason != null) {
                stale.put(one.feed.kind(), reason);
            }
        }
        return stale;
    }

    @Override
    public void distrust() {
        feeds.forEach(Feed::distrust);
    }

    @Override
    public void close() {
        feeds.forEach(Feed::close);
        Optional.ofNullable(store).ifPresent(StoreProbe::close);
    }
}
