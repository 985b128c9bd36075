package io.podstall.features.nodes;

import io.podstall.testing.PodJson;
import io.podstall.testing.World;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Twenty nodes and one replica of podstall, with the named repairs enforced and every other setting at its default. */
final class NodeScene {
    final World world;
    final Fleet fleet;
    World.Replica replica;

    NodeScene(String... enforced) {
        this(20, enforcing(enforced));
    }

    NodeScene(int nodes, String configuration) {
        world = new World(configuration);
        fleet = new Fleet(world, nodes);
        restart();
    }

    static String enforcing(String... repairs) {
        return Stream.of(repairs)
                .map(name -> name + ": {mode: enforce}")
                .collect(Collectors.joining(", ", "remediate: {", "}"));
    }

    void restart() {
        replica = world.replica();
        world.run(1, replica);
    }

    /** Returns the writes that were made in that time. */
    List<String> run(int seconds) {
        int before = world.writes.size();
        world.run(seconds, replica);
        return fleet.writes().subList(before, world.writes.size());
    }

    /** The reason, or failing that the outcome, for each subject of the repair. */
    List<String> verdicts(String repair) {
        return replica.door.verdicts().values().stream()
                .filter(verdict -> verdict.repairType().name().equals(repair))
                .map(verdict -> String.valueOf(verdict.reason() == null ? verdict.outcome() : verdict.reason()))
                .toList();
    }

    void delete(List<PodJson> pods) {
        pods.forEach(pod -> world.remove(pod.decoded()));
    }
}
