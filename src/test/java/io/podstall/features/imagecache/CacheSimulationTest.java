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

/** Plays each history with and without podstall. -Dhistories=N plays more, and target/cache-simulation.txt has the figures. */
@Tag("slow")
class CacheSimulationTest {
    private static final int HISTORIES = Integer.getInteger("histories", 25);
    private static final int NEVER = Integer.MAX_VALUE;

    private static final long FIRST_BACKOFF =
            ImageCacheModule.RETRY_AFTER.fallback().toSeconds();
    private static final long LAST_BACKOFF = FIRST_BACKOFF << (ImageCacheModule.RETRY_ATTEMPTS.fallback() - 1);

    /** @param readyAt for each cache, the first second at which it reported success after its nodes had every image for good */
    private record Played(CacheCluster cluster, Map<String, Integer> readyAt) {}

    private final List<Integer> secondsSooner = new ArrayList<>();
    private final Set<String> exercised = new TreeSet<>();
    private int readyOnlyWith;

    private long jobsWith;
    private long jobsWithout;

    private static Played play(CacheScript script, boolean withPodstall) {
        CacheCluster cluster = new CacheCluster(script.configuration, script.nodes, withPodstall);
        Map<String, Integer> readyAt = new TreeMap<>();
        for (int second = 0; second < script.end; second++) {
            script.steps.getOrDefault(second, List.of()).forEach(step -> step.accept(cluster));
            cluster.run(1);
            for (String cache : second % 5 == 0 ? script.caches : List.<String>of()) {
                if (cluster.controller.stored(cache) == null || !cluster.isWarm(cache)) {
                    readyAt.put(cache, NEVER);
                } else if (cluster.status(cache).hasSucceeded()) {
                    readyAt.merge(cache, second, Math::min);
                }
            }
        }
        return new Played(cluster, readyAt);
    }

    @Test
    void noHistoryEndsWorseWithPodstall() throws IOException {
        SoftAssertions promises = new SoftAssertions();
        IntStream.range(0, HISTORIES).parallel().forEach(seed -> {
            CacheScript script = new CacheScript(seed);
            check(promises, "seed " + seed, script, play(script, true), play(script, false));
        });
        Files.writeString(Path.of("target/cache-simulation.txt"), figures());

        promises.assertAll();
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
        promises.assertThat((long) aided - unaided)
                .as("%s: seconds later, ready at %d and not %d", what, aided, unaided)
                .isLessThanOrEqualTo(LAST_BACKOFF);
        // An outage that begins during a short delay makes it a long one. Nothing else may.
        long outsideOutages = IntStream.range(unaided, Math.min(aided, script.end))
                .filter(second -> script.outages.stream().noneMatch(outage -> outage.covers(second)))
                .count();
        promises.assertThat(outsideOutages)
                .as("%s: seconds later outside outages, ready at %d and not %d", what, aided, unaided)
                .isLessThanOrEqualTo(LAST_BACKOFF / 2);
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
            later by more than the first backoff: %s
            ready only with podstall: %d
            Jobs with podstall, and without: %d, %d
            """.formatted(
                HISTORIES,
                secondsSooner.size() - sooner.size() - later.size(),
                summary(sooner),
                summary(later),
                later.stream().filter(seconds -> seconds > FIRST_BACKOFF).toList(),
                readyOnlyWith,
                jobsWith,
                jobsWithout);
    }

    private static String summary(List<Integer> sorted) {
        return sorted.isEmpty()
                ? "0"
                : "%d, by a median of %d s and at most %d s"
                        .formatted(sorted.size(), sorted.get(sorted.size() / 2), sorted.get(sorted.size() - 1));
    }
}
