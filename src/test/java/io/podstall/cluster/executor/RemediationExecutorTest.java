package io.podstall.cluster.executor;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.LedgerMap;
import io.podstall.core.repair.Write;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Pod;
import io.podstall.testing.Fledged;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.World;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RemediationExecutorTest {
    private static final String ENFORCE = "forceDeletePod: {mode: enforce, perHour: 3, perNodePerHour: 2}";

    private World world;
    private World.Replica replica;

    private void start(String repair, int pods) {
        world = new World("remediate: {labelNode: {mode: disabled}, " + repair + "}");
        IntStream.range(0, 5).forEach(i -> world.put(Manifest.node("node-" + i, "True", at(-9000))));
        IntStream.range(0, pods).forEach(i -> world.put(stuck("pod-" + i).on("node-" + i / 4)));
        replica = world.replica();
    }

    private static PodJson stuck(String name) {
        return PodJson.pod(name).ownedBy("ReplicaSet", "web").exited(0, -900).dueToGoAt(-900, 30);
    }

    /** Does something once, at the first step of that name. */
    private void once(String when, World.Interference what) {
        world.interference = step -> {
            if (step.equals(when)) {
                world.interference = later -> {};
                what.at(step);
            }
        };
    }

    @Test
    void budgetsHoldForAnHourAndEachStandingRefusalIsToldOnce() {
        start(ENFORCE, 8);

        world.run(3500, replica);
        assertThat(world.all(Pod.class).map(Pod::name)).containsExactly("pod-2", "pod-3", "pod-5", "pod-6", "pod-7");
        assertThat(replica.told)
                .filteredOn("forceDeletePod BudgetSpent"::equals)
                .hasSize(5);
        assertThat(replica.told)
                .filteredOn("forceDeletePod NodeBudgetSpent"::equals)
                .hasSize(2);

        world.run(200, replica);
        assertThat(world.writes).hasSize(6);
    }

    @Test
    void aVerdictFollowsItsCaseAndGoesWithIt() {
        start("forceDeletePod: {mode: enforce, perHour: 1}", 2);

        world.run(100, replica);
        assertThat(replica.door.verdicts().values())
                .extracting(Verdict::reason)
                .containsExactly(RefusalReason.BUDGET_SPENT);

        world.run(3600, replica);
        assertThat(replica.door.verdicts()).isEmpty();
    }

    @Test
    void aDryRunTakesTheSameDecisionsAndWritesNothing() {
        start(ENFORCE, 8);
        world.run(100, replica);
        List<String> enforced = replica.told;

        start(ENFORCE.replace("enforce", "dry-run"), 8);
        world.run(100, replica);

        assertThat(replica.told)
                .isEqualTo(enforced.stream()
                        .map(told -> told.replace("Done", "DryRun"))
                        .toList());
        assertThat(world.writes).isEmpty();
        assertThat(world.ledger).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"read", "swapLedger", "write"})
    void twoLeadersThatMeetAtAnyStepSpendExactlyTheBudget(String step) {
        start(ENFORCE, 10);
        World.Replica rival = world.replica();
        rival.catchUp();
        once(step, met -> rival.act());

        world.run(100, replica, rival);

        assertThat(world.writes).hasSize(3);
    }

    @Test
    void aCrashBetweenTheReservationAndTheWriteCostsNothing() {
        start(ENFORCE, 10);
        once("write", step -> {
            throw new IllegalStateException("killed");
        });
        assertThatThrownBy(() -> world.run(1, replica)).hasMessage("killed");

        world.run(100, world.replica());

        assertThat(world.writes).hasSize(3);
    }

    @Test
    void aReplacementThatTookTheNameIsNeverHit() {
        for (String step : List.of("read", "write")) {
            start(ENFORCE, 1);
            once(
                    step,
                    met -> world.put(stuck("pod-0").with("metadata.uid", "new").dueToGoAt(0, 30)));

            world.run(20, replica);

            assertThat(world.writes).isEmpty();
            assertThat(replica.told).containsExactly("forceDeletePod Changed");
        }
    }

    @Test
    void whatChangesBeforeTheWriteStopsIt() {
        Map<String, World.Interference> changes = Map.of(
                "read OptedOut",
                step -> world.put(new Manifest("v1", "Namespace", "shop").annotation(Names.REMEDIATE, "false")),
                "read OptedOut of its kind",
                step -> world.put(
                        new Manifest("v1", "Namespace", "shop").annotation(Names.IGNORE, "CrashLoop,StuckTerminating")),
                "read NodeUnreachable",
                step -> world.put(Manifest.node("node-0", "Unknown", T0)),
                "swapLedger Paused",
                step -> world.paused = true,
                "swapLedger NotLeader",
                step -> replica.leads = false,
                "swapLedger NotSynced",
                step -> replica.connected = false,
                "swapLedger ClockSkew",
                step -> replica.clockSkew = Duration.ofMinutes(-10));
        changes.forEach((name, change) -> {
            start(ENFORCE, 1);
            once(name.split(" ")[0], change);

            world.run(20, replica);

            assertThat(world.writes).as(name).isEmpty();
            assertThat(replica.told).containsExactly("forceDeletePod " + name.split(" ")[1]);
        });
    }

    @Test
    void aWriteThatTimesOutIsLookedForAndNotRepeated() {
        start(ENFORCE, 1);
        once("written", step -> {
            throw World.failure(KubeException.NO_ANSWER);
        });

        world.run(20, replica);

        assertThat(replica.told).containsExactly("forceDeletePod Done");
    }

    @ParameterizedTest
    @CsvSource({"429,ApiError", "503,ApiError", "0,ApiError", "403,Forbidden", "409,Changed"})
    void aFailingWriteIsToldOnceBacksOffAndGoesThroughLater(int code, String reason) {
        start(ENFORCE, 1);
        List<Instant> tries = new ArrayList<>();
        world.interference = step -> {
            if (step.equals("write") && tries.add(world.now)) {
                throw World.failure(code);
            }
        };
        world.run(120, replica);
        assertThat(tries).hasSizeBetween(2, 12);

        world.interference = step -> {};
        world.run(61, replica);

        assertThat(replica.told).containsExactly("forceDeletePod " + reason, "forceDeletePod Done");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{",
                "[]",
                "{\"version\":2}",
                "{\"version\":1}",
                "{\"version\":1,\"marks\":[],\"claims\":[],\"spends\":[{\"count\":-5}]}"
            })
    void aLedgerThatCannotBeReadStopsRepairsAndIsLeftAlone(String text) {
        start(ENFORCE, 1);
        world.ledger = text;

        world.run(20, replica);

        assertThat(replica.told).containsExactly("forceDeletePod LedgerUnreadable");
        assertThat(world.ledger).isEqualTo(text);
    }

    @Test
    void anEmptiedLedgerRefillsNoBudgetEvenAfterARestart() {
        start(ENFORCE, 8);
        world.run(100, replica);
        String spent = world.ledger;
        world.ledger = "";
        world.run(20, replica);
        world.run(100, world.replica());

        assertThat(world.writes).hasSize(3);
        assertThat(world.ledger).isEqualTo(spent);
    }

    @Test
    void aDryRunRemembersAnEmptiedLedgerButDoesNotWriteIt() {
        start(ENFORCE, 8);
        world.run(100, replica);
        String spent = world.ledger;
        start(ENFORCE.replace("enforce", "dry-run"), 0);
        world.put(stuck("another"));
        world.ledger = spent;
        world.run(5, replica);
        world.ledger = "";
        world.run(100, replica);

        assertThat(replica.told).containsExactly("forceDeletePod BudgetSpent");
        assertThat(world.ledger).isEmpty();
    }

    @Test
    void theFirstFormOfTheLedgerOpensWhole() {
        String stored = """
                {"version":1,"spends":[{"action":"forceDeletePod","node":"node-0","minute":"2026-01-05T09:30:00Z","count":3}],\
                "claims":[{"id":"0123456789abcdef","minute":"2026-01-05T09:30:00Z","shared":false}],\
                "marks":[{"key":"retry/uid","count":2,"at":"2026-01-05T09:31:00Z","expires":"2026-01-06T09:31:00Z"}]}""";
        start(ENFORCE, 1);
        world.ledger = stored;

        world.run(5, replica);

        assertThat(replica.told).containsExactly("forceDeletePod BudgetSpent");
        assertThat(LedgerCodec.write(LedgerCodec.read(new LedgerMap.Stored("1", false, stored, false)), false))
                .isEqualTo(stored);
    }

    @Test
    void aCacheIsRetriedWithBackoffUpToItsLimitAcrossRestartsAndARefusedWriteIsNoAttempt() {
        start("retryCache: {mode: enforce, after: 10s, attempts: 3}", 0);
        once("write", step -> {
            throw World.failure(409);
        });
        for (int round = 0; round < 5; round++) {
            Instant failedAt = world.now;
            world.put(Fledged.cache("shop", "base", Map.of("no", "nodes"), Fledged.IMAGE)
                    .with("status", Fledged.status("Aborted", "", failedAt, failedAt)));
            replica = world.replica();
            for (int second = 0; second < 100 && world.writes.size() == round; second++) {
                world.run(1, replica);
            }
            if (round < 3) {
                assertThat(world.writes.get(round).at())
                        .isBetween(failedAt.plusSeconds(10L << round), failedAt.plusSeconds((10L << round) + 3));
            }
        }
        world.run(5, replica);

        assertThat(world.writes).hasSize(3);
        assertThat(replica.told).contains("retryCache AttemptsSpent");
    }

    @Test
    void aFalseSuccessGetsOneRefresh() {
        start("retryCache: {mode: enforce}", 0);
        world.put(Manifest.node("node-0", "True", at(-9000)).listing("pause:1"));
        for (int round = 0; round < 3; round++) {
            world.put(Fledged.cache("shop", "base", Map.of(), Fledged.IMAGE)
                    .with("status", Fledged.status("Succeeded", "Refresh", world.now, world.now)));
            world.run(200, replica);
        }

        assertThat(world.writes).hasSize(1);
        assertThat(replica.engine.snapshot().findingsView().findings())
                .extracting(Finding::cause)
                .containsExactly("ImageMissing");
    }

    @ParameterizedTest
    @ValueSource(ints = {403, 500})
    void podsWhoseDeletionIsAlwaysDeniedDoNotHoldTheBudget(int code) {
        start(ENFORCE, 3);
        world.interference = step -> {
            if (step.equals("write")) {
                throw World.failure(code);
            }
        };

        world.run(300, replica);

        assertThat(replica.told).hasSize(3).noneMatch(told -> told.contains("Budget"));
    }

    private static PodJson jobPod(String name) {
        return Fledged.pullPod("base", "base-1", "node-0", Fledged.IMAGE)
                .in("shop")
                .with("metadata.name", name);
    }

    /** Returns the cache, once the minute is over for which a new podstall only watches the controller. */
    private Manifest wedgeWith(Stream<PodJson> surplusPods) {
        Manifest cache = Fledged.cache("shop", "base", Map.of(), Fledged.IMAGE)
                .with("metadata.uid", "uid-base")
                .with("status", Fledged.status("Processing", "Create", at(-900), null));
        PodJson pod = jobPod("first");
        Stream.of(cache, Fledged.jobOf(pod, cache.tree()), pod).forEach(world::put);
        surplusPods.forEach(world::put);
        world.run(60, replica);
        assertThat(world.writes).isEmpty();
        return cache;
    }

    @Test
    void whatUnwedgingForcesCountsAgainstTheBudgetOfForceDeletion() {
        start("unwedgeCache: {mode: enforce}, forceDeletePod: {mode: enforce, after: 1h, perNodePerHour: 2}", 0);
        wedgeWith(IntStream.range(0, 3).mapToObj(i -> jobPod("old-" + i).dueToGoAt(-60, 30)));
        world.run(30, replica);

        assertThat(world.writes).hasSize(2);
        assertThat(replica.told).endsWith("unwedgeCache NodeBudgetSpent");
        assertThat(world.ledger).doesNotContain("unwedge").containsPattern("forceDeletePod[^}]*node-0[^}]*\"count\":2");
    }

    @Test
    void unwedgingLeavesAPodToAKubeletThatIsStillTearingItDown() {
        start("unwedgeCache: {mode: enforce}", 0);
        wedgeWith(Stream.of(jobPod("old").waiting("PodInitializing", "").dueToGoAt(-60, 30)));
        world.run(30, replica);

        assertThat(world.writes).singleElement().extracting(World.Made::write).isInstanceOf(Write.Annotate.class);
    }

    @Test
    void aPodThatWasCutStaysOnRecordThoughTheRestOfTheUnwedgingFails() {
        start("unwedgeCache: {mode: enforce}", 0);
        Manifest cache = wedgeWith(Stream.of(jobPod("second")));
        once("written", step -> world.put(cache));

        world.run(1, replica);

        assertThat(replica.told).containsExactly("unwedgeCache Done", "unwedgeCache Changed");
    }
}
