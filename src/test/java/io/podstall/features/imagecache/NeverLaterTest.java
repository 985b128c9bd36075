package io.podstall.features.imagecache;

import static io.podstall.features.imagecache.CacheCluster.APP;
import static io.podstall.features.imagecache.CacheCluster.OTHER;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.core.repair.Write;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Pod;
import io.podstall.testing.World;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which a retry can take the place of the controller's own work. */
class NeverLaterTest {
    private static final String RETRY_ONLY = "remediate: {retryCache: {mode: enforce}}";
    private static final long BACKOFF = ImageCacheModule.RETRY_AFTER.fallback().toSeconds();

    /** A cache that was created while the registry was down. Its first retry runs from about 340 s to 640 s. */
    private static CacheCluster failingUntil(int second, String configuration) {
        CacheCluster cluster = new CacheCluster(configuration, 3, true).run(1);
        cluster.nodes.registryDown = true;
        cluster.create("base", List.of(APP));
        return cluster.run(second);
    }

    private static void assertNoPodFailed(CacheCluster cluster) {
        assertThat(cluster.world.writes).noneMatch(made -> made.write() instanceof Write.FailPod);
    }

    private static long readyAt(CacheCluster cluster, Consumer<CacheCluster> history) {
        history.accept(cluster.run(1));
        cluster.runUntil(() -> cluster.isWarm("base") && cluster.status("base").hasSucceeded());
        return cluster.second();
    }

    /** Plays the history with and without podstall, and returns the cluster that had it. */
    private static CacheCluster assertNoLater(String configuration, Consumer<CacheCluster> history) {
        CacheCluster aided = new CacheCluster(configuration, 3, true);
        assertThat(readyAt(aided, history))
                .isLessThanOrEqualTo(readyAt(new CacheCluster(configuration, 3, false), history) + BACKOFF);
        return aided;
    }

    @ParameterizedTest
    @ValueSource(ints = {24, 60, 140})
    void anImageThatIsPushedLate(int second) {
        CacheCluster aided = assertNoLater(CacheCluster.ENFORCE, cluster -> {
            cluster.nodes.notPushed.add(APP);
            cluster.create("base", List.of(APP));
            cluster.run(second).nodes.notPushed.clear();
        });
        assertThat(aided.podstall.told).contains("failCachePod Done");
    }

    @ParameterizedTest
    @CsvSource({"20s, 2m, false", "2m, 20s, true"})
    void aPodIsFailedAtTheThresholdOfItsOwnNamespace(String usual, String own, boolean failedEarly) {
        String thresholds = """
    detect:
      permanentStartFailureAfter: %s
      overrides: [{namespaces: [%s], permanentStartFailureAfter: %s}]
    """.formatted(usual, FledgedDouble.NAMESPACE, own);
        CacheCluster cluster = new CacheCluster(CacheCluster.ENFORCE + thresholds, 3, true).run(1);
        cluster.nodes.notPushed.add(APP);
        cluster.create("base", List.of(APP));

        cluster.run(60);

        assertThat(cluster.world.writes.stream().anyMatch(made -> made.write() instanceof Write.FailPod))
                .isEqualTo(failedEarly);
    }

    /** Failed at 70 s, its retry would pull at about 145 s and 225 s, and not at 152 s. */
    @Test
    void aRefusedPullInAnOperationThatHasWaitedForAnotherImage() {
        CacheCluster aided = assertNoLater(CacheCluster.ENFORCE, cluster -> {
            cluster.nodes.notPushed.add(APP);
            cluster.nodes.slow.put(OTHER, 68);
            cluster.create("base", List.of(APP, OTHER));
            cluster.run(150).nodes.notPushed.clear();
        });

        assertNoPodFailed(aided);
    }

    @Test
    void anOperationsRefusedPullsAreAllFailedOrNone() {
        CacheCluster cluster = new CacheCluster(CacheCluster.ENFORCE, 3, true).run(1);
        cluster.nodes.notPushed.add(APP);
        cluster.create("base", List.of(APP));
        cluster.world.interference = step -> {
            if (step.equals("read") && !cluster.world.writes.isEmpty() && cluster.second() < 45) {
                throw World.failure(503);
            }
        };
        assertThat(cluster.run(40).world.writes).hasSize(1);

        assertThat(cluster.run(120).operations("base")).containsExactly("Create", "Refresh");
    }

    @Test
    void aLostNodesPodIsNotFailedWhileItsRetryWouldQueueBehindAnotherCache() {
        CacheCluster cluster = new CacheCluster(CacheCluster.ENFORCE, 3, true);
        List<String> present = IntStream.range(0, 400).mapToObj(i -> OTHER + i).toList();
        cluster.nodes.preload(present.toArray(String[]::new));
        cluster.nodes.setUp("node-0", false);
        cluster.run(60).create("base", List.of(APP));
        cluster.run(1).create("busy", present);

        assertNoPodFailed(cluster.run(60));
        assertThat(cluster.run(60).podstall.told).contains("failCachePod Done");
    }

    @Test
    void aResultThatIsLostAfterTheJobsWereDeletedIsMissedBeforeTheDeadline() {
        CacheCluster cluster = new CacheCluster(CacheCluster.ENFORCE, 3, true).run(1);
        cluster.controller.losesResults = true;
        cluster.create("base", List.of(APP));
        cluster.run(30).controller.losesResults = false;

        assertThat(cluster.run(30).cacheFaults()).isEmpty();
        assertThat(cluster.run(30).status("base").hasSucceeded()).isTrue();
    }

