package io.podstall.features.imagecache;

import static io.podstall.features.imagecache.CacheCluster.APP;
import static io.podstall.features.imagecache.CacheCluster.SHORT_DEADLINE;
import static io.podstall.features.imagecache.CacheCluster.creatingBase;
import static io.podstall.testing.Scene.T0;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.core.repair.Write;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Signal;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Fledged;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Caches on a cluster whose nodes come and go, and whose podstall restarts. */
class ChurnTest {
    private static final String NEW_APP = "registry.example/app:2";
    private static final String WITH_LABELS =
            CacheCluster.ENFORCE.replace("labelNode: {mode: disabled}", "labelNode: {mode: enforce}") + SHORT_DEADLINE;

    private CacheCluster cluster;

    private void restartPodstall() {
        cluster.podstall = cluster.world.replica();
    }

    private Finding finding(String cause) {
        return cluster.podstall.engine.snapshot().findingsView().findings().stream()
                .filter(finding -> finding.cause().equals(cause))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + cause + " among " + cluster.cacheFaults()));
    }

    private long ownOperations() {
        return cluster.controller.operations.stream()
                .filter(cluster::isPodstalls)
                .count();
    }

    @Test
    void oneDeadNodeDoesNotKeepTheOthersFromBeingRetried() {
        cluster = new CacheCluster(CacheCluster.ENFORCE + SHORT_DEADLINE, 6, true);
        cluster.nodes.setUp("node-5", false);
        cluster.nodes.registryDown = true;
        cluster.run(60).create("base", List.of(APP));
        cluster.run(65).nodes.registryDown = false;
        assertThat(cluster.run(600).copies("base")).isEqualTo(5);
        assertThat(cluster.operations("base"))
                .as("none for the dead node alone")
                .containsExactly("Create", "Refresh");
    }

    @Test
    void norDoesItUseUpTheRetriesOfLaterFailures() {
        cluster = new CacheCluster(CacheCluster.ENFORCE + SHORT_DEADLINE, 6, true);
        cluster.nodes.setUp("node-5", false);
        cluster.run(60).create("base", List.of(APP));
        List<String> images = new ArrayList<>(List.of(APP));
        for (String image : CacheCluster.images(7)) {
            images.add(image);
            cluster.run(100).nodes.registryDown = true;
            cluster.edit("base", List.copyOf(images));
            cluster.run(65).nodes.registryDown = false;
            assertThat(cluster.run(120).nodes.has("node-0", images)).as(image).isTrue();
        }
    }

    @Test
    void aFailureOnANodeThatHasLeftIsClearedWithoutABackoff() {
        cluster = creatingBase(3, APP);
        cluster.run(1).nodes.remove("node-2");
        cluster.runUntil(() -> cluster.status("base").hasFailed());
        assertThat(cluster.run(10).status("base").hasSucceeded()).isTrue();
    }

    @Test
    void eachNewNodeIsWarmedWithinAMinute() {
        cluster = creatingBase(3, APP).run(60);
        for (int i = 0; i < 4; i++) {
            cluster.nodes.add("new-" + i);
            assertThat(cluster.run(40).isWarm("base")).as("node %d", i).isTrue();
        }
    }

    @Test
    void aBurstOfNodesSharesOneRefresh() {
        cluster = creatingBase(3, APP).run(60);
        IntStream.range(0, 5).forEach(i -> cluster.run(5).nodes.add("new-" + i));
        assertThat(cluster.run(600).isWarm("base")).isTrue();
        assertThat(ownOperations()).isEqualTo(1);
    }

    @Test
    void aSteadyStreamOfNodesDoesNotPutTheRefreshOff() {
        cluster = creatingBase(3, APP).run(60);
        IntStream.range(0, 20).forEach(i -> cluster.run(3).nodes.add("new-" + i));
        assertThat(cluster.nodes.has("new-0", List.of(APP))).isTrue();
    }

    @Test
    void aNodeThatFlapsAndStaysColdIsWarmedOnceInTenMinutes() {
        cluster = new CacheCluster("remediate: {retryCache: {mode: enforce}}\n" + SHORT_DEADLINE, 3, true).run(1);
        cluster.nodes.notPushed.add(APP);
        cluster.create("base", List.of(APP));
        long before = cluster.run(1000).controller.operations.size();
        for (int flap = 0; flap < 6; flap++) {
            cluster.world.edit(
                    ResourceKind.NODE,
                    "node-0",
                    node -> node.with("status.conditions.0.lastTransitionTime", cluster.world.now));
            cluster.run(95);
        }
        assertThat(cluster.controller.operations).hasSize((int) before + 1);
        assertThat(cluster.run(100).controller.operations).hasSize((int) before + 2);
    }

    @Test
    void aNodeThatIsInstalledAnewUnderItsNameIsWarmed() {
        cluster = creatingBase(3, APP).run(60);
        cluster.nodes.remove("node-0");
        cluster.run(5).nodes.add("node-0");
        assertThat(cluster.run(60).isWarm("base")).isTrue();
    }

    @Test
    void aPurgeThatWasAskedForWhileTheControllerWasDownIsMadeWhenItIsBack() {
        cluster = creatingBase(3, APP).run(60);
        cluster.controller.stop();
        cluster.annotate("base", Names.PURGE_CACHE);
        assertThat(cluster.run(200).cacheFaults()).containsExactly("ControllerUnresponsive");
        assertThat(cluster.world.writes).isEmpty();

        cluster.controller.start();

        assertThat(cluster.run(60).copies("base")).isZero();
        assertThat(cluster.cacheFaults()).isEmpty();
    }

    @Test
    void aPurgeThatAPullOvertookIsRepeatedAfterARestart() {
        cluster = creatingBase(3, APP).run(60);
        cluster.nodes.add("new");
        cluster.runUntil(() -> cluster.status("base").isProcessing());
        cluster.run(1).annotate("base", Names.PURGE_CACHE);
        cluster.runUntil(() -> cluster.status("base").isOver());
        assertThat(cluster.run(2).copies("base")).isEqualTo(1);

        restartPodstall();

        assertThat(cluster.run(600).copies("base")).isZero();
    }

    private void purgeWithOneNodeLabelledFalse() {
        cluster = new CacheCluster(WITH_LABELS, 6, true).run(10);
        cluster.create("base", Map.of(Names.CACHE_READY, "true"), List.of(APP));
        cluster.run(60).nodes.setUp("node-5", false);
        cluster.run(60).annotate("base", Names.PURGE_CACHE);
        cluster.run(200);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPurgeThatSkippedANodeIsReportedAndFinishedWhenTheNodeIsBack(boolean restarts) {
        purgeWithOneNodeLabelledFalse();
        assertThat(finding("PurgeIncomplete").evidence().toString()).contains("node-5");
        assertThat(cluster.signal("base").state()).isNotEqualTo(Signal.State.PURGED);

        cluster.nodes.setUp("node-5", true);
        cluster.runUntil(() -> "true"
                .equals(((Node) cluster.world.get(ResourceKind.NODE, "node-5"))
                        .labels()
                        .get(Names.CACHE_READY)));
        if (restarts) {
            restartPodstall();
        }
        assertThat(cluster.run(300).copies("base")).isZero();
        assertThat(cluster.operations("base")).containsExactly("Create", "Purge", "Purge");
        assertThat(cluster.cacheFaults()).isEmpty();
        assertThat(cluster.signal("base").state()).isEqualTo(Signal.State.PURGED);
    }

    @Test
    void soIsASecondPurgeThatSkipsTheNodeOnWhichTheFirstFailed() {
        cluster = new CacheCluster(WITH_LABELS, 6, true).run(10);
        cluster.create("base", Map.of(Names.CACHE_READY, "true"), List.of(APP));
        cluster.run(60).nodes.setUp("node-5", false);
        cluster.annotate("base", Names.PURGE_CACHE);
        cluster.run(200).annotate("base", Names.PURGE_CACHE);
        assertThat(cluster.run(100).cacheFaults()).containsExactly("PurgeIncomplete");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEditDuringPodstallsOwnPurgeIsNotPurgedAfterARestart(boolean whileDown) {
        purgeWithOneNodeLabelledFalse();
        cluster.nodes.setUp("node-5", true);
        cluster.runUntil(() -> cluster.operations("base").size() == 3);
        cluster.nodes.setUp("node-0", false);
        cluster.run(3);
        if (whileDown) {
            cluster.podstall = null;
        }
        cluster.edit("base", List.of(NEW_APP));
        cluster.run(3).podstall = null;
        cluster.run(200).nodes.setUp("node-0", true);
        cluster.run(20);
        restartPodstall();
        assertThat(cluster.run(300).isWarm("base")).isTrue();
        assertThat(cluster.operations("base")).containsExactly("Create", "Purge", "Purge", "Refresh");
    }

    @Test
    void anImageThatPodsPullAgainAfterAWholePurgeIsNoFault() {
        cluster = new CacheCluster(WITH_LABELS, 6, true).run(10);
        cluster.create("base", Map.of(Names.CACHE_READY, "true"), List.of(APP));
        cluster.run(60).annotate("base", Names.PURGE_CACHE);
        cluster.run(60).nodes.preload(APP);
        cluster.nodes.setUp("node-5", false);
        cluster.run(200);
        restartPodstall();
        assertThat(cluster.run(200).cacheFaults()).isEmpty();
    }

    private void editDuringPodstallsRetry() {
        cluster = creatingBase(3, APP).run(60);
        cluster.nodes.add("new");
        cluster.runUntil(() -> cluster.operations("base").size() == 2);
        cluster.run(1).edit("base", List.of(NEW_APP));
    }

    @Test
    void anImageThatAnEditCouldNotRemoveIsNamedWithTheCommand() {
        editDuringPodstallsRetry();
        cluster.run(200);
        restartPodstall();
        cluster.run(5);
        assertThat(finding("ImageLeftBehind").advice()).contains("crictl rmi " + APP);

        cluster.edit("base", List.of(NEW_APP, APP));
        cluster.run(60).edit("base", List.of(NEW_APP));
        assertThat(cluster.run(60).cacheFaults()).isEmpty();
        assertThat(cluster.nodes.copiesOf(List.of(APP))).isZero();
        assertThat(cluster.world.ledger).doesNotContain(APP);
    }

    @Test
    void aDroppedEditOutlastsARestart() {
        editDuringPodstallsRetry();
        cluster.run(3);
        restartPodstall();
        assertThat(cluster.run(60).isWarm("base")).isTrue();
    }

    @Test
    void aWantedPurgeOutlastsARestartOfBoth() {
        cluster = new CacheCluster(CacheCluster.ENFORCE, 3, true).run(1);
        cluster.create("base", List.of(APP));
        cluster.run(60).annotate("base", Names.PURGE_CACHE);
        cluster.run(1).controller.stop();
        cluster.run(20).podstall = null;
        cluster.controller.start();
        cluster.run(30);
        restartPodstall();
        assertThat(cluster.run(200).copies("base")).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "cache: {pullDeadline: 60s}"})
    void aControllerThatWaitsForItsOwnDeadlineIsNotWedged(String settings) {
        cluster = new CacheCluster(CacheCluster.ENFORCE + settings, "cache: {pullDeadline: 10m}", 3, true).run(1);
        cluster.nodes.slow.put(APP, 550);
        cluster.create("base", List.of(APP));
        assertThat(cluster.run(600).operations("base")).containsExactly("Create");
        assertThat(cluster.podstall.opened).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"dry-run,0", "enforce,1"})
    void unwedgingForcesAPodOnlyIfForceDeletePodIsEnforced(String mode, int forced) {
        World world = new World(
                "{remediate: {unwedgeCache: {mode: enforce}, forceDeletePod: {mode: %s, after: 1h}}}".formatted(mode));
        Manifest cache = Fledged.cache("shop", "base", Map.of(), APP)
                .with("metadata.uid", "uid-base")
                .with("status", Fledged.status("Processing", "Create", T0, null));
        PodJson first = Fledged.pullPod("base", "base-1", "node-1", APP)
                .in("shop")
                .with("metadata.creationTimestamp", T0)
                .phase("Pending");
        Stream.of(
                        Manifest.node("node-1", "True", T0),
                        cache,
                        Fledged.jobOf(first, cache.tree()).with("metadata.uid", "uid-base-1"),
                        first)
                .forEach(world::put);
        world.put(first.dueToGoAt(30, 30).with("metadata.name", "second"));
        world.run(400, world.replica());
        assertThat(world.writes).anyMatch(made -> made.write() instanceof Write.Annotate);
        assertThat(world.writes)
                .filteredOn(made -> made.write() instanceof Write.DeletePod)
                .hasSize(forced);
    }
}
