package io.podstall.features.imagecache;

import static io.podstall.testing.Scene.T0;

import io.podstall.model.objects.Change;
import io.podstall.model.objects.ContainerState;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Truth;
import io.podstall.testing.Fledged;
import io.podstall.testing.PodJson;
import io.podstall.testing.World;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A double of kube-fledged 0.10's controller, on the clock of a {@link World}. Like the real one it has a single queue that
 * takes ten items a second, a single client that makes five requests a second, and a single lock, which it holds while it
 * lists Events and deletes Jobs. It keeps its results by Job and not by operation, so operations that overlap are mixed.
 */
final class FledgedDouble {
    static final String NAMESPACE = "caches";

    /** An operation, from the status that announces it until its result is written or lost. */
    static final class Operation {
        final String cache;
        final String type;
        final Instant startedAt;
        /** Another of the same cache was running. */
        final boolean overlaps;

        private Instant deadline;

        Operation(String cache, String type, Instant startedAt, boolean overlaps) {
            this.cache = cache;
            this.type = type;
            this.startedAt = startedAt;
            this.overlaps = overlaps;
        }
    }

    /** One with no image ends its operation's items, and starts the deadline. */
    private record Item(Operation operation, String image, Node node, boolean deletes, long dueMillis) {}

    private static final class Entry {
        final Item item;
        boolean awaited;
        Object failure;

        Entry(Item item, boolean awaited) {
            this.item = item;
            this.awaited = awaited;
        }

        void end(boolean succeeded, String reason, String message) {
            awaited = false;
            failure = succeeded ? null : Fledged.failure(item.node.hostname(), reason, message);
        }
    }

    private final World world;
    private final SimulatedNodes nodes;
    private final CacheSettings flags;
    private final Map<String, ImageCache> caches = new TreeMap<>();
    private final Deque<Item> queue = new ArrayDeque<>();
    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final List<Operation> running = new ArrayList<>();
    private final Deque<Pod> unrecorded = new ArrayDeque<>();
    /** The requests that the holder of the lock has left to make. */
    private final Deque<Runnable> locked = new ArrayDeque<>();

    private int cursor;
    private int tokens;
    private long queueFreeMillis;
    private boolean up = true;
    private Instant refreshAt;

    final List<Operation> operations = new ArrayList<>();
    int jobsMade;
    /** Its webhook fails closed, and a result that it cannot write is lost. */
    boolean losesResults;

    /** Negative if the kubelet is slow to report its pod. */
    int secondsFromReadyToRefresh = 2;

    FledgedDouble(World world, SimulatedNodes nodes, CacheSettings flags) {
        this.world = world;
        this.nodes = nodes;
        this.flags = flags;
        run();
    }

    void stop() {
        up = false;
        Stream.of(queue, running, unrecorded, locked).forEach(Collection::clear);
    }

    void start() {
        watch();
        entries.clear();
        nodes.jobs().forEach(nodes::deleteJob);
        for (ImageCache cache : List.copyOf(caches.values())) {
            if (cache.operation().isProcessing()) {
                write(
                        cache.subject().name(),
                        Fledged.status("Aborted", "", cache.operation().startedAt(), world.now));
            }
        }
        watch();
        up = true;
        run();
        List.copyOf(caches.values()).stream()
                .filter(cache -> cache.operation().status().isEmpty())
                .forEach(cache -> begin("Create", cache, cache));
    }

    /** Its pod is usually Ready a moment before its caches have synced and it first refreshes. */
    private void run() {
        refreshAt = world.now;
        PodJson pod = PodJson.pod("kubefledged-controller")
                .in("kube-fledged")
                .image("senthilrch/kubefledged-controller:v0.10.0")
                .with(
                        "spec.containers.0.args",
                        List.of(
                                "--image-pull-deadline-duration="
                                        + flags.pullDeadline().toSeconds() + "s",
                                "--image-cache-refresh-frequency="
                                        + flags.refreshFrequency().toSeconds() + "s"))
                .running();
        long second = Duration.between(T0, world.now).toSeconds();
        world.put(pod.ready(false, second - secondsFromReadyToRefresh - 1));
        world.put(pod.ready(true, second - secondsFromReadyToRefresh));
    }

