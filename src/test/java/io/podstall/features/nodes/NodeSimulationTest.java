package io.podstall.features.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.cluster.kube.KubeException;
import io.podstall.features.creation.Controller;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeMarks;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.Subject;
import io.podstall.testing.World;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The repairs of nodes and stale pods over random histories, with two leaders, crashes, pauses and a failing API server. */
@Tag("slow")
class NodeSimulationTest {
    private static final int HISTORIES = Integer.getInteger("histories", 40);
    private static final int STEP_SECONDS = 15;
    private static final int TROUBLE_STEPS = 480;
    private static final Map<String, Integer> PER_HOUR = Map.of("taint", 4, "mark", 2, "move", 12, "replace", 4);
    private static final String CONFIGURATION = """
            remediate:
              taintNode: {mode: enforce, perHour: 4}
              markNode: {mode: enforce, perHour: 2}
              movePod: {mode: enforce, perHour: 12}
              replaceStalePod: {mode: enforce, perHour: 4}
              labelNode: {mode: disabled}
            """;

    private static final class Crash extends RuntimeException {}

    @Test
    void noHistoryBreaksAPromise() {
        Set<String> exercised = new TreeSet<>();
        for (int seed = 0; seed < HISTORIES; seed++) {
            try {
                exercised.addAll(new Run(seed).play());
            } catch (AssertionError e) {
                throw new AssertionError("with seed " + seed + ": " + e.getMessage(), e);
            }
        }
        assertThat(exercised)
                .contains(
                        "taintNode Done",
                        "taintNode Undone",
                        "taintNode BudgetSpent",
                        "taintNode TooManyUnfit",
                        "taintNode ApiError",
                        "markNode Done",
                        "markNode Undone",
                        "movePod Done",
                        "movePod HasRun",
                        "movePod BudgetSpent",
                        "replaceStalePod Done",
                        "replaceStalePod BudgetSpent");
    }

    private static final class Run {
        private final World world = new World(CONFIGURATION);
        private final Random random;
        private final BusyCluster cluster;
        private final World.Replica[] replicas = {world.replica(), world.replica()};
        private final List<World.Replica> everyReplica = new ArrayList<>(List.of(replicas));
        private final Map<Integer, List<Runnable>> plan = new HashMap<>();
        private final List<Instant> paused = new ArrayList<>();
        private int acting;
        private boolean interleaved;
        private boolean apiFails;
        private int checked;

        Run(int seed) {
            random = new Random(seed);
            cluster = new BusyCluster(new Fleet(world, BusyCluster.NODES), random);
            for (int i = 0; i < 5; i++) {
                String node = "node-" + random.nextInt(4);
                addSpell(300, () -> cluster.broken.add(node), () -> cluster.broken.remove(node));
                addOutage(random.nextInt(replicas.length));
            }
            addSpell(1, cluster::addStatefulSet, cluster::addStatefulSet);
            world.interference = this::interfere;
        }

        private void addSpell(int longest, Runnable start, Runnable end) {
            int from = random.nextInt(TROUBLE_STEPS - longest);
            plan.computeIfAbsent(from, step -> new ArrayList<>()).add(start);
            plan.computeIfAbsent(from + 1 + random.nextInt(longest), step -> new ArrayList<>())
                    .add(end);
        }

        private void addOutage(int which) {
            switch (random.nextInt(4)) {
                case 0 ->
                    addSpell(80, () -> replicas[which].connected = false, () -> {
                        replicas[which].expire();
                        replicas[which].connected = true;
                    });
                case 1 -> addSpell(1, () -> {}, () -> restart(which));
                case 2 -> addSpell(120, () -> apiFails = true, () -> apiFails = false);
                default -> addSpell(40, () -> world.paused = true, () -> world.paused = false);
            }
        }

        private void restart(int which) {
            replicas[which] = world.replica();
            replicas[which].catchUp();
            everyReplica.add(replicas[which]);
        }

        /** Between any two requests of one leader the other may act, the first may crash, or the server may fail. */
        private void interfere(String step) throws KubeException {
            if (!interleaved && random.nextInt(4) == 0) {
                interleaved = true;
                act(1 - acting);
                interleaved = false;
            }
            if (step.matches("write|written") && random.nextInt(20) == 0) {
                throw new Crash();
            }
            if (apiFails && random.nextInt(4) == 0) {
                throw World.failure(
                        step.equals("written")
                                ? KubeException.NO_ANSWER
                                : List.of(0, 429, 500).get(random.nextInt(3)));
            }
        }

