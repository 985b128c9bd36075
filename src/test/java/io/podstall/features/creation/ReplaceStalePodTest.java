package io.podstall.features.creation;

import static io.podstall.testing.Scene.T0;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.World;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ReplaceStalePodTest {
    private final World world = new World("remediate: {replaceStalePod: {mode: enforce}, labelNode: {mode: disabled}}");
    private final World.Replica replica = world.replica();

    ReplaceStalePodTest() {
        world.put(Manifest.node("node-1", "True", T0));
    }

    private static Manifest set(String current, String update) {
        return new Manifest("apps/v1", "StatefulSet", "db")
                .in("shop")
                .with("spec.replicas", 3)
                .with("status", Json.object("replicas", 3, "currentRevision", current, "updateRevision", update));
    }

    private static PodJson broken(int ordinal, String revision) {
        return PodJson.pod("db-" + ordinal)
                .ownedBy("StatefulSet", "db")
                .label("controller-revision-hash", revision)
                .label("statefulset.kubernetes.io/pod-name", "db-" + ordinal)
                .waiting("ErrImagePull", "manifest unknown");
    }

    private List<String> evictedAfter(int seconds) {
        world.run(seconds, replica);
        return world.writes.stream().map(made -> made.target().subject().name()).toList();
    }

    private List<String> reasons() {
        return replica.door.verdicts().values().stream()
                .map(verdict -> String.valueOf(verdict.reason()))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"a,OrderedReady", "c,OrderedReady", "a,Parallel"})
    void afterARollbackOrAFixItsBrokenPodIsEvicted(String wanted, String policy) {
        Stream.of(set("a", wanted).with("spec.podManagementPolicy", policy), broken(2, "b"))
                .forEach(world::put);
        assertThat(evictedAfter(290)).isEmpty();
        assertThat(evictedAfter(20)).containsExactly("db-2");
    }

    @Test
    void soIsOneThatNoNodeHasRoomFor() {
        Stream.of(set("a", "a"), broken(2, "b").unscheduled("0/1 nodes are available: 1 Insufficient cpu."))
                .forEach(world::put);
        assertThat(evictedAfter(400)).containsExactly("db-2");
    }

    static Stream<Arguments> setsThatAreLeftAlone() {
        return Stream.of(
                Arguments.of(set("a", "b"), List.of()),
                Arguments.of(set("a", "c").with("spec.updateStrategy.rollingUpdate.partition", 3), List.of()),
                Arguments.of(
                        set("a", "c")
                                .with("spec.updateStrategy.rollingUpdate.partition", 1)
                                .with("spec.ordinals.start", 2),
                        List.of()),
                Arguments.of(set("b", "c"), List.of("CurrentRevision")),
                Arguments.of(set("a", "c").with("spec.updateStrategy.type", "OnDelete"), List.of("OnDelete")),
                Arguments.of(set("a", "c").with("metadata.generation", 2), List.of("TooEarly")));
    }

    @ParameterizedTest
    @MethodSource("setsThatAreLeftAlone")
    void somePodsAreLeftAlone(Manifest set, List<String> reasons) {
        Stream.of(set, broken(2, "b")).forEach(world::put);
        assertThat(evictedAfter(400)).isEmpty();
        assertThat(reasons()).isEqualTo(reasons);
    }

    @Test
    void notOnANodeThatIsNotReady() {
        Stream.of(Manifest.node("node-1", "False", T0), set("a", "a"), broken(2, "b"))
                .forEach(world::put);
        assertThat(evictedAfter(400)).isEmpty();
        assertThat(reasons()).containsExactly("NodeUnreachable");
    }

    @Test
    void oneGoesAtATimeFromTheHighestOrdinalAndOnlyWhileTheReplacementsWork() {
        Stream.of(set("a", "c"), broken(1, "b"), broken(2, "b")).forEach(world::put);
        assertThat(evictedAfter(400)).containsExactly("db-2");

        world.remove(broken(2, "b").decoded());
        PodJson replacement = broken(2, "c").with("metadata.uid", "new");
        world.put(replacement);
        assertThat(evictedAfter(400)).containsExactly("db-2");
        assertThat(reasons()).containsExactly("OneAtATime");

        world.put(replacement.running().ready(true, 800));
        assertThat(evictedAfter(2)).containsExactly("db-2", "db-1");
    }

    @Test
    void aRolloutThatReturnsToThePodsRevisionDuringTheFreshReadStopsIt() {
        Stream.of(set("a", "a"), broken(2, "b")).forEach(world::put);
        world.interference = step -> {
            if (step.equals("read")) {
                world.put(set("a", "b"));
            }
        };
        assertThat(evictedAfter(400)).isEmpty();
        assertThat(replica.told).contains("replaceStalePod Changed");
    }
}
