package io.podstall.app.service;

import io.podstall.cluster.kube.Connection;
import io.podstall.cluster.kube.Query;
import io.podstall.cluster.kube.Reflector;
import io.podstall.cluster.kube.StoreProbe;
import io.podstall.core.engine.ModuleSet;
import io.podstall.core.engine.Scope;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.ResourceKind;
import io.podstall.output.publish.Meters;
import io.podstall.output.publish.NotSyncedReason;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A cluster, watched. */
public final class LiveSource implements Source {
    private final Connection connection;
    private final ModuleSet modules;
    private final @Nullable String namespace;
    private final List<Reflector> reflectors = new CopyOnWriteArrayList<>();
    private final List<Reflector> required = new CopyOnWriteArrayList<>();
    private final List<OptionalReflector> optional = new CopyOnWriteArrayList<>();
    private volatile @Nullable StoreProbe store;

    /** Given a namespace, it reads nothing outside it, so that a Role is enough. */
    public LiveSource(Connection connection, ModuleSet modules, @Nullable String namespace) {
        this.connection = connection;
        this.modules = modules;
        this.namespace = namespace;
    }

    @Override
    public void start(Consumer<Change> sink, Meters meters) {
        Reflector pods = reflector(ResourceKind.POD, sink, meters);
        for (ResourceKind kind : new Scope(modules.resources(), namespace).kindsToRead(true, sink)) {
            if (kind == ResourceKind.EVENT) {
                // Once pods are known, the Events of healthy ones, which are most, need not be kept at all.
                reflector(kind, sink, meters).startAfter(pods);
            } else if (kind != ResourceKind.POD) {
                reflector(kind, sink, meters).start();
            }
        }
        pods.start();
        StoreProbe probe = new StoreProbe(connection, namespace, pods, this::distrust);
        store = probe;
        probe.start();
    }

    private Reflector reflector(ResourceKind kind, Consumer<Change> sink, Meters meters) {
        Reflector reflector = new Reflector(connection, Query.of(kind, namespace), sink);
        String[] label = {"resource", kind.plural()};
        meters.gauge(
                "watch_synced",
                "1 while the watch of a resource is current.",
                () -> reflector.isSynced() ? 1 : 0,
                label);
        meters.counter(
                "watch_lists",
                "Complete lists; transitions before a later one may be missed.",
                reflector,
                Reflector::lists,
                label);
        meters.counter("watch_failures", "Lists and watches that failed.", reflector, Reflector::failures, label);
        meters.counter("watch_updates", "Changes received by watch.", reflector, Reflector::updates, label);
        reflectors.add(reflector);
        if (ResourceKind.optional().contains(kind)) {
            optional.add(new OptionalReflector(reflector));
        } else {
            required.add(reflector);
        }
        return reflector;
    }

    @Override
    public List<NotSyncedReason> notSynced() {
        List<NotSyncedReason> reasons = new ArrayList<>(0);
        required.forEach(reflector -> add(reasons, reflector.notSynced(), reflector.isFailing()));
        StoreProbe probe = store;
        if (reasons.isEmpty() && probe != null) {
            add(reasons, probe.notSynced(), true);
        }
        optional.forEach(reflector -> add(reasons, reflector.notSynced(), false));
        return reasons;
    }

    private static void add(List<NotSyncedReason> reasons, @Nullable String reason, boolean fault) {
        if (reason != null) {
            reasons.add(new NotSyncedReason(reason, fault));
        }
    }

    @Override
    public Map<ResourceKind, String> stale() {
        Map<ResourceKind, String> stale = new EnumMap<>(ResourceKind.class);
        for (OptionalReflector one : optional) {
            String reason = one.staleBecause();
            if (reason != null) {
                stale.put(one.reflector.kind(), reason);
            }
        }
        return stale;
    }

    @Override
    public void distrust() {
        reflectors.forEach(Reflector::distrust);
    }

    @Override
    public void close() {
        reflectors.forEach(Reflector::close);
        Optional.ofNullable(store).ifPresent(StoreProbe::close);
    }
}
