package io.podstall.imagecache;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.Finding;
import io.podstall.model.ImageCache;
import io.podstall.model.Names;
import io.podstall.model.Signal;
import io.podstall.testing.World;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which a repair can harm a controller that has the real one's pace. */
class NeverWorseTest {
    private static final String APP = "registry.example/app:1";
    private static final String OTHER = "registry.example/other:1";
    private static final String SHORT_DEADLINE = "cache: {pullDeadline: 60s, refreshFrequency: 0s}";

    private CacheCluster cluster;

    private void start(int nodes, String... images) {
        cluster = new CacheCluster(CacheCluster.ENFORCE + SHORT_DEADLINE, nodes, true).run(1);
        cluster.create("base", List.of(images));
    }

    private void awaitResult() {
        cluster.runUntil(() -> cluster.status("base").isProcessing());
        cluster.runUntil(() -> cluster.status("base").isOver());
    }

    private static String[] images(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "registry.example/app" + i + ":1")
                .toArray(String[]::new);
    }

    @Test
    void aControllerThatIsDeletingItsJobsIsNotWedgedAndNorIsTheCacheBehindIt() {
        start(40, images(11));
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
        start(40, images(11));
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
        start(3, APP);
        cluster.controller.losesResults = true;
        cluster.run(30).controller.losesResults = false;
        cluster.runUntil(() -> cluster.status("base").hasSucceeded());
        assertThat(cluster.podstall.told).containsExactly("unwedgeCache Done");
    }

    @Test
    void aSuccessThatTheControllerWasTooBusyToRecordIsNoRegression() {
        start(40, images(11));
        cluster.nodes.registryDown = true;
        cluster.run(140).nodes.registryDown = false;
        cluster.runUntil(() -> cluster.status("base").isOver());
        cluster.run(2);

        assertThat(cluster.signal("base").causes()).contains("ResultMissed").doesNotContain("SuccessOverwritten");
    }

    @Test
    void aPurgeThatFailedOnOneDeadNodeSucceedsOnceItIsBack() {
        start(5, APP);
        awaitResult();
        cluster.nodes.setUp("node-0", false);
        cluster.run(60).annotate("base", Names.PURGE_CACHE);
        awaitResult();
        cluster.run(60).nodes.setUp("node-0", true);
        cluster.run(600);

        assertThat(cluster.operations("base")).containsExactly("Create", "Purge", "Purge");
        assertThat(cluster.copies("base")).isZero();
        assertThat(cluster.signal("base").state()).isEqualTo(Signal.State.PURGED);
        assertThat(cluster.cacheFaults()).isEmpty();
    }

    @Test
    void removingAnImageThatWasNeverPulledIsNoFailure() {
        start(3, APP, OTHER);
        cluster.nodes.notPushed.add(OTHER);
        cluster.run(600).edit("base", List.of(APP));
        cluster.run(60);

        assertThat(cluster.status("base").status()).isEqualTo("Failed");
        assertThat(cluster.signal("base").state()).isEqualTo(Signal.State.READY);
        assertThat(cluster.cacheFaults()).isEmpty();
    }

    @Test
    void aSpecThatIsEditedDuringARetryIsRefreshedAfterwards() {
        start(3, APP);
        cluster.nodes.registryDown = true;
        cluster.runUntil(() -> cluster.operations("base").size() == 2);
        cluster.run(5).edit("base", List.of(OTHER));
        awaitResult();
        cluster.nodes.registryDown = false;

        assertThat(cluster.run(30).isWarm("base")).isTrue();
        assertThat(cluster.podstall.told).doesNotContain("retryCache DeleteNotRepeatable");
    }

    @Test
    void anImageThatIsPushedLateArrivesThoughItsJobsWereFailedFast() {
        start(3, APP);
        cluster.nodes.notPushed.add(APP);
        awaitResult();
        cluster.nodes.notPushed.clear();
        assertThat(cluster.second()).isLessThan(30);
        assertThat(cluster.status("base").failures())
                .extracting(ImageCache.Failure::reason)
                .containsOnly("ImageNotFound");

        assertThat(cluster.run(45).status("base").hasSucceeded()).isTrue();
    }

    @Test
    void oneThatIsNeverPushedCostsOneRetryWhichGetsItsWholeDeadline() {
        start(3, APP);
        cluster.nodes.notPushed.add(APP);
        cluster.run(3000);

        assertThat(cluster.operations("base")).containsExactly("Create", "Refresh");
        assertThat(Duration.between(
                        cluster.status("base").startedAt(),
                        cluster.status("base").completedAt()))
                .isGreaterThanOrEqualTo(Duration.ofSeconds(60));
        assertThat(cluster.signal("base").causes()).containsExactly("ImageNotFound");
    }

    @Test
    void withNoPeriodicRefreshAnEditsRefusedPullGetsOneRetryToo() {
        start(3, APP);
        cluster.nodes.notPushed.add(APP);
        cluster.run(600).edit("base", List.of(APP, OTHER));

        assertThat(cluster.run(3000).operations("base")).containsExactly("Create", "Refresh", "Update", "Refresh");
    }

    @Test
    void nothingIsFailedFastThatNoRetryWouldMakeUpFor() {
        cluster = new CacheCluster("remediate: {failCachePod: {mode: enforce}}", 3, true);
        cluster.create("base", List.of(APP));
        cluster.nodes.notPushed.add(APP);
        cluster.run(60).nodes.notPushed.clear();

        assertThat(cluster.run(30).status("base").hasSucceeded()).isTrue();
        assertThat(cluster.world.writes).isEmpty();
    }

    @Test
    void aRetryThatNobodyTakesUpIsNotDoneAndTheControllerIsNamed() {
        start(3, APP);
        cluster.nodes.registryDown = true;
        awaitResult();
        cluster.controller.stop();
        cluster.run(600);

        assertThat(cluster.podstall.told)
                .contains("retryCache ControllerUnresponsive")
                .doesNotContain("retryCache Done");
        assertThat(cluster.podstall.opened).extracting(Finding::cause).containsOnlyOnce("ControllerUnresponsive");

        cluster.nodes.registryDown = false;
        cluster.controller.start();
        assertThat(cluster.run(900).cacheFaults()).isEmpty();
    }

    @Test
    void aNewCacheThatGetsNoStatusNamesTheController() {
        start(3, APP);
        cluster.controller.stop();
        assertThat(cluster.run(59).cacheFaults()).isEmpty();
        assertThat(cluster.run(2).cacheFaults()).containsExactly("ControllerUnresponsive");
    }

    @Test
    void soDoesAPeriodicRefreshThatStopsComing() {
        cluster = new CacheCluster(CacheCluster.ENFORCE, 3, true).run(1);
        cluster.create("base", List.of(APP));
        cluster.run(2000).controller.stop();

        assertThat(cluster.podstall.opened).isEmpty();
        assertThat(cluster.run(750).cacheFaults()).isEmpty();
        assertThat(cluster.run(15).cacheFaults()).containsExactly("ControllerUnresponsive");
    }

    private void losePurgeInARestart() {
        cluster = new CacheCluster(CacheCluster.ENFORCE, 3, true).run(1);
        cluster.create("base", List.of(APP));
        cluster.run(60).annotate("base", Names.PURGE_CACHE);
        cluster.run(1).controller.stop();
        cluster.run(20).controller.start();
        cluster.runUntil(() -> cluster.status("base").hasSucceeded());
    }

    @Test
    void aPurgeThatARestartUndidIsNamedAndMadeAgain() {
        losePurgeInARestart();
        assertThat(cluster.run(2).cacheFaults()).containsExactly("PurgeLost");
        assertThat(cluster.signal("base").state()).isNotEqualTo(Signal.State.READY);

        assertThat(cluster.run(120).copies("base")).isZero();
        assertThat(cluster.cacheFaults()).isEmpty();
    }

    @Test
    void oneThatPodstallDidNotSeeIsLeftToTheUserWhoseAnswerLetsNewNodesWarm() {
        losePurgeInARestart();
        cluster.podstall = cluster.world.replica();
        cluster.run(20).nodes.add("new");
        assertThat(cluster.run(300).cacheFaults()).containsExactly("PurgeLost");
        assertThat(cluster.world.writes).isEmpty();

        cluster.withdraw("base", Names.PURGE_CACHE);
        assertThat(cluster.run(60).isWarm("base")).isTrue();
    }

    @Test
    void aPurgeThatARetrysPullsOvertakeIsMadeAgain() {
        start(3, APP);
        cluster.nodes.registryDown = true;
        awaitResult();
        cluster.nodes.registryDown = false;
        cluster.runUntil(() -> cluster.operations("base").size() == 2);
        cluster.run(3).annotate("base", Names.PURGE_CACHE);

        assertThat(cluster.run(300).copies("base")).isZero();
        assertThat(cluster.operations("base")).containsExactly("Create", "Refresh", "Purge", "Purge");
    }

    @Test
    void theWaitBeforeWarmingIsOnRecord() {
        start(3, APP);
        cluster.run(60).nodes.add("first");
        cluster.run(60).nodes.add("second");
        assertThat(cluster.run(60).podstall.told).containsExactly("retryCache Done", "retryCache TooEarly");
    }

    @Test
    void anEditDoesNotUndoAPurgeThatTheUserRepeated() {
        start(3, APP);
        awaitResult();
        cluster.annotate("base", Names.PURGE_CACHE);
        cluster.run(30).annotate("base", Names.PURGE_CACHE);
        cluster.run(1).edit("base", List.of(APP, OTHER));
        assertThat(cluster.run(300).operations("base")).containsExactly("Create", "Purge", "Purge");
    }

    @Test
    void aPurgeIsNotLostBetweenTheRemovalOfItsAnnotationAndItsReturn() {
        losePurgeInARestart();
        cluster.world.interference = step -> {
            if (step.equals("halfWritten")) {
                cluster.world.interference = later -> {};
                throw World.failure(409);
            }
        };
        assertThat(cluster.run(300).copies("base")).isZero();
        assertThat(cluster.podstall.told).contains("retryCache Changed");
    }

    @Test
    void retriesThatAlwaysOutlastTheRefreshPeriodComeToAnEnd() {
        cluster = new CacheCluster(CacheCluster.ENFORCE + "cache: {pullDeadline: 3m, refreshFrequency: 2m}", 3, true)
                .run(1);
        cluster.create("base", List.of(OTHER));
        cluster.run(250).nodes.notPushed.add(APP);
        cluster.edit("base", List.of(APP));
        assertThat(cluster.run(4000).controller.operations)
                .filteredOn(cluster::isPodstalls)
                .hasSizeBetween(1, 6);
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
    void aSecondLostResultIsRepairedOnlyAfterTheDeadline() {
        cluster = new CacheCluster(CacheCluster.ENFORCE, 3, true).run(1);
        cluster.controller.losesResults = true;
        cluster.create("base", List.of("registry.example/app:latest"));
        cluster.runUntil(() -> cluster.operations("base").size() == 2);

        assertThat(cluster.run(350).operations("base")).hasSize(2);
        assertThat(cluster.run(30).operations("base")).hasSize(3);
    }

    @Test
    void aLostNodeKeepsItsChanceInAnOperationThatWouldTakeLongToRepeat() {
        cluster = new CacheCluster(CacheCluster.ENFORCE, 60, true).run(1);
        cluster.create("base", List.of(images(11)));
        cluster.nodes.setUp("node-0", false);
        cluster.run(300).nodes.setUp("node-0", true);
        cluster.runUntil(() -> cluster.status("base").isOver());

        assertThat(cluster.status("base").hasSucceeded()).isTrue();
        assertThat(cluster.world.writes).isEmpty();
    }

    @Test
    void aLostNodeKeepsItsChanceWhileARefusedPullIsLeftItsDeadline() {
        cluster = new CacheCluster(CacheCluster.ENFORCE, 3, true).run(1);
        cluster.nodes.notPushed.add(APP);
        cluster.create("base", List.of(APP));
        cluster.runUntil(() -> cluster.operations("base").size() == 2);
        int failedAtFirst = cluster.world.writes.size();
        cluster.nodes.setUp("node-0", false);

        assertThat(cluster.run(120).world.writes).hasSize(failedAtFirst);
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

    @Test
    void largeCachesAreWarmedOneAfterAnother() {
        cluster = new CacheCluster(CacheCluster.ENFORCE + SHORT_DEADLINE, 60, true);
        cluster.nodes.preload(images(11));
        cluster.run(1).create("base", List.of(images(11)));
        cluster.create("other", List.of(images(11)));
        cluster.run(200).nodes.add("new");
        cluster.run(20);

        assertThat(cluster.controller.operations)
                .filteredOn(cluster::isPodstalls)
                .hasSize(1);
    }
}
