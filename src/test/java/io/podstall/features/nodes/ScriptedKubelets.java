package io.podstall.features.nodes;

import static io.podstall.testing.Scene.T0;

import io.podstall.codec.Decoders;
import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.features.Modules;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Times;
import io.podstall.testing.Cluster;
import io.podstall.testing.ControlPlane;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Registers nodes with a real control plane, and reports on their pods as kubelets would. */
final class ScriptedKubelets implements AutoCloseable {
    /** What keeps a pod from starting, as the kubelet reports it once it has waited so long. */
    record Fault(String reason, String message, Duration reportedAfter) {
        boolean isOfAPull() {
            return reason.equals("Failed");
        }
    }

    private static final Duration LEASE_EVERY = Duration.ofSeconds(10);
    private static final Duration POLL_EVERY = Duration.ofMillis(400);

    /** Gives null for a pod that starts. */
    volatile Function<Pod, Fault> faults = pod -> null;

    private final ControlPlane cluster;
    private final List<String> names;
    private final Set<String> reported = new HashSet<>();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final List<Future<?>> loops;

    ScriptedKubelets(ControlPlane cluster, int nodes) {
        this.cluster = cluster;
        this.names = IntStream.range(0, nodes).mapToObj(i -> "node-" + i).toList();
        for (String name : names) {
            Map<String, String> room = Map.of("cpu", "16", "memory", "64Gi", "pods", "110");
            cluster.create(Manifest.node(name, "True", Instant.now())
                    .label(Names.HOSTNAME, name)
                    .label("kubernetes.io/os", "linux")
                    .with("status.capacity", room)
                    .with("status.allocatable", room));
            // The node controller never sees a renewal of a Lease that it first met without one.
            cluster.create(lease(name).with("spec.renewTime", renewTime()));
        }
        loops = List.of(
                thread.scheduleWithFixedDelay(this::renewLeases, 0, LEASE_EVERY.toMillis(), TimeUnit.MILLISECONDS),
                thread.scheduleWithFixedDelay(this::syncPods, 0, POLL_EVERY.toMillis(), TimeUnit.MILLISECONDS));
    }

    private static Manifest lease(String node) {
        return new Manifest("coordination.k8s.io/v1", "Lease", node).in("kube-node-lease");
    }

    private static String renewTime() {
        return Times.format(Instant.now()).replace("Z", ".000000Z");
    }

    private void renewLeases() {
        names.forEach(name -> cluster.patch(lease(name), "", Map.of("spec", Map.of("renewTime", renewTime()))));
    }

    private void syncPods() {
        Decoders decoders = Modules.ALL.decoders();
        for (Tree item :
                cluster.get("/api/v1/pods?fieldSelector=spec.nodeName!=").list("items")) {
            Pod pod = (Pod) ((Change.Put) decoders.decode(ResourceKind.POD, item)).object();
            Fault fault = faults.apply(pod);
            // A runtime that hangs cannot stop a pod either.
            boolean hangs = fault != null && fault.message().equals(Fleet.HANG);
            if (pod.deletion() != null && !hangs) {
                cluster.call("DELETE", Cluster.pathOf(manifestOf(pod)) + "?gracePeriodSeconds=0", "");
            } else if (pod.deletion() == null && pod.phase() == Phase.PENDING) {
                start(pod, fault);
            }
        }
    }

    private void start(Pod pod, Fault fault) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        PodJson status = manifestOf(pod)
                .with("spec.containers.0.name", pod.containers().get(0).name())
                .with("status.startTime", Times.orElse(pod.status().takenUpAt(), now));
        if (fault == null) {
            report(status.phase("Running")
                    .state("running", "startedAt", now)
                    .ready(true, Duration.between(T0, now).toSeconds()));
        } else if (!Times.isKnown(pod.status().takenUpAt())) {
            report(status.waiting(
                    fault.isOfAPull() ? "ErrImagePull" : "ContainerCreating",
                    fault.isOfAPull() ? fault.message() : ""));
        } else if (Times.hasElapsed(fault.reportedAfter(), pod.status().takenUpAt(), now) && reported.add(pod.uid())) {
            long second = Duration.between(T0, now).toSeconds();
            cluster.call(
                    "POST",
                    "/api/v1/namespaces/" + pod.namespace() + "/events",
                    status.event(fault.reason(), fault.message(), second, second)
                            .json());
        }
    }

    /** The pod may have gone in the meantime. */
    private void report(PodJson pod) {
        cluster.call(
                "PATCH",
                Cluster.pathOf(pod) + "/status",
                Json.compact(Map.of("status", pod.tree().get("status"))));
    }

    private static PodJson manifestOf(Pod pod) {
        return PodJson.spec(pod.name()).in(pod.namespace()).with("metadata.uid", pod.uid());
    }

    @Override
    public void close() throws Exception {
        for (Future<?> loop : loops) {
            if (loop.isDone()) {
                loop.get();
            }
        }
        thread.shutdownNow();
    }
}
