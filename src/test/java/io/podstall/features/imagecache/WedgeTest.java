package io.podstall.features.imagecache;

import static io.podstall.features.imagecache.CacheCluster.APP;
import static io.podstall.features.imagecache.CacheCluster.OTHER;
import static io.podstall.features.imagecache.CacheCluster.SHORT_DEADLINE;
import static io.podstall.features.imagecache.CacheCluster.creatingBase;
import static io.podstall.features.imagecache.CacheCluster.images;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Finding;
import io.podstall.model.objects.Names;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tells a cache whose result is lost from one whose controller is still at work. */
class WedgeTest {
    private static final String LATEST = "registry.example/app:latest";

    private CacheCluster cluster;

    @Test
    void aControllerThatIsDeletingItsJobsIsNotWedgedAndNorIsTheCacheBehindIt() {
        cluster = creatingBase(40, images(11));
        cluster.nodes.registryDown = true;
        cluster.run(5).create("small", List.of(OTHER));

        cluster.runUntil(
                () -> cluster.status("base").isOver() && cluster.status("small").isOver());

        assertThat(cluster.second()).as("far beyond the deadline").isGreaterThan(300);
        assertThat(cluster.podstall.opened).extracting(Finding::cause).doesNotContain("Wedged");
        assertThat(cluster.controller.operations).noneMatch(operation -> operation.overlaps);
    }

    @Test
    void norIsItToAPodstallThatStartsMeanwhile() {
        cluster = creatingBase(40, images(11));
        cluster.nodes.registryDown = true;
        cluster.run(290).podstall = cluster.world.replica();
        cluster.runUntil(() -> cluster.status("base").isOver());
        assertThat(cluster.operations("base")).containsExactly("Create");
    }

    /** It may be deleting the Jobs of an operation that no status shows, and a list does not show when the last one went. */
    @Test
    void aPodstallThatHasJustStartedWatchesTheControllerBeforeItUnwedges() {
        cluster = new CacheCluster(CacheCluster.ENFORCE + SHORT_DEADLINE, 3, false).run(1);
        cluster.controller.losesResults = true;
        cluster.create("base", List.of(APP));
        cluster.run(600).controller.losesResults = false;
        cluster.podstall = cluster.world.replica();

        assertThat(cluster.run(55).cacheFaults()).containsExactly("Wedged");
        assertThat(cluster.world.writes).isEmpty();
        assertThat(cluster.run(30).status("base").hasSucceeded()).isTrue();
    }

    @Test
    void aResultThatWasLostIsAWedgeAndEndsReady() {
        cluster = creatingBase(3, APP);
        cluster.controller.losesResults = true;
        cluster.run(30).controller.losesResults = false;
        cluster.runUntil(() -> cluster.status("base").hasSucceeded());
        assertThat(cluster.podstall.told).containsExactly("unwedgeCache Done");
    }

    @Test
    void aWedgeIsFoundThoughAnotherCacheNeverLetsTheControllerRest() {
        cluster = new CacheCluster(CacheCluster.ENFORCE + "cache: {pullDeadline: 60s, refreshFrequency: 30s}", 3, true)
                .run(1);
        cluster.nodes.preload(APP);
        cluster.create("base", List.of(APP));
        cluster.controller.losesResults = true;
        cluster.run(20).controller.losesResults = false;
        cluster.create("busy", List.of(OTHER));

        assertThat(cluster.run(300).cacheFaults()).containsExactly("Wedged");
        assertThat(cluster.world.writes)
                .as("as it had no job to show that it has ended")
                .isEmpty();
    }

    @Test
    void andOneThatWasSeenToEndIsRepaired() {
        cluster = new CacheCluster(CacheCluster.ENFORCE + "cache: {refreshFrequency: 30s}", 3, true).run(1);
        cluster.create("base", List.of(APP));
        cluster.controller.losesResults = true;
        cluster.run(20).controller.losesResults = false;
        cluster.create("busy", List.of(OTHER));

        assertThat(cluster.run(100).podstall.told).contains("unwedgeCache Done");
    }

    @Test
    void jobsThatAreLeftShowThatTheControllerHasNotEndedTheOperation() {
        cluster = new CacheCluster(CacheCluster.ENFORCE, 3, true).run(1);
        cluster.create("base", List.of(APP));
        cluster.run(1).controller.stop();
        cluster.run(20).nodes.jobs().forEach(job -> cluster.world.remove(cluster.nodes.podOf(job)));

        assertThat(cluster.run(250).world.writes).isEmpty();
    }

    @Test
    void aLostResultNeedsOneRefreshAndNoSecondToMakeUpForAnOverlap() {
        cluster = creatingBase(3, LATEST);
        cluster.controller.losesResults = true;
        cluster.run(30).controller.losesResults = false;

        assertThat(cluster.run(600).operations("base")).containsExactly("Create", "Refresh");
    }

    @Test
    void cachesThatLoseTheirResultsTogetherDoNotWaitForEachOther() {
        cluster = new CacheCluster(CacheCluster.ENFORCE, 3, true).run(1);
        List<String> caches = IntStream.range(0, 8).mapToObj(i -> "cache" + i).toList();
        cluster.controller.losesResults = true;
        caches.forEach(cache -> cluster.create(cache, List.of(LATEST)));
        cluster.run(30).controller.losesResults = false;
        cluster.run(90);

        assertThat(caches).allMatch(cache -> cluster.status(cache).hasSucceeded());
    }

    @Test
    void theAttemptsOutlastTenMinutesOfLostResults() {
        cluster = creatingBase(3, LATEST);
        cluster.controller.losesResults = true;
        cluster.run(600).controller.losesResults = false;

        assertThat(cluster.run(400).status("base").hasSucceeded()).isTrue();
    }

    /** Without a job that was seen to end, the first operation may be running still, and its jobs may be the ones that go. */
    @Test
    void aSecondLostResultWaitsForTheDeadlineIfTheFirstWasNotSeenToEnd() {
        cluster = new CacheCluster(CacheCluster.ENFORCE, 3, false).run(1);
        cluster.controller.losesResults = true;
        cluster.create("base", List.of(LATEST));
        cluster.run(30).podstall = cluster.world.replica();
        cluster.runUntil(() -> cluster.operations("base").size() == 2);

        assertThat(cluster.run(350).operations("base")).hasSize(2);
        assertThat(cluster.run(30).operations("base")).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRefreshWithNoJobsIsNotWedgedWhileItWaitsBehindOneThatHasEnded(boolean podstallRestarts) {
        cluster = new CacheCluster(CacheCluster.ENFORCE + "cache: {pullDeadline: 60s}", 150, true);
        cluster.nodes.preload(images(11));
        cluster.run(1).create("ahead", List.of(images(11)));
        cluster.create("base", List.of(images(11)));
        cluster.runUntil(() -> cluster.status("ahead").isOver());
        if (podstallRestarts) {
            cluster.podstall = cluster.world.replica();
        } else {
            cluster.annotate("ahead", Names.REFRESH_CACHE);
        }
        cluster.runUntil(() -> cluster.status("base").isOver());

        assertThat(cluster.podstall.opened).isEmpty();
        assertThat(cluster.operations("base")).containsExactly("Create");
    }
}
