package io.podstall.features.nodes;

import io.podstall.model.objects.Node;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.World;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/** A scheduler, kubelets and controllers for a {@link Fleet}, whose nodes can break and recover. */
final class BusyCluster {
    static final int NODES = 20;
    private static final int MAX_RUNNING = 40;
    private static final List<String> WORKLOADS = List.of("web", "api", "mail", "cart");

    final Set<String> broken = new TreeSet<>();

    /** By UID. */
    final Set<String> haveRun = new HashSet<>();

    private final Fleet fleet;
    private final World world;
    private final Random random;
    private final List<PodJson> pending = new ArrayList<>();
    private final Deque<PodJson> running = new ArrayDeque<>();
    private final List<PodJson> stale = new ArrayList<>();
    private int serial;

    BusyCluster(Fleet fleet, Random random) {
        this.fleet = fleet;
        this.world = fleet.world;
        this.random = random;
    }

    void step() {
        for (PodJson pod : List.copyOf(pending)) {
            if (isEvicted(pod)) {
                world.remove(pod.decoded());
                pending.remove(pod);
                schedule(pod.decoded().workload().name());
            } else if (!broken.contains(pod.decoded().node())) {
                pending.remove(pod);
                start(pod);
            }
        }
        List.copyOf(stale).stream().filter(this::isEvicted).forEach(this::replace);
        if (pending.size() < MAX_RUNNING) {
            schedule(WORKLOADS.get(random.nextInt(WORKLOADS.size())));
        }
    }

    private boolean isEvicted(PodJson pod) {
        return ((Pod) world.get(ResourceKind.POD, "shop/" + pod.name())).deletion() != null;
    }

    /** A broken node looks empty, and so gets far more than its share. */
    private void schedule(String workload) {
        List<String> open = world.all(Node.class)
                .filter(node -> !node.marks().isTainted())
                .map(Node::name)
                .toList();
        List<String> empty = open.stream().filter(broken::contains).toList();
        List<String> choices = empty.isEmpty() || random.nextInt(3) > 0 ? open : empty;
        String node = choices.get(random.nextInt(choices.size()));
        PodJson pod = fleet.pod(workload, node);
        if (!broken.contains(node)) {
            start(pod);
            return;
        }
        if (random.nextInt(5) == 0) {
            Object ran = Map.of("terminated", Map.of("exitCode", 0, "reason", "Completed", "startedAt", world.now));
            pod.with("spec.initContainers", List.of(Map.of("name", "init")))
                    .with("status.initContainerStatuses", List.of(Map.of("name", "init", "state", ran)));
            haveRun.add(pod.decoded().uid());
        }
        pending.add(fleet.fail(pod, Fleet.HANG));
    }

    private void start(PodJson pod) {
        haveRun.add(pod.decoded().uid());
        running.add(fleet.start(pod));
        if (running.size() > MAX_RUNNING) {
            world.remove(running.remove().decoded());
        }
    }

    /** A StatefulSet whose pods are all broken. Their name says whether they are on an abandoned revision. */
    void addStatefulSet() {
        boolean abandoned = random.nextInt(4) > 0;
        String set = (abandoned ? "abandoned" : "rolling") + serial++;
        world.put(new Manifest("apps/v1", "StatefulSet", set)
                .in("shop")
                .with(
                        "status",
                        Map.of("replicas", 3, "currentRevision", "a", "updateRevision", abandoned ? "c" : "b")));
        for (int ordinal = 0; ordinal < 3; ordinal++) {
            PodJson pod = PodJson.pod(set + "-" + ordinal)
                    .ownedBy("StatefulSet", set)
                    .on("node-19")
                    .image("localhost/" + set)
                    .label("controller-revision-hash", "b")
                    .label("statefulset.kubernetes.io/pod-name", set)
                    .with("metadata.creationTimestamp", world.now)
                    .waiting("ErrImagePull", "manifest unknown");
            world.put(pod);
            stale.add(pod);
        }
    }

    private void replace(PodJson pod) {
        stale.remove(pod);
        world.remove(pod.decoded());
        world.put(pod.with("metadata.uid", "new-" + pod.name())
                .label("controller-revision-hash", "c")
                .running()
                .ready(true, fleet.second()));
    }
}
