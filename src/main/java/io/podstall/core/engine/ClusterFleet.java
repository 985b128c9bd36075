package io.podstall.core.engine;

import io.podstall.core.blame.Fleet;
import io.podstall.model.objects.Namespace;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Workload;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

record ClusterFleet(ModuleContext context) implements Fleet {

    @Override
    public int nodes() {
        return Math.max(context.cluster.nodes.all().size(), context.cluster.pods.nodesInUse());
    }

    @Override
    public int workloads() {
        return context.cluster.pods.workloads();
    }

    @Override
    public @Nullable Pod pod(String uid) {
        return context.cluster.pods.find(uid);
    }

    @Override
    public Stream<Pod> podsOf(Workload workload) {
        return context.cluster.pods.streamOf(workload);
    }

    @Override
    public Stream<Pod> podsOfRevision(Workload workload) {
        return context.cluster.pods.streamOfRevision(workload);
    }

    @Override
    public Map<String, String> driversOf(Pod pod) {
        if (pod.traits().claims().isEmpty()) {
            return Map.of();
        }
        Map<String, String> drivers = new HashMap<>();
        context.hooks.storageDrivers.forEach(source -> drivers.putAll(source.apply(pod)));
        return drivers;
    }

    @Override
    public Map<String, String> labelsOf(String namespace) {
        Namespace known = context.cluster.namespaces.get(namespace);
        return known == null ? Map.of() : known.labels();
    }
}