    @Test
    void butNotIfSomebodyElseRemovedAPodThatTheControllerStillWaitsFor() {
        CacheCluster cluster = failingUntil(30, CacheCluster.ENFORCE);
        cluster.world
                .all(Pod.class)
                .filter(pod -> pod.traits().cacheJob() != null)
                .forEach(cluster.world::remove);

        assertThat(cluster.run(260).podstall.opened).isEmpty();
        assertThat(cluster.operations("base")).containsExactly("Create");
    }

    @Test
    void aRetryThatRunsWhilePodstallRestartsStillGivesWayToThePeriodicRefresh() {
        assertNoLater(CacheCluster.ENFORCE, cluster -> {
            cluster.nodes.notPushed.add(APP);
            cluster.nodes.registryDown = true;
            cluster.run(360).create("base", List.of(APP));
            cluster.run(400).nodes.registryDown = false;
            cluster.podstall = cluster.podstall == null ? null : cluster.world.replica();
            cluster.run(120).nodes.notPushed.clear();
        });
    }

    @Test
    void theControllersOwnRefreshDoesNotGiveWayToItselfWhenBothRestart() {
        CacheCluster cluster = failingUntil(350, CacheCluster.ENFORCE);
        cluster.controller.stop();
        cluster.controller.secondsFromReadyToRefresh = -1;
        cluster.controller.start();
        cluster.run(5).podstall = cluster.world.replica();

        assertThat(cluster.controller.stored("base").ownTriggers()).contains(Names.REFRESH_CACHE);
        assertNoPodFailed(cluster.run(250));
    }

    @Test
    void refusedPullsAreNotFailedWhileTheControllerDeletesThemAtItsDeadline() {
        CacheCluster cluster = new CacheCluster(CacheCluster.ENFORCE, 60, true).run(1);
        cluster.nodes.notPushed.add(APP);
        cluster.create("base", List.of(APP));
        cluster.runUntil(() -> cluster.status("base").isOver());

        assertNoPodFailed(cluster);
    }

    @Test
    void anEditThatFixesTheCacheWhileARetryWaitsForARegistry() {
        CacheCluster aided = assertNoLater(CacheCluster.ENFORCE, cluster -> {
            cluster.nodes.preload(OTHER);
            cluster.nodes.registryDown = true;
            cluster.create("base", List.of(APP));
            cluster.run(350).edit("base", List.of(OTHER));
            cluster.run(1);
        });
        assertThat(aided.operations("base")).containsExactly("Create", "Refresh", "Refresh");
    }

    @Test
    void theUsersOwnOperationIsNotEndedForAnEdit() {
        CacheCluster cluster = failingUntil(305, CacheCluster.ENFORCE);
        cluster.annotate("base", Names.REFRESH_CACHE);
        cluster.run(20).edit("base", List.of(OTHER));

        assertNoPodFailed(cluster.run(250));
    }

    @Test
    void norIsAnUpdateThatFindsPodstallsAnnotationLeftOver() {
        CacheCluster cluster = failingUntil(350, CacheCluster.ENFORCE);
        cluster.annotate("base", Names.PURGE_CACHE);
        cluster.runUntil(() -> cluster.second() >= 800);
        assertThat(cluster.controller.stored("base").ownTriggers()).contains(Names.REFRESH_CACHE);
        cluster.edit("base", List.of(APP, OTHER));

        assertThat(cluster.run(200).status("base").isProcessing()).isTrue();
        assertNoPodFailed(cluster);
    }

    @Test
    void aRetryDoesNotGiveWayWithNoBudgetForAnother() {
        CacheCluster cluster = failingUntil(
                350, "remediate: {failCachePod: {mode: enforce}, retryCache: {mode: enforce, perHour: 1}}");
        cluster.edit("base", List.of(APP, OTHER));

        assertThat(cluster.run(60).podstall.told)
                .contains("failCachePod BudgetSpent")
                .doesNotContain("failCachePod Done");
    }

    @Test
    void aSkippedRefreshIsMadeUpHoweverOftenThatWasNeededBefore() {
        CacheCluster cluster = new CacheCluster(CacheCluster.ENFORCE, 3, true).run(1);
        cluster.nodes.notPushed.add(APP);
        cluster.create("base", List.of(APP));
        for (int refresh = 900; refresh <= 7 * 900; refresh += 900) {
            cluster.run(refresh - 100 - cluster.second()).nodes.add("joined-" + refresh);

            assertThat(cluster.run(130).status("base").startedAt()).isAfterOrEqualTo(at(refresh));
        }
    }

    /** The retry that begins at about 700 s has had the kubelet's last try before the periodic refresh at 900 s. */
    @ParameterizedTest
    @ValueSource(strings = {CacheCluster.ENFORCE, RETRY_ONLY})
    void aRegistryThatIsBackForTheFirstPeriodicRefresh(String configuration) {
        assertNoLater(configuration, cluster -> {
            cluster.nodes.registryDown = true;
            cluster.run(360).create("base", List.of(APP));
            cluster.run(520).nodes.registryDown = false;
        });
    }

    @Test
    void aNodeThatIsBackWhileAnotherCacheKeepsTheControllerBusy() {
        assertNoLater(CacheCluster.ENFORCE, cluster -> {
            cluster.nodes.setUp("node-0", false);
            List<String> missing =
                    IntStream.range(0, 40).mapToObj(i -> OTHER + i).toList();
            cluster.nodes.notPushed.addAll(missing);
            cluster.run(60).create("base", List.of(APP));
            cluster.run(40).create("busy", missing);
            cluster.run(40).nodes.setUp("node-0", true);
        });
    }
}
