package io.podstall.features.imagecache;

import static io.podstall.features.imagecache.CacheCluster.APP;
import static io.podstall.features.imagecache.CacheCluster.OTHER;
import static io.podstall.features.imagecache.CacheCluster.SHORT_DEADLINE;
import static io.podstall.features.imagecache.CacheCluster.creatingBase;
import static io.podstall.features.imagecache.CacheCluster.images;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Signal;
import io.podstall.model.objects.Names;
import io.podstall.testing.World;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The ways in which a repair can harm a controller that has the real one's pace. */
class NeverWorseTest {
    private CacheCluster cluster;

    private void awaitResult() {
        cluster.runUntil(() -> cluster.status("base").isProcessing());
        cluster.runUntil(() -> cluster.status("base").isOver());
    }

    @Test
    void aSuccessThatTheControllerWasTooBusyToRecordIsNoRegression() {
        cluster = creatingBase(40, images(11));
        cluster.nodes.registryDown = true;
        cluster.run(140).nodes.registryDown = false;
        cluster.runUntil(() -> cluster.status("base").isOver());
        cluster.run(2);

        assertThat(cluster.signal("base").causes()).contains("ResultMissed").doesNotContain("SuccessOverwritten");
    }

    @Test
    void aPurgeThatFailedOnOneDeadNodeSucceedsOnceItIsBack() {
        cluster = creatingBase(5, APP);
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
        cluster = creatingBase(3, APP, OTHER);
        cluster.nodes.notPushed.add(OTHER);
        cluster.run(600).edit("base", List.of(APP));
        cluster.run(60);

        assertThat(cluster.status("base").status()).isEqualTo("Failed");
        assertThat(cluster.signal("base").state()).isEqualTo(Signal.State.READY);
        assertThat(cluster.cacheFaults()).isEmpty();
    }

    @Test
    void aSpecThatIsEditedDuringARetryIsRefreshedAfterwards() {
        cluster = creatingBase(3, APP);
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
        cluster = creatingBase(3, APP);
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
        cluster = creatingBase(3, APP);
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
        cluster = creatingBase(3, APP);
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
        cluster = creatingBase(3, APP);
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
        cluster = creatingBase(3, APP);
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
        cluster.world.ledger = "";
        cluster.podstall = cluster.world.replica();
        cluster.run(20).nodes.add("new");
        assertThat(cluster.run(300).cacheFaults()).containsExactly("PurgeLost");
        assertThat(cluster.world.writes).isEmpty();

        cluster.withdraw("base", Names.PURGE_CACHE);
        assertThat(cluster.run(60).isWarm("base")).isTrue();
    }

    @Test
    void aPurgeThatARetrysPullsOvertakeIsMadeAgain() {
        cluster = creatingBase(3, APP);
        cluster.nodes.registryDown = true;
        awaitResult();
        cluster.nodes.registryDown = false;
        cluster.runUntil(() -> cluster.operations("base").size() == 2);
        cluster.run(3).annotate("base", Names.PURGE_CACHE);

        assertThat(cluster.run(300).copies("base")).isZero();
        assertThat(cluster.operations("base")).containsExactly("Create", "Refresh", "Purge", "Purge");
    }

    @Test
    void anEditDoesNotUndoAPurgeThatTheUserRepeated() {
        cluster = creatingBase(3, APP);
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
