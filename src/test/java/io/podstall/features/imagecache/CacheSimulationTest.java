package io.podstall.features.imagecache;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Plays each history with and without podstall. -Dhistories=N plays more, from -DfirstSeed, and target/cache-simulation.txt has the figures. */
@Tag("slow")
class CacheSimulationTest {
    private static final int HISTORIES = Integer.getInteger("histories", 25);
    private static final int NEVER = Integer.MAX_VALUE;

    private static final int FIRST_SEED = Integer.getInteger("firstSeed", 0);
    private static final int SMALL_CLUSTER = 20;
    private static final int NOTICEABLY_LATER = 30;

    /**
     * @param readyAt for each cache, the first second at which it reported success after its nodes had every image for good
     * @param secondsToWarm for each node that joined while there was a cache, until it had every image of every cache
     */
    private record Played(CacheCluster cluster, Map<String, Integer> readyAt, List<Integer> secondsToWarm) {}

    private final List<Integer> secondsSooner = new ArrayList<>();
    private final Set<String> exercised = new TreeSet<>();
    private final List<Integer> warmWith = new ArrayList<>();
    private final List<Integer> warmWithout = new ArrayList<>();
    private final List<Integer> warmInSmallClusters = new ArrayList<>();
    private final List<String> noticeablyLater = new ArrayList<>();
    private int readyOnlyWith;

    private long jobsWith;
    private long jobsWithout;

    private static Played play(CacheScript script, boolean withPodstall) {
        CacheCluster cluster =
                new CacheCluster(CacheCluster.ENFORCE, script.controllerFlags, script.nodes, withPodstall);
        Map<String, Integer> readyAt = new TreeMap<>();
        Map<String, Integer> secondsToWarm = new TreeMap<>();
        for (int second = 0; second < script.end; second++) {
            script.steps.getOrDefault(second, List.of()).forEach(step -> step.accept(cluster));
            cluster.run(1);
            followJoiners(script, cluster, second, secondsToWarm);
            for (String cache : second % 5 == 0 ? script.caches : List.<String>of()) {
                if (cluster.controller.stored(cache) == null || !cluster.isWarm(cache)) {
                    readyAt.put(cache, NEVER);
                } else if (cluster.status(cache).hasSucceeded()) {
                    readyAt.merge(cache, second, Math::min);
                }
            }
        }
        return new Played(cluster, readyAt, List.copyOf(secondsToWarm.values()));
    }

    /** A node that leaves while it is cold counts as never warm. */
    private static void followJoiners(
            CacheScript script, CacheCluster cluster, int second, Map<String, Integer> secondsToWarm) {
        script.joinedAt.forEach((node, joined) -> {
            boolean isCold = secondsToWarm.getOrDefault(node, 0) == NEVER;
            if (second != joined && !(isCold && cluster.nodes.exists(node))) {
                return;
            }
            List<String> wanted = script.caches.stream()
                    .filter(cache -> cluster.controller.stored(cache) != null
                            && second < script.purgedAt.getOrDefault(cache, NEVER))
                    .flatMap(cache -> cluster.controller.stored(cache).groups().get(0).images().stream())
                    .toList();
            if (!wanted.isEmpty()) {
                secondsToWarm.put(node, cluster.nodes.has(node, wanted) ? second - joined : NEVER);
            }
        });
    }

    @Test
    void noHistoryEndsWorseWithPodstall() throws IOException {
        SoftAssertions promises = new SoftAssertions();
        IntStream.range(FIRST_SEED, FIRST_SEED + HISTORIES).parallel().forEach(seed -> {
            CacheScript script = new CacheScript(seed);
            check(promises, "seed " + seed, script, play(script, true), play(script, false));
        });
        Files.writeString(Path.of("target/cache-simulation.txt"), figures());

        promises.assertThat(noticeablyLater)
                .as("caches that are ready over %d s later", NOTICEABLY_LATER)
                .hasSizeLessThanOrEqualTo((secondsSooner.size() + 99) / 100);
        promises.assertAll();
        assertThat(median(warmWith)).isLessThan(median(warmWithout));
        assertThat(exercised).contains("failCachePod Done", "retryCache Done");
        assertThat(secondsSooner).anyMatch(seconds -> seconds > 0);
    }