        private void act(int which) {
            try {
                replicas[which].act();
            } catch (Crash e) {
                restart(which);
            }
        }

        /** Returns what happened in it. */
        List<String> play() {
            for (int step = 0; step <= TROUBLE_STEPS; step++) {
                plan.getOrDefault(step, List.of()).forEach(Runnable::run);
                tick(STEP_SECONDS);
            }
            for (int minute = 0; minute < 12 * 60 && !withSomethingOfOurs().isEmpty(); minute++) {
                tick(60);
            }
            assertThat(withSomethingOfOurs())
                    .as("long after every node has recovered")
                    .isEmpty();
            checkBudgets();
            checkSetsLoseOnePodAtATime();
            world.all(Node.class).forEach(this::checkDoesNotFlap);
            return everyReplica.stream()
                    .flatMap(replica -> replica.told.stream())
                    .toList();
        }

        private void tick(int seconds) {
            world.now = world.now.plusSeconds(seconds);
            if (world.paused) {
                paused.add(world.now);
            }
            cluster.step();
            Stream.of(replicas).forEach(World.Replica::catchUp);
            for (acting = 0; acting < replicas.length; acting++) {
                act(acting);
            }
            world.writes.subList(checked, world.writes.size()).forEach(this::checkWrite);
            checked = world.writes.size();
            assertThat(world.all(Node.class).filter(node -> node.marks().isTainted()))
                    .hasSizeLessThanOrEqualTo(2);
            assertThat(world.all(Node.class).filter(node -> node.marks().isMarked()))
                    .hasSizeLessThanOrEqualTo(2);
        }

        private List<String> withSomethingOfOurs() {
            return world.all(Node.class)
                    .filter(node -> !node.marks().equals(NodeMarks.NONE))
                    .map(Node::name)
                    .toList();
        }

        private static String verb(World.Made made) {
            if (made.target() instanceof Pod pod) {
                return pod.workload().isStatefulSet() ? "replace" : "move";
            }
            return Fleet.verb(made);
        }

        private void checkWrite(World.Made made) {
            Subject target = made.target().subject();
            if (PER_HOUR.containsKey(verb(made))) {
                assertThat(world.paused).as("a repair while paused").isFalse();
            }
            switch (verb(made)) {
                case "taint", "mark" -> assertThat(cluster.broken).contains(target.name());
                case "move" -> assertThat(cluster.haveRun).doesNotContain(target.uid());
                case "replace" -> assertThat(target.uid()).startsWith("uid-abandoned");
                default -> assertThat(verb(made)).isIn("lift", "renew", "clear", "remove");
            }
        }

        private List<Instant> timesOf(String verb, Predicate<Resource> target) {
            return world.writes.stream()
                    .filter(made -> verb(made).equals(verb) && target.test(made.target()))
                    .map(World.Made::at)
                    .toList();
        }

        private static void assertAtMost(int count, Duration within, List<Instant> times, String what) {
            for (int i = count; i < times.size(); i++) {
                assertThat(Duration.between(times.get(i - count), times.get(i)))
                        .as(what)
                        .isGreaterThanOrEqualTo(within);
            }
        }

        private void checkBudgets() {
            PER_HOUR.forEach(
                    (verb, budget) -> assertAtMost(budget, Duration.ofHours(1), timesOf(verb, any -> true), verb));
        }

        private void checkSetsLoseOnePodAtATime() {
            world.all(Controller.class)
                    .map(set -> set.subject().name() + "-")
                    .forEach(prefix -> assertAtMost(
                            1,
                            Duration.ofMinutes(1),
                            timesOf("replace", pod -> pod.subject().name().startsWith(prefix)),
                            prefix));
        }

        /** Unless a pause ends it, each taint stays twice as long as the one before had to. */
        private void checkDoesNotFlap(Node node) {
            Predicate<Resource> same = other -> other.subject().equals(node.subject());
            List<Instant> tainted = timesOf("taint", same);
            List<Instant> lifted = timesOf("lift", same);
            Duration least = Duration.ofMinutes(2);
            for (int i = 0; i < tainted.size(); i++) {
                Instant end = lifted.get(i);
                if (paused.stream()
                        .noneMatch(time -> Duration.between(time, end).abs().toSeconds() <= STEP_SECONDS)) {
                    assertThat(Duration.between(tainted.get(i), end))
                            .as("taint %d of %s", i, node.name())
                            .isGreaterThanOrEqualTo(least);
                    least = least.multipliedBy(2);
                }
            }
            assertAtMost(1, Duration.ofHours(1), timesOf("mark", same), "marks of " + node.name());
        }
    }
}