    /** One second of work. */
    void step() {
        watch();
        if (!up) {
            return;
        }
        if (!flags.refreshFrequency().isZero() && !world.now.isBefore(refreshAt)) {
            refreshAt = refreshAt.plus(flags.refreshFrequency());
            caches.keySet().stream()
                    .map(this::stored)
                    .filter(cache ->
                            cache.operation().isOver() && !cache.operation().isPurge())
                    .forEach(cache -> begin("Refresh", cache, cache));
        }
        tokens = Math.min(10, tokens + 5);
        boolean wasLocked = !locked.isEmpty();
        makeLockedRequests();
        // An operation whose deadline passed under the lock takes it before the results that came meanwhile are
        // recorded.
        if (wasLocked) {
            finishNext();
        }
        while (locked.isEmpty() && !unrecorded.isEmpty()) {
            record(unrecorded.poll());
        }
        finishNext();
        makeLockedRequests();
        while (locked.isEmpty()
                && tokens > 0
                && !queue.isEmpty()
                && queue.peek().dueMillis <= world.now.toEpochMilli()) {
            work(queue.poll());
        }
    }

    private void watch() {
        for (List<Change> changes = world.changes(); cursor < changes.size(); cursor++) {
            if (changes.get(cursor) instanceof Change.Put put && put.object() instanceof ImageCache cache) {
                ImageCache before = caches.put(cache.subject().name(), cache);
                if (up) {
                    changed(before, cache);
                }
            } else if (up
                    && changes.get(cursor) instanceof Change.Put put
                    && put.object() instanceof Pod pod
                    && pod.phase().isTerminal()) {
                unrecorded.add(pod);
            }
        }
    }

    private void changed(ImageCache before, ImageCache after) {
        if (before == null) {
            begin("Create", after, after);
            return;
        }
        boolean edited = !before.groups().equals(after.groups());
        Predicate<String> appears = annotation -> has(after, annotation) && !has(before, annotation);
        String type = appears.test(Names.PURGE_CACHE)
                ? "Purge"
                : appears.test(Names.REFRESH_CACHE) ? "Refresh" : edited ? "Update" : "";
        if (!type.isEmpty() && !(edited && before.operation().isProcessing())) {
            begin(type, before, after);
        }
    }

    /** podstall's record counts its stand-in as the purge annotation, which the controller does not. */
    private static boolean has(ImageCache cache, String annotation) {
        return cache.triggers().contains(annotation)
                && !(annotation.equals(Names.PURGE_CACHE) && cache.triggers().contains(Names.PURGE_PENDING));
    }

    private void begin(String type, ImageCache before, ImageCache cache) {
        String name = cache.subject().name();
        Operation operation =
                new Operation(name, type, world.now, running.stream().anyMatch(other -> other.cache.equals(name)));
        operations.add(operation);
        running.add(operation);
        write(name, Fledged.status("Processing", type, world.now, null));
        for (Node node : world.all(Node.class).filter(cache::selects).toList()) {
            cache.groups().get(0).images().forEach(image -> enqueue(operation, image, node, type.equals("Purge")));
            before.groups().get(0).images().stream()
                    .filter(image -> !cache.lists(image))
                    .forEach(image -> enqueue(operation, image, node, true));
        }
        enqueue(operation, "", null, false);
    }

    /** The first hundred items pass at once. */
    private void enqueue(Operation operation, String image, Node node, boolean deletes) {
        queueFreeMillis = Math.max(queueFreeMillis, world.now.toEpochMilli() - 100 * 100) + 100;
        queue.add(new Item(operation, image, node, deletes, queueFreeMillis));
    }

    private void work(Item item) {
        if (item.image.isEmpty()) {
            item.operation.deadline = world.now.plus(flags.pullDeadline());
        } else if (item.deletes
                || item.image.endsWith(":latest")
                || item.node.images().has(item.image) != Truth.TRUE) {
            tokens--;
            String job = item.operation.cache + "-" + jobsMade++;
            entries.put(job, new Entry(item, true));
            nodes.createJob(item.operation.cache, job, item.image, item.node.name(), item.deletes);
        } else {
            entries.put("none-" + item.dueMillis, new Entry(item, false));
        }
    }

