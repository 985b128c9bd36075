package io.podstall.features.imagecache;

import io.podstall.model.objects.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A random history of caches, their users and their faults. It is fixed in advance, so it can be played twice. */
final class CacheScript {
    /** Nothing begins after this second, and every fault has ended half as long again after it. */
    private static final int LAST_START = 2400;

    private static final int MAX_JOBS = 5000;

    /** A stretch of seconds in which some cache cannot become ready, whatever podstall does. */
    record Outage(int from, int to) {
        boolean covers(int second) {
            return second >= from && second < to;
        }
    }

    final int nodes;

    /** podstall is not told these, and reads them from the controller's pod. */
    final String controllerFlags;

    final List<String> caches = new ArrayList<>();
    final List<Outage> outages = new ArrayList<>();
    final NavigableMap<Integer, List<Consumer<CacheCluster>>> steps = new TreeMap<>();
    /** The second at which a cache's user purges it, if they do. */
    final Map<String, Integer> purgedAt = new TreeMap<>();

    final Map<String, Integer> joinedAt = new TreeMap<>();

    final int end;

    private final Random random;
    private int serial;
    private int pairs;

    CacheScript(int seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        nodes = seed % 25 == 24
                ? 100 + random.nextInt(150)
                : seed % 5 == 4 ? 20 + random.nextInt(40) : 3 + random.nextInt(8);
        controllerFlags = "cache: {pullDeadline: %s, refreshFrequency: %s}"
                .formatted(random.nextInt(3) == 0 ? "60s" : "5m", random.nextInt(5) == 0 ? "0s" : "15m");
        for (int i = 1 + random.nextInt(5); i > 0; i--) {
            addCache("cache" + i);
        }
        for (int i = random.nextInt(5); i > 0; i--) {
            addFault();
        }
        for (int i = random.nextInt(4); i > 0; i--) {
            addBurst();
        }
        end = 2 * LAST_START + 1800 + pairs;
    }

    private void at(int second, Consumer<CacheCluster> step) {
        steps.computeIfAbsent(second, absent -> new ArrayList<>()).add(step);
    }

    private void addCache(String name) {
        int time = 1 + random.nextInt(LAST_START / 2);
        List<String> images = new ArrayList<>();
        for (int i = 1 + random.nextInt(11);
                i > 0 && (images.isEmpty() || pairs + nodes <= MAX_JOBS - 4 * nodes);
                i--) {
            images.add(image(time));
            pairs += nodes;
        }
        List<String> first = List.copyOf(images);
        at(time, cluster -> cluster.create(name, first));
        caches.add(name);
        for (int i = random.nextInt(3); i > 0; i--) {
            time += 1 + random.nextInt(LAST_START / 4);
            if (random.nextInt(4) == 0) {
                purgedAt.put(name, time);
                at(time, cluster -> cluster.annotate(name, Names.PURGE_CACHE));
                return;
            }
            images.add(image(time));
            if (random.nextBoolean()) {
                images.remove(0);
            }
            List<String> edited = List.copyOf(images);
            at(time, cluster -> cluster.edit(name, edited));
        }
    }

    /** One in twelve is pushed only after the cache names it. */
    private String image(int namedAt) {
        String image = "registry.example/app" + serial++ + (random.nextInt(10) == 0 ? ":latest" : ":1");
        if (random.nextInt(12) == 0) {
            at(0, cluster -> cluster.nodes.notPushed.add(image));
            outage(
                    namedAt,
                    random.nextBoolean() ? 150 : 1200,
                    cluster -> {},
                    cluster -> cluster.nodes.notPushed.remove(image));
        }
        return image;
    }

    private void addFault() {
        int time = 1 + random.nextInt(LAST_START);
        String node = "node-" + random.nextInt(nodes);
        String joining = "joined-" + serial++;
        switch (random.nextInt(7)) {
            case 0, 1 ->
                outage(
                        time,
                        1200,
                        cluster -> cluster.nodes.setUp(node, false),
                        cluster -> cluster.nodes.setUp(node, true));
            case 2 ->
                outage(
                        time,
                        1200,
                        cluster -> cluster.nodes.registryDown = true,
                        cluster -> cluster.nodes.registryDown = false);
            case 3 ->
                outage(time, 200, cluster -> cluster.controller.stop(), cluster -> {
                    cluster.controller.stop();
                    cluster.controller.start();
                });
            case 4 ->
                outage(
                        time,
                        300,
                        cluster -> cluster.controller.losesResults = true,
                        cluster -> cluster.controller.losesResults = false);
            case 5 -> join(time, joining);
            default ->
                at(time, cluster -> cluster.podstall = cluster.podstall == null ? null : cluster.world.replica());
        }
    }

    /** Some nodes join within a minute of each other, as an autoscaler adds them. Half of the bursts leave again. */
    private void addBurst() {
        int from = 1 + random.nextInt(LAST_START);
        int leavesAt = random.nextBoolean() ? from + 120 + random.nextInt(900) : 0;
        for (int i = 1 + random.nextInt(Math.max(3, nodes / 4)); i > 0; i--) {
            String node = "burst-" + serial++;
            join(from + random.nextInt(60), node);
            if (leavesAt > 0) {
                at(leavesAt + random.nextInt(60), cluster -> cluster.nodes.remove(node));
            }
        }
    }

    private void join(int second, String node) {
        joinedAt.put(node, second);
        at(second, cluster -> cluster.nodes.add(node));
    }

    private void outage(int from, int longest, Consumer<CacheCluster> begin, Consumer<CacheCluster> finish) {
        Outage outage = new Outage(from, from + 5 + random.nextInt(longest));
        outages.add(outage);
        at(outage.from(), begin);
        at(outage.to(), finish);
    }
}
