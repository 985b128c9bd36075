package io.podstall.app.service;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;

import io.podstall.model.objects.Names;
import io.podstall.testing.Fledged;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Random stories of a cluster, as steps in time. A pod's name says what may become of it. */
final class Histories {
    static final int NODES = 5;

    private static final int LATEST_START = 600;
    private static final int LOST_AFTER = 120;

    private final World world;
    private final Random random;
    private final TreeMap<Integer, List<Runnable>> steps = new TreeMap<>();
    private final Set<String> lostForLong = new HashSet<>();
    private int serial;
    private int time;

    Histories(World world, Random random) {
        this.world = world;
        this.random = random;
        IntStream.range(0, NODES).forEach(i -> world.put(Manifest.node("node-" + i, "True", at(-9000))));
    }

    NavigableMap<Integer, List<Runnable>> steps() {
        return steps;
    }

    /** Every pod of such a node is in trouble, whatever its own story. */
    boolean losesForLong(String node) {
        return lostForLong.contains(node);
    }

    void addHealthy() {
        begin(List.of(
                this::scaleUp,
                this::spotNodeGoes,
                this::rollingUpdateWithVolume,
                this::lateSecretThenSlowPull,
                this::job));
    }

    void addFaulty() {
        begin(List.of(this::regression, this::stuckPods, this::stuckPods, this::doomedCacheJob));
    }

    /** Something that begins at a random time, and is undone a while later. */
    void addSpell(Runnable start, Runnable end) {
        begin(List.of(() -> {
            after(0, 0, start);
            after(5, 400, end);
        }));
    }

    private void begin(List<Runnable> stories) {
        time = 1 + random.nextInt(LATEST_START);
        stories.get(random.nextInt(stories.size())).run();
    }

    private void after(int least, int most, Runnable step) {
        time += least + random.nextInt(most - least + 1);
        steps.computeIfAbsent(time, second -> new ArrayList<>()).add(step);
    }

    private long now() {
        return Duration.between(T0, world.now).toSeconds();
    }

    private PodJson pod(String prefix) {
        return PodJson.pod(prefix + "-" + serial++)
                .on("node-" + random.nextInt(NODES))
                .ownedBy("ReplicaSet", "web");
    }

    private void create(PodJson pod) {
        world.put(pod.with("metadata.creationTimestamp", world.now).with("status.startTime", world.now));
    }

    private void event(PodJson pod, String reason, String message) {
        world.put(pod.event(reason, message, now(), now()));
    }

    private void deleteGracefully(PodJson pod) {
        int grace = List.of(1, 30, 600).get(random.nextInt(3));
        after(1, 60, () -> world.put(pod.dueToGoAt(now() + grace, grace)));
        after(0, grace, () -> world.put(pod.exited(143, now())));
        after(0, 10, () -> world.remove(pod.decoded()));
    }

    private void scaleUp() {
        String node = "new-" + serial++;
        PodJson pod = pod("healthy").on(node);
        after(
                0,
                0,
                () -> world.put(Manifest.node(node, "False", world.now).with("metadata.creationTimestamp", world.now)));
        after(1, 10, () -> create(pod));
        after(1, 5, () -> event(pod, "NetworkNotReady", "network is not ready: cni plugin not initialized"));
        after(10, 120, () -> world.put(Manifest.node(node, "True", world.now)));
        after(1, 10, () -> event(pod, "Pulling", "Pulling image"));
        after(1, 200, () -> world.put(pod.running()));
    }

    private void spotNodeGoes() {
        Manifest node = Manifest.node("spot-" + serial++, "True", T0);
        PodJson running = pod("healthy").on(node.name()).running();
        PodJson starting = pod("healthy").on(node.name());
        after(0, 0, () -> Stream.of(node, running).forEach(world::put));
        after(1, 60, () -> create(starting));
        after(1, 5, () -> world.put(running.dueToGoAt(now() + 30, 30)));
        after(30, 40, () -> world.put(Manifest.node(node.name(), "Unknown", world.now)));
        after(1, 40, () -> world.remove(node.decoded()));
        after(40, 60, () -> Stream.of(running, starting).forEach(pod -> world.remove(pod.decoded())));
    }

