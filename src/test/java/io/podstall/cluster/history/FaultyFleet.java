package io.podstall.cluster.history;

import static io.podstall.testing.Scene.at;

import io.podstall.codec.Json;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Resource;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A cluster whose pods are replaced all day, and in which faults begin, spread and end. It knows which fault stops each pod. */
final class FaultyFleet {
    private static final int NODES = 40;
    private static final int APPS = 24;
    private static final int REPLICAS = 3;

    enum Sort {
        BAD_TAG("ImageNotFound"),
        NETWORK("NetworkPluginFailed"),
        REGISTRY("RegistryUnreachable"),
        BUG("ExitedWithError"),
        DNS("ExitedWithError"),
        EVICTIONS("StorageLimitExceeded"),
        BUSY_VOLUMES("VolumeTeardown");

        final String cause;

        Sort(String cause) {
            this.cause = cause;
        }
    }

    /** Compared by identity. Times are seconds. */
    static final class Fault {
        final Sort sort;
        final long from;
        final long until;
        final Set<Integer> apps = new HashSet<>();
        final Set<Integer> nodes = new HashSet<>();

        /** An eviction left no trace, since no replica ran. The next ones are too far apart to be a series. */
        boolean wentUnseen;

        Fault(Sort sort, long from, long until) {
            this.sort = sort;
            this.from = from;
            this.until = until;
        }

        @Override
        public String toString() {
            return sort + " from " + from + " to " + until;
        }
    }

    private static final class Replica {
        String name;
        int app;
        int node;
        long createdAt;
        int restarts;
        Fault fault;
        Resource pod;
        Resource event;
    }

    private final Random random;
    private final List<Resource> nodes = new ArrayList<>();
    private final List<Replica> replicas = new ArrayList<>();
    private final List<Fault> active = new ArrayList<>();
    private final Map<String, Fault> causes = new HashMap<>();
    private final List<Change> news = new ArrayList<>();
    private int serial;
    private long now = -90_000;

    FaultyFleet(Random random) {
        this.random = random;
        for (int n = 0; n < NODES; n++) {
            nodes.add(Manifest.node("node-" + n, "True", at(now))
                    .label("karpenter.sh/nodepool", "pool-" + n / 10)
                    .decoded());
        }
        IntStream.range(0, APPS * REPLICAS).forEach(i -> create(i % APPS));
        news.clear();
    }

    /** The latest fault of the pod, or of the workload whose pods are evicted. Null if it had none. */
    Fault faultOf(String uid) {
        return causes.get(uid);
    }

    void nobodyWatches() {
        active.stream().filter(this::evictsNow).forEach(fault -> fault.wentUnseen = true);
    }

    private boolean evictsNow(Fault fault) {
        long age = now - fault.from;
        return fault.sort == Sort.EVICTIONS && (age <= 20 || age % 900 == 0);
    }

    /** What a list gives now. */
    Stream<Resource> objects() {
        return Stream.concat(
                nodes.stream(),
                replicas.stream().flatMap(one -> Stream.of(one.pod, one.event)).filter(Objects::nonNull));
    }

    /** Moves on to the given second, and returns what a watch gives. */
    List<Change> advanceTo(long second, boolean mayBreak) {
        now = second;
        news.clear();
        active.stream().filter(fault -> fault.until <= now).toList().forEach(this::end);
        if (mayBreak && oneIn(200)) {
            begin(Sort.values()[random.nextInt(Sort.values().length)]);
        }
        active.forEach(this::goOn);
        if (oneIn(4)) {
            replace(any(replicas));
        }
        return List.copyOf(news);
    }

    private void begin(Sort sort) {
        if (active.stream().anyMatch(other -> other.sort == sort && sort != Sort.BUG)) {
            return;
        }
        long length = 600L + random.nextInt(sort == Sort.BUG ? 40_000 : 7200);
        Fault fault = new Fault(sort, now, now + length);
        fault.apps.add(random.nextInt(APPS));
        fault.nodes.add(random.nextInt(NODES));
        active.add(fault);
        if (sort == Sort.BAD_TAG || sort == Sort.BUG) {
            replace(any(ofApps(fault)));
        } else if (sort == Sort.DNS) {
            replicas.stream().filter(one -> one.fault == null).forEach(one -> fail(one, fault));
        }
    }

    private void goOn(Fault fault) {
        switch (fault.sort) {
            case BAD_TAG -> {
                // A second workload takes up the image, or a pod that still served is replaced.
                if (oneIn(300)) {
                    fault.apps.add((fault.apps.iterator().next() + 6) % APPS);
                } else if (oneIn(40)) {
                    replace(any(ofApps(fault)));
                }
            }
            case NETWORK -> {
                if (oneIn(15)) {
                    fault.nodes.add((any(List.copyOf(fault.nodes)) + 1) % NODES);
                }
            }
            case BUG, DNS ->
                replicas.stream()
                        .filter(one -> one.fault == fault && (now - fault.from) % 300 == 0)
                        .forEach(one -> fail(one, fault));
            case EVICTIONS -> evictIfDue(fault);
            case REGISTRY, BUSY_VOLUMES -> {}
        }
    }

    /** A DaemonSet deletes the evicted pod at once, and soon waits a quarter of an hour between its tries. */
    private void evictIfDue(Fault fault) {
        if (evictsNow(fault)) {
            Resource pod = PodJson.pod("logs-" + ++serial)
                    .in("logging")
                    .ownedBy("DaemonSet", "logs")
                    .evicted(now)
                    .decoded();
            causes.put("logging/logs", fault);
            news.addAll(List.of(new Change.Put(pod), new Change.Remove(pod)));
        }
    }