    private void record(Pod pod) {
        Entry entry = entries.get(pod.traits().cacheJob().job().name());
        if (entry != null && mainState(pod) instanceof ContainerState.Terminated ended) {
            entry.end(
                    pod.phase() == Phase.SUCCEEDED,
                    ended.reason(),
                    ended.ran() ? nodes.terminationLog(pod) : ended.message());
        } else if (entry != null) {
            entry.end(false, "", "");
        }
    }

    private void finishNext() {
        for (Operation operation : running) {
            if (locked.isEmpty()
                    && operation.deadline != null
                    && (!world.now.isBefore(operation.deadline)
                            || entries.values().stream()
                                    .noneMatch(entry ->
                                            entry.awaited && entry.item.operation.cache.equals(operation.cache)))) {
                finish(operation);
            }
        }
    }

    private void finish(Operation operation) {
        operation.deadline = null;
        Map<String, Entry> own = new LinkedHashMap<>(entries);
        own.values().removeIf(entry -> !entry.item.operation.cache.equals(operation.cache));
        own.forEach((job, entry) -> {
            if (entry.awaited) {
                locked.add(() -> expire(job, entry));
            }
        });
        own.keySet().stream()
                .filter(job -> !job.startsWith("none-"))
                .forEach(job -> locked.add(() -> nodes.deleteJob(job)));
        locked.add(() -> {
            entries.keySet().removeAll(own.keySet());
            running.remove(operation);
            if (!losesResults) {
                writeResult(operation.cache, own.values());
            }
        });
    }

    /** A pod that has finished unrecorded is a failure with no reason. */
    private void expire(String job, Entry entry) {
        Pod pod = nodes.podOf(job);
        if (pod == null) {
            entry.end(false, "No pods matched job " + job, "");
        } else if (mainState(pod) instanceof ContainerState.Waiting waiting) {
            entry.end(false, waiting.reason(), waiting.message());
        } else {
            boolean pending = pod.phase() == Phase.PENDING;
            entry.end(false, pending ? "Pending" : "", pending ? "Check if node is ready" : "");
        }
    }

    /** Under the reason and start time of whichever operation began last. */
    private void writeResult(String name, Collection<Entry> results) {
        ImageCache.Operation latest = stored(name).operation();
        Map<String, List<Object>> failures = results.stream()
                .filter(entry -> entry.failure != null)
                .collect(Collectors.groupingBy(
                        entry -> entry.item.image, Collectors.mapping(entry -> entry.failure, Collectors.toList())));
        Map<String, Object> status = Fledged.status(
                results.isEmpty() ? "NoImagesPulledOrDeleted" : failures.isEmpty() ? "Succeeded" : "Failed",
                "",
                latest.startedAt(),
                world.now);
        status.putAll(Map.of("reason", latest.reason(), "failures", failures));
        write(name, status);
        String served = latest.isPurge() ? Names.PURGE_CACHE : latest.isRefresh() ? Names.REFRESH_CACHE : "";
        if (stored(name).triggers().contains(served)) {
            world.edit(ResourceKind.IMAGE_CACHE, NAMESPACE + "/" + name, cache -> cache.annotation(served, null));
        }
    }

    private void makeLockedRequests() {
        for (; tokens > 0 && !locked.isEmpty(); tokens--) {
            locked.poll().run();
        }
    }

    private static ContainerState mainState(Pod pod) {
        return pod.containers().get(pod.containers().size() - 1).state();
    }

    ImageCache stored(String name) {
        return (ImageCache) world.get(ResourceKind.IMAGE_CACHE, NAMESPACE + "/" + name);
    }

    private void write(String name, Object status) {
        world.edit(ResourceKind.IMAGE_CACHE, NAMESPACE + "/" + name, cache -> cache.with("status", status));
    }
}