    private void rollingUpdateWithVolume() {
        String volume = "pv-" + serial++;
        PodJson old = pod("healthy")
                .on("node-0")
                .volume("persistentVolumeClaim", "claimName", volume)
                .running();
        PodJson next = pod("healthy").on("node-1").volume("persistentVolumeClaim", "claimName", volume);
        Manifest attachment = Manifest.attachment(volume, "node-0").with("metadata.creationTimestamp", at(-9000));
        after(
                0,
                0,
                () -> Stream.of(Manifest.claim("shop", volume, volume), old, attachment)
                        .forEach(world::put));
        deleteGracefully(old);
        after(0, 2, () -> create(next));
        after(
                0,
                2,
                () -> event(
                        next,
                        "FailedAttachVolume",
                        "Multi-Attach error for volume \"" + volume
                                + "\" Volume is already exclusively attached to one node"));
        after(5, 90, () -> world.remove(attachment.decoded()));
        after(
                1,
                40,
                () -> world.put(Manifest.attachment(volume, "node-1").with("metadata.creationTimestamp", world.now)));
        after(
                1,
                20,
                () -> event(
                        next, "SuccessfulAttachVolume", "AttachVolume.Attach succeeded for volume \"" + volume + "\""));
        after(1, 200, () -> world.put(next.running()));
    }

    private void lateSecretThenSlowPull() {
        PodJson pod = pod("healthy");
        after(0, 0, () -> create(pod));
        after(
                0,
                2,
                () -> event(
                        pod, "FailedMount", "MountVolume.SetUp failed for volume \"key\" : secret \"key\" not found"));
        after(1, 170, () -> event(pod, "Pulling", "Pulling image"));
        after(60, 1200, () -> world.put(pod.running()));
    }

    private void job() {
        PodJson pod = pod("healthy").ownedBy("Job", "batch").neverRestarts();
        after(0, 0, () -> create(pod));
        after(1, 30, () -> world.put(pod.running()));
        after(1, 30, () -> world.put(pod.waiting("PodInitializing", "")));
        after(1, 30, () -> world.put(pod.exited(0, now())));
        after(1, 30, () -> world.remove(pod.decoded()));
        after(0, 5, () -> create(pod.with("metadata.uid", "again-" + pod.name()).waiting("ContainerCreating", "")));
        after(1, 30, () -> world.put(pod.running()));
    }

    private void regression() {
        PodJson pod = pod("regressing").neverRestarts().exited(0, 1);
        after(0, 0, () -> world.put(pod));
        for (int i = random.nextInt(4); i >= 0; i--) {
            after(0, 30, () -> world.put(pod.phase("Pending")));
            after(0, 2, () -> world.put(pod.phase("Succeeded")));
        }
    }

    private void stuckPods() {
        for (int i = 0; i < 3; i++) {
            PodJson pod = switch (random.nextInt(12)) {
                case 0 -> pod("never").ownedBy("StatefulSet", "db").exited(0, 1);
                case 1 -> pod("never").volume("nfs").exited(0, 1);
                case 2 -> pod("never").running();
                case 3 ->
                    pod("never")
                            .with("metadata.finalizers", List.of("example.com/hold"))
                            .exited(0, 1);
                case 4 -> pod("never").in("kube-system").exited(0, 1);
                case 5 -> pod("never").annotation(Names.REMEDIATE, "false").exited(0, 1);
                default -> pod("deletable").exited(0, 1);
            };
            after(0, 30, () -> world.put(pod.dueToGoAt(now(), 30)));
        }
        if (random.nextBoolean()) {
            String node = "node-" + random.nextInt(NODES);
            after(0, 300, () -> world.put(Manifest.node(node, "Unknown", world.now)));
            int lostAt = time;
            after(10, 200, () -> world.put(Manifest.node(node, "True", world.now)));
            if (time - lostAt >= LOST_AFTER) {
                lostForLong.add(node);
            }
        }
    }

    private void doomedCacheJob() {
        String name = "cache" + serial++;
        Manifest cache = Fledged.cache("shop", name, Map.of(), Fledged.IMAGE)
                .with("metadata.uid", name)
                .with("status", Fledged.status("Succeeded", "Create", at(-60), at(-60)));
        boolean genuine = random.nextBoolean();
        PodJson pod = Fledged.pullPod(name, (genuine ? "failable-" : "never-") + name, "node-0", Fledged.IMAGE)
                .in("shop")
                .with("metadata.uid", "pod-" + name);
        Manifest job =
                Fledged.jobOf(pod, cache.tree()).with("metadata.ownerReferences.0.uid", genuine ? name : "other");
        job.with("metadata.uid", "uid-" + job.name());
        after(0, 0, () -> Stream.of(cache, job).forEach(world::put));
        after(0, 2, () -> create(pod.waiting("ErrImagePull", "manifest unknown")));
    }
}
