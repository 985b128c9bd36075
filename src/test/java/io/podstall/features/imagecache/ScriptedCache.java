package io.podstall.features.imagecache;

import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Phase;
import io.podstall.testing.Cluster;
import io.podstall.testing.Fledged;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Plays kube-fledged and the Job controller for one cache on a real API server, a step at a time, to show that
 * podstall's requests work there. It has no pace: whatever depends on timing is tested with {@link FledgedDouble}.
 */
final class ScriptedCache {
    private record Work(String image, String node, Manifest job, PodJson pod) {}

    private final Cluster cluster;
    private final Manifest cache;
    private final String namespace;
    private final Map<String, Work> work = new LinkedHashMap<>();
    private final Map<String, Tree> results = new HashMap<>();
    private final Set<String> terminalPods = new HashSet<>();
    private Set<String> annotations = Set.of();
    private int jobs;

    /** The last word of the reason of each operation that it has begun. */
    final List<String> operations = new ArrayList<>();

    ScriptedCache(Cluster cluster, Manifest cache) {
        this.cluster = cluster;
        this.cache = cache;
        this.namespace = cache.tree().text("metadata", "namespace");
        cluster.create(cache);
    }

    Tree stored() {
        return cluster.get(cache);
    }

    List<PodJson> pods() {
        return work.values().stream().map(Work::pod).toList();
    }

    /** Begins an operation if an annotation has appeared, and returns how many it has begun. */
    int lookForAnnotation() {
        Tree stored = stored();
        Set<String> before = annotations;
        annotations = Stream.of(Names.PURGE_CACHE, Names.REFRESH_CACHE)
                .filter(key -> stored.has("metadata", "annotations", key))
                .collect(Collectors.toSet());
        annotations.stream()
                .filter(key -> !before.contains(key))
                .sorted()
                .findFirst()
                .ifPresent(key -> begin(key.equals(Names.PURGE_CACHE) ? "Purge" : "Refresh"));
        return operations.size();
    }

    void begin(String operation) {
        operations.add(operation);
        work.clear();
        results.clear();
        Map<String, Object> status = Fledged.status("Processing", operation, Instant.now(), null);
        status.put("failures", null);
        Tree stored = cluster.patch(cache, "", Json.object("status", status));
        Tree group = stored.list("spec", "cacheSpec").get(0);
        for (Tree node : cluster.get("/api/v1/nodes?labelSelector=pool=" + group.text("nodeSelector", "pool"))
                .list("items")) {
            for (Tree image : group.list("images")) {
                if (operation.equals("Purge") || !Json.compact(node).contains(image.text())) {
                    send(stored, operation, image.text(), node.text("metadata", "name"));
                }
            }
        }
    }

    void send(Tree stored, String operation, String image, String node) {
        String name = cache.name() + "-" + jobs++;
        PodJson pod = (operation.equals("Purge")
                        ? Fledged.deletePod(cache.name(), name, node, image, "Socket")
                        : Fledged.pullPod(cache.name(), name, node, image))
                .in(namespace);
        Manifest job = Fledged.jobOf(pod, stored);
        pod.with("metadata.ownerReferences.0.uid", cluster.create(job).text("metadata", "uid"));
        pod.with("metadata.uid", cluster.create(pod).text("metadata", "uid"));
        work.put(name, new Work(image, node, job, pod));
    }

    /** Notes the pods that have become terminal, and returns whether every job has a result. */
    boolean collect() {
        for (Tree pod : livePods()) {
            String uid = pod.text("metadata", "uid");
            if (!Phase.of(pod.text("status", "phase")).isTerminal()) {
                terminalPods.remove(uid);
            } else if (terminalPods.add(uid)) {
                results.put(pod.text("metadata", "labels", "job-name"), pod);
            }
        }
        return results.keySet().containsAll(work.keySet());
    }

    /** Ends the operation, as at its deadline. */
    void finish() {
        collect();
        Map<String, List<Object>> failures = new HashMap<>();
        for (Map.Entry<String, Work> entry : work.entrySet()) {
            List<Tree> pods = results.containsKey(entry.getKey())
                    ? List.of(results.get(entry.getKey()))
                    : livePods().stream()
                            .filter(pod ->
                                    pod.text("metadata", "labels", "job-name").equals(entry.getKey()))
                            .toList();
            if (pods.size() > 1) {
                return;
            }
            if (pods.isEmpty() || !pods.get(0).text("status", "phase").equals("Succeeded")) {
                failures.computeIfAbsent(entry.getValue().image(), image -> new ArrayList<>())
                        .add(failureOf(entry.getValue(), pods));
            }
        }
        for (Work done : work.values()) {
            cluster.call("DELETE", Cluster.pathOf(done.job()) + "?propagationPolicy=Background", "")
                    .ok();
            cluster.call("DELETE", Cluster.pathOf(done.pod()), "");
        }
        cluster.patch(
                cache,
                "",
                Json.object(
                        "status",
                        Json.object(
                                "status",
                                failures.isEmpty() ? "Succeeded" : "Failed",
                                "completionTime",
                                Instant.now(),
                                "failures",
                                failures)));
        String own = operations.get(operations.size() - 1).equals("Purge") ? Names.PURGE_CACHE : Names.REFRESH_CACHE;
        cluster.patch(cache, "", Json.object("metadata", Json.object("annotations", Json.object(own, null))));
        annotations = annotations.stream().filter(key -> !key.equals(own)).collect(Collectors.toSet());
    }

    private static Object failureOf(Work work, List<Tree> pods) {
        if (pods.isEmpty()) {
            return Fledged.failure(
                    work.node(), "No pods matched job " + work.job().name(), "");
        }
        List<Tree> statuses = pods.get(0).list("status", "containerStatuses");
        if (statuses.size() != 1) {
            return Fledged.failure(work.node(), "Pending", "Check if node is ready");
        }
        Tree state = statuses.get(0).get("state", statuses.get(0).has("state", "waiting") ? "waiting" : "terminated");
        return Fledged.failure(work.node(), state.text("reason"), state.text("message"));
    }

    private List<Tree> livePods() {
        return cluster.get("/api/v1/namespaces/" + namespace + "/pods?labelSelector=imagecache=" + cache.name())
                .list("items");
    }
}