    private synchronized void check(
            SoftAssertions promises, String seed, CacheScript script, Played with, Played without) {
        checkOperations(promises, seed, script, with.cluster);
        for (String cache : script.caches) {
            compare(promises, seed + ", " + cache, script, cache, with, without);
        }
        exercised.addAll(with.cluster.podstall.told);
        warmWith.addAll(with.secondsToWarm);
        warmInSmallClusters.addAll(script.nodes < SMALL_CLUSTER ? with.secondsToWarm : List.of());
        warmWithout.addAll(without.secondsToWarm);
        jobsWith += with.cluster.controller.jobsMade;
        jobsWithout += without.cluster.controller.jobsMade;
    }

    private static void checkOperations(
            SoftAssertions promises, String seed, CacheScript script, CacheCluster cluster) {
        cluster.controller.operations.stream().filter(cluster::isPodstalls).forEach(operation -> {
            String what = seed + ": podstall's " + operation.type + " of " + operation.cache + " at "
                    + Duration.between(T0, operation.startedAt).toSeconds();
            boolean purged = operation.startedAt.isAfter(at(script.purgedAt.getOrDefault(operation.cache, NEVER)));
            promises.assertThat(operation.overlaps)
                    .as("%s overlaps another", what)
                    .isFalse();
            promises.assertThat(operation.type)
                    .as("%s is what the user last asked for", what)
                    .isEqualTo(purged ? "Purge" : "Refresh");
        });
    }

    private void compare(
            SoftAssertions promises, String what, CacheScript script, String cache, Played with, Played without) {
        if (script.purgedAt.containsKey(cache)) {
            promises.assertThat(with.cluster.copies(cache))
                    .as("%s: images after a purge", what)
                    .isLessThanOrEqualTo(without.cluster.copies(cache));
            return;
        }
        promises.assertThat(with.cluster.copies(cache))
                .as("%s: images", what)
                .isGreaterThanOrEqualTo(without.cluster.copies(cache));
        int aided = with.readyAt.get(cache);
        int unaided = without.readyAt.get(cache);
        if (unaided == NEVER) {
            readyOnlyWith += aided == NEVER ? 0 : 1;
            return;
        }
        secondsSooner.add(unaided - aided);
        if ((long) aided - unaided > NOTICEABLY_LATER) {
            noticeablyLater.add("%s: ready at %d and not %d".formatted(what, aided, unaided));
        }
    }

    private String figures() {
        List<Integer> sooner =
                secondsSooner.stream().filter(seconds -> seconds > 0).sorted().toList();
        List<Integer> later = secondsSooner.stream()
                .filter(seconds -> seconds < 0)
                .map(Math::abs)
                .sorted()
                .toList();
        return """
            histories: %d
            caches ready at the same time: %d
            sooner: %s
            later: %s
            later by over 30 s: %d of %d
            ready only with podstall: %d
            Jobs with podstall, and without: %d, %d
            median seconds until one of %d new nodes is warm, with podstall and without: %d, %d
            the same for the %d that join a small cluster, with podstall: %d
            %s
            """.formatted(
                        HISTORIES,
                        secondsSooner.size() - sooner.size() - later.size(),
                        summary(sooner),
                        summary(later),
                        noticeablyLater.size(),
                        secondsSooner.size(),
                        readyOnlyWith,
                        jobsWith,
                        jobsWithout,
                        warmWith.size(),
                        median(warmWith),
                        median(warmWithout),
                        warmInSmallClusters.size(),
                        median(warmInSmallClusters),
                        String.join("\n", noticeablyLater));
    }

    private static int median(List<Integer> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }

    private static String summary(List<Integer> sorted) {
        return sorted.isEmpty()
                ? "0"
                : "%d, by a median of %d s and at most %d s"
                        .formatted(sorted.size(), sorted.get(sorted.size() / 2), sorted.get(sorted.size() - 1));
    }
}
