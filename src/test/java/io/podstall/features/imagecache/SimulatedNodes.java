package io.podstall.features.imagecache;

import static io.podstall.testing.Scene.T0;

import io.podstall.codec.Json;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Fledged;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.World;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What becomes of kube-fledged's Jobs: the Job controller, the garbage collector, the kubelets and a registry. */
final class SimulatedNodes {
    private static final int START_SECONDS = 2;
    private static final int PULL_SECONDS = 8;
    private static final int REPORT_EVERY_SECONDS = 10;
    private static final int NOTICED_AFTER_SECONDS = 40;
    private static final int COLLECTED_AFTER_SECONDS = 50;

    private static final class Work {
        PodJson pod;
        Manifest job;
        String image;
        String node;
        boolean deletes;
        boolean deleted;
        boolean pulling;
        Instant due;
        int backoff = 10;
    }

    private static final class Machine {
        final Set<String> images = new TreeSet<>(Set.of("registry.k8s.io/pause:3"));
        Set<String> reported = Set.of();
        boolean up = true;
        boolean ready = true;
        Instant changedAt;
    }

    private final World world;
    private final Map<String, Machine> machines = new TreeMap<>();
    private final Map<String, Instant> removedAt = new HashMap<>();
    private final Map<String, Work> live = new LinkedHashMap<>();
    private final Map<String, Work> byJob = new LinkedHashMap<>();
    private final Map<String, String> terminationLogs = new HashMap<>();

    final Set<String> notPushed = new HashSet<>();
    /** The seconds that an image takes to pull, where that is not the usual. */
    final Map<String, Integer> slow = new HashMap<>();

    boolean registryDown;

    SimulatedNodes(World world) {
        this.world = world;
    }

    void add(String name) {
        Machine machine = new Machine();
        machines.put(name, machine);
        world.put(Manifest.node(name, "True", world.now).with("metadata.creationTimestamp", world.now));
        report(name, machine);
    }

    /** Its kubelet stops at once, and the garbage collector removes its pods a little later. */
    void remove(String name) {
        machines.remove(name);
        world.remove(world.get(ResourceKind.NODE, name));
        removedAt.put(name, world.now);
    }

    boolean has(String node, Collection<String> images) {
        return machines.get(node).images.containsAll(images);
    }

    boolean exists(String node) {
        return machines.containsKey(node);
    }

    /** Every node has these images already, so they need no job. */
    void preload(String... images) {
        machines.values().forEach(machine -> machine.images.addAll(List.of(images)));
        machines.forEach(this::report);
    }

    void setUp(String name, boolean up) {
        machines.get(name).up = up;
        machines.get(name).changedAt = world.now;
    }

    /** The pairs of one of these images and a node that has it. */
    long copiesOf(Collection<String> images) {
        return machines.values().stream()
                .mapToLong(machine ->
                        images.stream().filter(machine.images::contains).count())
                .sum();
    }

    int count() {
        return machines.size();
    }

    List<String> jobs() {
        return List.copyOf(byJob.keySet());
    }

    void createJob(String cache, String job, String image, String node, boolean deletes) {
        Work work = new Work();
        work.pod = (deletes
                        ? Fledged.deletePod(cache, job, node, image, "Socket")
                        : Fledged.pullPod(cache, job, node, image).with("spec.initContainers", null))
                .in(FledgedDouble.NAMESPACE)
                .with("metadata.uid", "pod-" + job)
                .with("metadata.creationTimestamp", world.now)
                .phase("Pending");
        work.job = new Manifest("batch/v1", "Job", job)
                .in(FledgedDouble.NAMESPACE)
                .with("metadata.uid", "uid-" + job)
                .with("metadata.creationTimestamp", world.now)
                .label("controller", "fledged")
                .label("imagecache", cache)
                .with(
                        "metadata.ownerReferences",
                        List.of(Map.of("kind", "ImageCache", "uid", "uid-" + cache, "controller", true)));
        work.image = image;
        work.node = node;
        work.deletes = deletes;
        work.due = world.now.plusSeconds(START_SECONDS);
        live.put(job, work);
        byJob.put(job, work);
        world.put(work.job);
        world.put(work.pod);
    }

