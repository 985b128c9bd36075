package io.podstall.features.imagecache;

import static io.podstall.testing.Scene.T0;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.core.repair.Breaker;
import io.podstall.model.findings.Signal;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.World;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeLabelTest {
    private final World world = new World("remediate: {labelNode: {mode: enforce}}");
    private final World.Replica replica = world.replica();

    private void addNodes(int count) {
        IntStream.range(0, count)
                .forEach(i -> world.put(Manifest.node("node-" + i, "True", T0).label("pool", "a")));
        world.run(5, replica);
    }

    private void set(String node, String ready, String diskPressure) {
        world.edit(
                ResourceKind.NODE,
                node,
                manifest -> manifest.with(
                        "status.conditions",
                        List.of(
                                Json.object("type", "Ready", "status", ready, "lastTransitionTime", world.now),
                                Json.object("type", "DiskPressure", "status", diskPressure))));
    }

    private long labelled(String value) {
        return world.all(Node.class)
                .filter(node -> value.equals(node.labels().get(Names.CACHE_READY)))
                .count();
    }

    private Signal.OfNode signal(String node) {
        return replica.engine.snapshot().signals().nodes().get(node);
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 50, 125})
    void aFlappingNodeChangesItsLabelAtMostOncePerWindowEvenAcrossRestarts(int period) {
        addNodes(5);
        world.writes.clear();
        World.Replica current = replica;
        for (int flap = 0; flap < 12; flap++) {
            set("node-0", flap % 2 == 0 ? "Unknown" : "True", "False");
            current = flap % 3 == 0 ? world.replica() : current;
            world.run(period, current);
        }

        assertThat(world.writes).isNotEmpty();
        for (int i = 1; i < world.writes.size(); i++) {
            assertThat(world.writes.get(i).at())
                    .isAfterOrEqualTo(world.writes.get(i - 1).at().plusSeconds(120));
        }
    }

    @Test
    void noMoreThanAFifthAreLeftOutAndANewNodeIsLetIn() {
        addNodes(11);
        IntStream.range(0, 8).forEach(i -> set("node-" + i, "True", "True"));
        world.put(Manifest.node("node-new", "True", world.now));

        world.run(10, replica);

        assertThat(labelled("false")).isEqualTo(3);
        assertThat(labelled("true")).isEqualTo(9);
        assertThat(replica.told).contains("labelNode TooManyUnfit");
    }

    @Test
    void theBreakerKeepsNodesFromBeingMarkedAndAJoiningNodeCountsTowardNothing() {
        addNodes(5);
        IntStream.range(0, 3)
                .forEach(i -> world.put(Manifest.node("joining-" + i, "False", world.now)
                        .with("metadata.creationTimestamp", world.now)));
        world.run(590, replica);
        assertThat(signal("joining-0")).isNull();
        assertThat(replica.engine.snapshot().guards().breaker()).isEqualTo(new Breaker(true, 0, 5));

        world.run(20, replica);

        assertThat(signal("joining-0").health()).isEqualTo(Signal.Health.UNFIT);
        assertThat(replica.told).contains("labelNode BreakerOpen");
        assertThat(labelled("false")).isZero();
    }

    @Test
    void badImagesOnlyDegradeANodeButItsOwnFaultMakesItUnfit() {
        addNodes(5);
        for (String name : List.of("a", "b", "c")) {
            world.put(PodJson.pod(name + "-fine").on("node-0").image(name).running());
            world.put(PodJson.pod(name + "-bad").image(name).waiting("CreateContainerError", "no users found"));
            world.put(PodJson.pod(name + "-full")
                    .on("node-2")
                    .image(name)
                    .waiting("ErrImagePull", "no space left on device"));
        }

        world.run(200, replica);

        assertThat(signal("node-1").health()).isEqualTo(Signal.Health.DEGRADED);
        assertThat(signal("node-2").reasons()).containsExactly("StartFailure/NodeDiskFull");
        assertThat(labelled("false")).isEqualTo(1);
    }
}
