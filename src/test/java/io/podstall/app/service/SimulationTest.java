package io.podstall.app.service;

import static io.podstall.testing.Scene.at;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.cluster.kube.KubeException;
import io.podstall.core.repair.Write;
import io.podstall.features.Modules;
import io.podstall.features.regression.Regression;
import io.podstall.model.objects.NodeState;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.testing.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The real engine and door over random histories, with two leaders, restarts, outages and a failing API server. */
@Tag("slow")
class SimulationTest {
    private static final int HISTORIES = 2000;
    private static final int PER_HOUR = 3;
    private static final int PER_NODE = 2;
    private static final Configuration CONFIGURATION =
            Configuration.parse("test.yaml", """
            remediate:
              forceDeletePod: {mode: enforce, after: 3m, perHour: %d, perNodePerHour: %d}
              failCachePod: {mode: enforce}
              labelNode: {mode: disabled}
            """.formatted(PER_HOUR, PER_NODE), Modules.ALL);

    @Test
    void noHistoryBreaksAPromise() {
        Map<String, Integer> exercised = new TreeMap<>();
        for (int seed = 0; seed < HISTORIES; seed++) {
            try {
                new Run(seed).play().forEach(what -> exercised.merge(what, 1, Integer::sum));
            } catch (AssertionError e) {
                throw new AssertionError("with seed " + seed + ": " + e.getMessage(), e);
            }
        }
        assertThat(exercised)
                .containsKeys(
                        "regression",
                        "forceDeletePod Done",
                        "forceDeletePod BudgetSpent",
                        "forceDeletePod NodeBudgetSpent",
                        "forceDeletePod ApiError",
                        "forceDeletePod Paused",
                        "forceDeletePod BreakerOpen",
                        "forceDeletePod NotSynced",
                        "forceDeletePod ClockSkew",
                        "failCachePod Done",
                        "failCachePod NotACacheJob");
    }

    private static final class Run {
        private final World world = new World(CONFIGURATION);
        private final Random random;
        private final Histories histories;
        private final World.Replica[] replicas = {world.replica(), world.replica()};
        private final List<World.Replica> everyReplica = new ArrayList<>(List.of(replicas));
        private boolean apiFails;

        Run(int seed) {
            random = new Random(seed);
            histories = new Histories(world, random);
            for (int i = 0; i < 3; i++) {
                histories.addHealthy();
                if (seed % 2 == 1) {
                    histories.addFaulty();
                }
                addOutage(random.nextInt(replicas.length));
            }
            world.interference = step -> {
                if (apiFails && random.nextInt(4) == 0) {
                    throw World.failure(
                            step.equals("written")
                                    ? KubeException.NO_ANSWER
                                    : List.of(0, 403, 429, 500).get(random.nextInt(4)));
                }
                assertThat(step.equals("write") && world.paused)
                        .as("a write while paused")
                        .isFalse();
            };
        }

        private void addOutage(int which) {
            switch (random.nextInt(6)) {
                case 0 ->
                    histories.addSpell(() -> replicas[which].connected = false, () -> replicas[which].connected = true);
                case 1 ->
                    histories.addSpell(() -> replicas[which].connected = false, () -> {
                        replicas[which].expire();
                        replicas[which].connected = true;
                    });
                case 2 ->
                    histories.addSpell(() -> {}, () -> {
                        replicas[which] = world.replica();
                        everyReplica.add(replicas[which]);
                    });
                case 3 -> histories.addSpell(() -> apiFails = true, () -> apiFails = false);
                case 4 -> histories.addSpell(() -> world.paused = true, () -> world.paused = false);
                default ->
                    histories.addSpell(
                            () -> replicas[which].clockSkew = Duration.ofMinutes(10),
                            () -> replicas[which].clockSkew = Duration.ZERO);
            }
        }

        /** Returns what happened in it. */
        List<String> play() {
            NavigableMap<Integer, List<Runnable>> steps = histories.steps();
            int end = steps.lastKey() + 900;
            for (int second = 1;
                    second < end;
                    second = Math.min(
                            second + 1 + random.nextInt(90), requireNonNullElse(steps.higherKey(second), end))) {
                // Judged just before each step too, when a fault that is about to pass looks its worst.
                tick(second - 1);
                world.now = at(second);
                steps.getOrDefault(second, List.of()).forEach(Runnable::run);
                tick(second);
            }
            checkWrites();
            everyReplica.forEach(this::checkFindings);
            World.Replica fresh = world.replica();
            Stream.of(fresh, replicas[0], replicas[1]).forEach(World.Replica::catchUp);
            Stream.of(replicas).forEach(replica -> assertThat(present(replica)).isEqualTo(present(fresh)));
            return everyReplica.stream()
                    .flatMap(replica -> Stream.concat(
                            replica.told.stream(), replica.regressions.stream().map(one -> "regression")))
                    .toList();
        }

        private void tick(int second) {
            world.now = at(second - 1);
            world.run(1, replicas);
        }

        private void checkWrites() {
            List<Pod> deleted = new ArrayList<>();
            for (World.Made made : world.writes) {
                boolean deletes = made.write() instanceof Write.DeletePod;
                assertThat(made.target().subject().name()).startsWith(deletes ? "deletable" : "failable");
                if (deletes) {
                    assertThat(made.node()).isEqualTo(NodeState.READY);
                    assertThat(made.at())
                            .isAfterOrEqualTo(
                                    ((Pod) made.target()).deletion().deadline().plusSeconds(180));
                    deleted.add((Pod) made.target());
                }
            }
            // No history leaves an hour between a pod's first chance to go and its end.
            assertThat(deleted).hasSizeLessThanOrEqualTo(PER_HOUR);
            assertThat(deleted.stream()
                            .collect(Collectors.groupingBy(Pod::node, Collectors.counting()))
                            .values())
                    .allMatch(count -> count <= PER_NODE);
        }

        private void checkFindings(World.Replica replica) {
            assertThat(replica.opened)
                    .filteredOn(finding ->
                            !(finding.cause().equals("NodeUnreachable") && histories.losesForLong(finding.node())))
                    .allMatch(finding -> finding.subject().name().matches("(regressing|never|deletable|failable)-.*"));
            Map<String, Phase> phases = new HashMap<>();
            long delivered = replica.deliveredPods.stream()
                    .filter(pod ->
                            phases.put(pod.uid(), pod.phase()) == Phase.SUCCEEDED && pod.phase() == Phase.PENDING)
                    .count();
            assertThat(replica.regressions).hasSize((int) delivered);
        }

        /** The findings that one look can give: regressions, and the lingering of what has finished, rest on history. */
        private static Set<String> present(World.Replica replica) {
            return replica.engine.snapshot().findingsView().findings().stream()
                    .filter(finding -> !finding.kind().equals(Regression.KIND))
                    .map(finding -> finding.subject().name() + " " + finding.cause())
                    .collect(Collectors.toSet());
        }
    }
}