    /** An unfinished pod stays, terminating, until its kubelet fails and removes it. */
    void deleteJob(String job) {
        Work work = byJob.remove(job);
        Pod pod = podOf(job);
        world.remove(work.job.decoded());
        work.deleted = true;
        if (pod != null && pod.phase().isTerminal()) {
            world.remove(pod);
        } else if (pod != null) {
            world.put(work.pod
                    .with("metadata.deletionTimestamp", world.now.plusSeconds(30))
                    .with("metadata.deletionGracePeriodSeconds", 30));
            work.due = world.now.plusSeconds(1);
        }
    }

    Pod podOf(String job) {
        return (Pod) world.get(ResourceKind.POD, FledgedDouble.NAMESPACE + "/" + job + "-pod");
    }

    String terminationLog(Pod pod) {
        return terminationLogs.getOrDefault(pod.uid(), "");
    }

    void step() {
        live.entrySet().removeIf(work -> isDoneAfterStep(work.getKey(), work.getValue()));
        if (world.now.getEpochSecond() % REPORT_EVERY_SECONDS == 0) {
            machines.forEach(this::report);
        }
    }

    private boolean isDoneAfterStep(String job, Work work) {
        Machine machine = machines.get(work.node);
        if (machine != null) {
            return !world.now.isBefore(work.due) && machine.up && advance(job, work);
        }
        // A job that is made for a node that has gone is never scheduled, and goes only with its Job.
        Pod pod = podOf(job);
        Instant removed = removedAt.get(work.node);
        boolean collected = pod != null
                && (pod.createdAt().isBefore(removed)
                        ? !world.now.isBefore(removed.plusSeconds(COLLECTED_AFTER_SECONDS))
                        : work.deleted);
        if (collected) {
            if (!pod.phase().isTerminal()) {
                world.put(work.pod.phase("Failed"));
            }
            world.remove(pod);
        }
        return pod == null || collected;
    }

    /** Returns whether the kubelet is done with the pod. */
    private boolean advance(String job, Work work) {
        Pod pod = podOf(job);
        Set<String> images = machines.get(work.node).images;
        long second = Duration.between(T0, world.now).toSeconds();
        if (pod == null || pod.phase().isTerminal()) {
            return true;
        }
        if (work.deleted) {
            world.put(
                    work.pod.phase("Failed").state("terminated", "exitCode", 137, "reason", "ContainerStatusUnknown"));
            world.remove(pod);
            return true;
        }
        if (work.deletes) {
            boolean found = images.remove(work.image);
            terminationLogs.put(
                    pod.uid(),
                    found ? "Deleted: " + work.image : "level=error msg=\"no such image " + work.image + "\"");
            world.put(work.pod.exited(found ? 0 : 1, second));
            return true;
        }
        if (work.pulling || (images.contains(work.image) && !work.image.endsWith(":latest"))) {
            images.add(work.image);
            world.put(work.pod.exited(0, second));
            return true;
        }
        pull(work);
        return false;
    }

    private void pull(Work work) {
        work.pulling = !registryDown && !notPushed.contains(work.image);
        work.due = world.now.plusSeconds(work.pulling ? slow.getOrDefault(work.image, PULL_SECONDS) : work.backoff);
        if (work.pulling) {
            world.put(work.pod.waiting("PodInitializing", ""));
        } else {
            work.backoff = Math.min(300, 2 * work.backoff);
            world.put(work.pod.waiting(
                    "ErrImagePull", registryDown ? "dial tcp 10.0.0.9:443: i/o timeout" : "manifest unknown"));
        }
    }

    private void report(String name, Machine machine) {
        if (machine.ready != machine.up
                && (machine.up || !world.now.isBefore(machine.changedAt.plusSeconds(NOTICED_AFTER_SECONDS)))) {
            machine.ready = machine.up;
            world.edit(
                    ResourceKind.NODE,
                    name,
                    node -> node.with(
                            "status.conditions",
                            List.of(Json.object(
                                    "type",
                                    "Ready",
                                    "status",
                                    machine.up ? "True" : "Unknown",
                                    "lastTransitionTime",
                                    world.now))));
        }
        if (machine.up && !machine.reported.equals(machine.images)) {
            machine.reported = Set.copyOf(machine.images);
            world.edit(ResourceKind.NODE, name, node -> node.listing(machine.images.toArray(String[]::new)));
        }
    }
}
