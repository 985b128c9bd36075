package io.podstall.features.nodes;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;

import io.podstall.core.repair.Write;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.World;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Nodes in a {@link World}, with pods that start or fail there. */
final class Fleet {
    static final String HANG =
            "Failed to create pod sandbox: rpc error: code = DeadlineExceeded desc = context deadline exceeded";
    static final String NO_NETWORK = "Failed to create pod sandbox: plugin type=\"bridge\" failed (add): no bridge";

    final World world;
    private int serial;

    Fleet(World world, int nodes) {
        this.world = world;
        IntStream.range(0, nodes).forEach(i -> world.put(readyNode("node-" + i, at(-9000))));
    }

    static Manifest readyNode(String name, Instant since) {
        return Manifest.node(name, "True", since)
                .label(Names.HOSTNAME, name)
                .with("metadata.uid", "uid-" + name)
                .with("status.allocatable", Map.of("cpu", "8", "pods", "110"));
    }

    static Manifest replicaSet(String workload) {
        return new Manifest("apps/v1", "ReplicaSet", workload).in("shop").with("status.replicas", 1);
    }

    long second() {
        return Duration.between(T0, world.now).toSeconds();
    }

    Node node(String name) {
        return (Node) world.get(ResourceKind.NODE, name);
    }

    void edit(String node, UnaryOperator<Manifest> change) {
        world.edit(ResourceKind.NODE, node, change);
    }

    /** It has just been sent to the node, and is not in the world yet. */
    PodJson pod(String workload, String node) {
        if (world.get(ResourceKind.REPLICA_SET, "shop/" + workload) == null) {
            world.put(replicaSet(workload));
        }
        return PodJson.pod(workload + "-" + serial++)
                .ownedBy("ReplicaSet", workload)
                .on(node)
                .with("metadata.creationTimestamp", world.now)
                .with("status.startTime", world.now);
    }

    PodJson start(PodJson pod) {
        world.put(pod.running().ready(true, second()));
        return pod;
    }

    PodJson fail(PodJson pod, String message) {
        world.put(pod);
        world.put(pod.event("FailedCreatePodSandBox", message, second(), second()));
        return pod;
    }

    /** Two workloads fail on the node, and one of them starts on two others. */
    List<PodJson> breakNode(String node) {
        List<PodJson> failing = List.of(fail(pod("web", node), HANG), fail(pod("api", node), HANG));
        start(pod("web", "node-8"));
        start(pod("web", "node-9"));
        return failing;
    }

    /** Each as "taint node-1" or "evict web-0". */
    List<String> writes() {
        return world.writes.stream()
                .map(made -> verb(made) + " " + made.target().subject().name())
                .toList();
    }

    static String verb(World.Made made) {
        if (made.write() instanceof Write.SetTaint set) {
            return set.taint() == null ? "lift" : "taint";
        }
        if (made.write() instanceof Write.SetCondition set) {
            if (set.condition() == null) {
                return "remove";
            }
            if (!set.condition().isTrue()) {
                return "clear";
            }
            return set.target().marks().isMarked() ? "renew" : "mark";
        }
        return made.write() instanceof Write.EvictPod
                ? "evict"
                : made.write().getClass().getSimpleName();
    }
}
