package io.podstall.core.engine;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podstall.app.config.Configuration;
import io.podstall.features.Modules;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import io.podstall.testing.World;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScopeTest {
    private final Scene scene = new Scene();
    private final PodJson stuck =
            PodJson.pod("web").ownedBy("ReplicaSet", "web").exited(0, 1).dueToGoAt(0, 30);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    true                        | 0 | 1
    CrashLoop, StuckTerminating | 0 | 1
    CrashLoop                   | 1 | 1
    false                       | 1 | 0
    """)
    void theAnnotationLeavesOutFindingsAndTheirRepairsOnAPodOrItsNamespace(String value, int findings, int ignored) {
        for (Scene cluster : List.of(
                new Scene().put(stuck, new Manifest("v1", "Namespace", "shop").annotation(Names.IGNORE, value)),
                new Scene().put(stuck.copy().annotation(Names.IGNORE, value)))) {
            assertThat(cluster.findingsAt(900)).hasSize(findings);
            assertThat(cluster.repairsAt(900)).hasSize(findings);
            assertThat(cluster.assessAt(900).ignoredPods()).isEqualTo(ignored);
        }
    }

    @Test
    void anAnnotationThatComesOrGoesTakesEffectAtOnce() {
        assertThat(scene.put(stuck).findingsAt(200)).hasSize(1);
        assertThat(scene.put(new Manifest("v1", "Namespace", "shop").annotation(Names.IGNORE, "true"))
                        .findingsAt(201))
                .isEmpty();
        assertThat(scene.put(new Manifest("v1", "Namespace", "shop")).findingsAt(202))
                .hasSize(1);
    }

    @Test
    void aMalformedOneIgnoresNothingAndIsLoggedOnce() {
        List<String> logged = new ArrayList<>();
        Engine engine = new Engine(Configuration.defaults(Modules.ALL).engine(), new Observer() {
            @Override
            public void misconfigured(String problem) {
                logged.add(problem);
            }
        });
        stuck.annotation(Names.IGNORE, "StuckTerminating,Crashloop");
        Stream.of(stuck, stuck.copy().with("metadata.uid", "other"))
                .forEach(pod -> engine.apply(new Change.Put(pod.decoded())));
        engine.advanceTo(at(200));

        assertThat(engine.snapshot().findingsView().findings()).hasSize(2);
        assertThat(logged).singleElement().asString().contains("Pod shop/web", "Crashloop");
        assertThat(engine.snapshot().findingsView().notExamined()).isEqualTo(logged);
    }

    @Test
    void someNamespacesHaveThresholdsOfTheirOwn() {
        Scene cluster = new Scene(
                        "detect: {unschedulableAfter: 1m, overrides: [{namespaces: [batch], stuckTerminatingAfter: 1h}]}")
                .put(
                        stuck,
                        stuck.copy().in("batch").with("metadata.uid", "other"),
                        PodJson.pod("waiting").in("batch").unscheduled("1 Too many pods"));

        assertThat(cluster.causesAt(120)).containsExactlyInAnyOrder("VolumeTeardown", "InsufficientResource");
        assertThat(cluster.causesAt(3600)).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"shop,1", "other,0"})
    void repairsAreEnforcedOnlyInTheNamespacesNamed(String namespace, int writes) {
        World world = new World(
                "remediate: {onlyNamespaces: [" + namespace + "], forceDeletePod: {mode: enforce, after: 0s}}");
        world.put(Manifest.node("node-1", "True", at(-900)));
        world.put(stuck);
        World.Replica replica = world.replica();
        world.run(130, replica);

        assertThat(world.writes).hasSize(writes);
        assertThat(replica.told).contains(writes == 0 ? "forceDeletePod DryRun" : "forceDeletePod Done");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    detect: {overrides: [{namespaces: [a], stalledAftr: 1h}]}          | the nearest valid one is stalledAfter
    detect: {overrides: [{stalledAfter: 1h}]}                          | namespaces: at least one value
    detect: {overrides: [{namespaces: [a]}, {namespaces: [a]}]}        | given twice
    remediate: {onlyNamespaces: [team-*]}                              | the name of one namespace
    publish: {ownerLabels: [a.b, a-b]}                                 | also named label_a_b
    detect: {nodeGroupLabels: [rack=a]}                                | the key of a label
    """)
    void badSettingsAreRefused(String configuration, String message) {
        assertThatThrownBy(() -> new Scene(configuration)).hasMessageContainingAll("line 1", message);
    }

    @Test
    void anAgentThatNeverReportsIsStale() {
        scene.list(ResourceKind.NODE, Manifest.node("node-1", "True", T0), Manifest.node("windows", "True", T0))
                .list(ResourceKind.NODE_REPORT)
                .put(PodJson.pod("agent").ownedBy("DaemonSet", "podstall-agent").running());

        assertThat(scene.assessAt(899).disks().stale()).isEmpty();
        assertThat(scene.assessAt(900).disks().stale()).containsExactly("node-1");
    }
}