    private void end(Fault fault) {
        active.remove(fault);
        for (Replica one : replicas.stream().filter(any -> any.fault == fault).toList()) {
            if (fault.sort == Sort.BUSY_VOLUMES) {
                remove(one);
            } else if (fault.sort == Sort.BAD_TAG || fault.sort == Sort.BUG) {
                replace(one);
            } else {
                start(one);
            }
        }
    }

    private void replace(Replica old) {
        if (isStuck(old)) {
            return;
        }
        Optional<Fault> busy = active.stream()
                .filter(fault -> fault.sort == Sort.BUSY_VOLUMES
                        && old.fault == null
                        && old.node / 10 == fault.nodes.iterator().next() / 10)
                .findFirst();
        busy.ifPresentOrElse(fault -> fail(old, fault), () -> remove(old));
        create(old.app);
    }

    private static boolean isStuck(Replica one) {
        return one.fault != null && one.fault.sort == Sort.BUSY_VOLUMES;
    }

    private void remove(Replica one) {
        replicas.remove(one);
        news.add(new Change.Remove(one.pod));
    }

    private void create(int app) {
        Replica one = new Replica();
        one.name = "app" + app + "-" + ++serial;
        one.app = app;
        one.node = random.nextInt(NODES);
        one.createdAt = now;
        replicas.add(one);
        start(one);
    }

    /** It meets the fault at the earliest step of its start, if any. */
    private void start(Replica one) {
        one.fault = null;
        one.event = null;
        Stream.of(Sort.NETWORK, Sort.REGISTRY, Sort.BAD_TAG, Sort.BUG, Sort.DNS)
                .filter(sort -> one.restarts == 0 || sort == Sort.DNS)
                .flatMap(sort -> active.stream().filter(fault -> fault.sort == sort && hits(fault, one)))
                .findFirst()
                .ifPresentOrElse(fault -> fail(one, fault), () -> put(one, running(one)));
    }

    private static boolean hits(Fault fault, Replica one) {
        return switch (fault.sort) {
            case NETWORK -> fault.nodes.contains(one.node);
            case BAD_TAG -> fault.apps.contains(one.app) && one.pod == null;
            case BUG -> fault.apps.contains(one.app);
            default -> true;
        };
    }

    private void fail(Replica one, Fault fault) {
        one.fault = fault;
        causes.put("uid-" + one.name, fault);
        PodJson pod = pod(one);
        switch (fault.sort) {
            case BAD_TAG ->
                put(one, pod.image("registry.example/shared:typo").waiting("ErrImagePull", "manifest unknown"));
            case REGISTRY ->
                put(one, pod.waiting("ErrImagePull", "dial tcp 192.0.2.4:443: connect: connection refused"));
            case NETWORK -> {
                put(one, pod);
                one.event = pod.event("FailedCreatePodSandBox", "plugin type=\"calico\" failed (add)", now, now)
                        .decoded();
                news.add(new Change.Put(one.event));
            }
            case BUG, DNS -> {
                one.restarts = Math.max(4, one.restarts + 1);
                put(
                        one,
                        crashed(one, pod.waiting("CrashLoopBackOff", "back-off 5m0s restarting failed container"))
                                .ready(false, fault.from));
            }
            default ->
                put(
                        one,
                        pod.phase("Failed")
                                .state("terminated", "exitCode", 137, "reason", "Error", "finishedAt", at(now))
                                .dueToGoAt(now, 30));
        }
    }

    private PodJson running(Replica one) {
        PodJson pod =
                pod(one).phase("Running").state("running", "startedAt", at(now)).ready(true, now);
        return one.restarts == 0 ? pod : crashed(one, pod);
    }

    private PodJson crashed(Replica one, PodJson pod) {
        return pod.phase("Running")
                .with("status.containerStatuses.0.restartCount", one.restarts)
                .with(
                        "status.containerStatuses.0.lastState.terminated",
                        Json.object(
                                "reason", "Error", "exitCode", 1, "startedAt", at(now - 2), "finishedAt", at(now - 1)));
    }

    private static PodJson pod(Replica one) {
        return PodJson.pod(one.name)
                .in("team-" + one.app % 6)
                .on("node-" + one.node)
                .ownedBy("ReplicaSet", "app" + one.app + "-abc")
                .label("pod-template-hash", "abc")
                .image("registry.example/app" + one.app + ":1")
                .with("metadata.creationTimestamp", at(one.createdAt))
                .with("status.startTime", at(one.createdAt));
    }

    private void put(Replica one, PodJson pod) {
        one.pod = pod.decoded();
        news.add(new Change.Put(one.pod));
    }

    /** Whether the pod is still there, and still stopped by the fault. */
    boolean suffers(String uid, Fault fault) {
        return fault.sort == Sort.EVICTIONS
                ? active.contains(fault) && !fault.wentUnseen
                : replicas.stream()
                        .anyMatch(one ->
                                one.fault == fault && one.pod.subject().uid().equals(uid));
    }

    private List<Replica> ofApps(Fault fault) {
        return replicas.stream().filter(one -> fault.apps.contains(one.app)).toList();
    }

    private <T> T any(List<T> among) {
        return among.get(random.nextInt(among.size()));
    }

    private boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }
}
