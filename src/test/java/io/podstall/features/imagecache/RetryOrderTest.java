package io.podstall.features.imagecache;

import static io.podstall.features.imagecache.CacheCluster.APP;
import static io.podstall.features.imagecache.CacheCluster.OTHER;
import static io.podstall.features.imagecache.CacheCluster.images;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.objects.Names;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Which cache's retry goes first, since all share the controller's one queue. */
class RetryOrderTest {
    private CacheCluster cluster;

    private List<String> ownOperationsSince(Instant time) {
        return cluster.controller.operations.stream()
                .filter(operation -> !operation.startedAt.isBefore(time) && cluster.isPodstalls(operation))
                .map(operation -> operation.type + " " + operation.cache)
                .toList();
    }

    private void purgeWhileANodeIsDown() {
        cluster = new CacheCluster(CacheCluster.ENFORCE, 20, true).run(1);
        cluster.create("old", List.of(images(10)));
        cluster.run(200).nodes.setUp("node-0", false);
        cluster.run(60).annotate("old", Names.PURGE_CACHE);
        cluster.run(200).create("base", List.of(APP));
    }

    @Test
    void aNodeThatIsBackGetsItsImagesBeforeItIsPurged() {
        purgeWhileANodeIsDown();
        cluster.run(100).nodes.setUp("node-0", true);
        Instant back = cluster.world.now;
        cluster.run(200);

        assertThat(ownOperationsSince(back)).containsExactly("Refresh base", "Purge old");
        assertThat(cluster.copies("old")).isZero();
    }

    @Test
    void aLargePurgeLetsThePeriodicRefreshGoFirst() {
        purgeWhileANodeIsDown();
        cluster.run(850 - cluster.second()).nodes.setUp("node-0", true);
        cluster.run(300);

        assertThat(ownOperationsSince(at(900))).containsExactly("Purge old");
        assertThat(cluster.copies("old")).isZero();
    }

    @Test
    void soDoesOneThatARestartOfTheControllerUndid() {
        cluster = new CacheCluster(CacheCluster.ENFORCE, 20, true).run(1);
        cluster.create("old", List.of(images(10)));
        cluster.create("base", List.of(APP));
        cluster.run(200).annotate("old", Names.PURGE_CACHE);
        cluster.run(1).controller.stop();
        cluster.controller.start();
        cluster.podstall.leads = false;
        cluster.run(850).podstall.leads = true;

        assertThat(cluster.run(45).world.writes).isEmpty();
        assertThat(cluster.run(300).copies("old")).isZero();
    }

    @Test
    void aLargeOperationIsNotEndedEarlyInFrontOfAnotherCachesJobs() {
        cluster = new CacheCluster(CacheCluster.ENFORCE, 40, true).run(1);
        cluster.create("large", List.of(images(10)));
        cluster.create(
                "base",
                IntStream.range(0, 10)
                        .mapToObj(i -> "registry.example/base" + i + ":1")
                        .toList());
        cluster.run(1).nodes.remove("node-9");
        cluster.runUntil(() -> cluster.copies("base") == 390);

        assertThat(cluster.status("large").isProcessing()).isTrue();
        assertThat(cluster.second()).as("five Jobs a second, and a pull").isLessThan(800 / 5 + 20);
        assertThat(cluster.run(500).status("large").hasSucceeded()).isTrue();
    }

    @Test
    void anEditThatARetryDisplacedGoesBeforeAnotherCachesRetry() {
        cluster = new CacheCluster(CacheCluster.ENFORCE, 20, true).run(1);
        cluster.create("first", List.of("registry.example/first:latest", "registry.example/second:latest"));
        cluster.run(60)
                .create(
                        "large",
                        List.of(
                                "registry.example/a:latest",
                                "registry.example/b:latest",
                                "registry.example/c:latest",
                                "registry.example/d:latest"));
        cluster.run(120).nodes.add("new");
        cluster.runUntil(() -> cluster.status("first").isProcessing());
        cluster.run(2).edit("first", List.of("registry.example/first:latest", "registry.example/second:latest", OTHER));
        Instant edited = cluster.world.now;
        cluster.run(200);

        assertThat(ownOperationsSince(edited)).containsExactly("Refresh first", "Refresh large");
    }
}
