package io.podstall.core.blame;

import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Impact;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.Signal;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutagesTest {
    private final Scene scene = new Scene()
            .list(
                    ResourceKind.NODE,
                    IntStream.range(0, 60)
                            .mapToObj(n -> Fleets.node(n).label(Fleets.POOL, n < 50 ? "general" : "new"))
                            .toArray(Manifest[]::new));

    private static PodJson failedPull(int app, int node, String error) {
        return Fleets.replica("failing-" + app + "-" + node, app, node, 0).waiting("ErrImagePull", error);
    }

    private List<String> unhealthyNodes() {
        return scene.engine.snapshot().signals().nodes().values().stream()
                .filter(node -> node.health() != Signal.Health.HEALTHY)
                .map(Signal::name)
                .toList();
    }

    @Test
    void aRegistryIsOneIncidentWhicheverWayItFailsAndNoNodesFault() {
        for (int app = 0; app < 20; app++) {
            scene.put(
                    Fleets.replica("old-" + app, app, 59 - app, -80_000).running(),
                    failedPull(app, app, app % 2 == 0 ? Fleets.REFUSED : Fleets.THROTTLED));
        }
        assertThat(scene.blameAt(200)).containsExactly("Registry registry.example ×20");
        assertThat(unhealthyNodes()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"Container image already present on machine,1", "Successfully pulled image,12"})
    void onlyAPodThatReallyPulledClearsARegistry(String pulled, int incidents) {
        for (int app = 0; app < 12; app++) {
            PodJson other =
                    Fleets.replica("other-" + app, 100 + app, 30 + app, 60).running();
            scene.put(failedPull(app, app, "401 Unauthorized"), other, other.event("Pulled", pulled, 61, 61));
        }
        assertThat(scene.blameAt(200)).hasSize(incidents);
    }

    @Test
    void aPoolIsNamedWithItsNumbersAndNoneOfItsNodesStaysHealthy() {
        IntStream.range(0, 12)
                .forEach(app -> scene.put(
                        Fleets.replica("well-" + app, app, app, 60).running(),
                        failedPull(app, 50 + app % 8, "x509: certificate signed by unknown authority")));

        assertThat(scene.blameAt(100)).containsExactly("NodeGroup karpenter.sh/nodepool=new ×12");
        assertThat(scene.assessAt(100).incidents().get(0).rationale())
                .isEqualTo("fails on 8 of 10 nodes of this group; 12 pulls succeeded elsewhere meanwhile");
        assertThat(unhealthyNodes()).hasSize(10).contains("node-59");
        assertThat(scene.assessAt(100).incidents().get(0).impact()).isEqualTo(Impact.WIDESPREAD);
    }

    @Test
    void aLabelOfOnesOwnGroupsNodesToo() {
        Scene racks = new Scene("detect: {nodeGroupLabels: [example.com/rack]}");
        IntStream.range(0, 60).forEach(n -> racks.put(Fleets.node(n).label("example.com/rack", "r" + n / 6)));
        IntStream.range(6, 12).forEach(n -> racks.put(Fleets.withoutNetwork(Fleets.replica("pod-" + n, n, n, 0), 0)));

        assertThat(racks.blameAt(200)).containsExactly("NodeGroup example.com/rack=r1 ×6");
    }

    @Test
    void anOutageThatSpreadsAndRecoversIsWidenedOnceAndEndsOnce() {
        Set<String> seen = new LinkedHashSet<>();
        List<PodJson> pods = IntStream.range(0, 60)
                .mapToObj(n -> Fleets.replica("pod-" + n, n, n, 10L * n))
                .toList();
        for (int step = 0; step < 140; step++) {
            if (step < 60) {
                scene.put(Fleets.withoutNetwork(pods.get(step), 10L * step));
            } else if (step >= 80) {
                scene.put(pods.get(step - 80).running());
            }
            scene.assessAt(10L * step)
                    .incidents()
                    .forEach(incident -> seen.add(incident.blame().name() + " " + incident.impact()));
            assertThat(scene.blameAt(10L * step))
                    .as("step %d", step)
                    .hasSizeGreaterThanOrEqualTo(step >= 18 && step < 139 ? 1 : 0);
        }
        assertThat(seen).containsExactly("node-0 down", "node-1 down", "cluster cluster");
        assertThat(scene.assessAt(1400).incidents()).isEmpty();
        assertThat(scene.assessAt(1400).lingering()).isEmpty();
    }

    @Test
    void aWebhookThatIsDownIsOneIncident() {
        for (int app = 0; app < 5; app++) {
            Manifest set = new Manifest("apps/v1", "DaemonSet", "app" + app).in("team-" + app);
            scene.put(
                    set,
                    set.event(
                            "FailedCreate",
                            "Error creating: Internal error occurred: failed calling webhook \"w\": EOF",
                            0,
                            150));
        }
        assertThat(scene.blameAt(200)).containsExactly("Cluster cluster ×5");
    }

    @Test
    void claimsThatOneProvisionerDoesNotServeAreOneIncident() {
        for (int app = 0; app < 3; app++) {
            scene.put(
                    Manifest.claim("team-" + app, "data", "")
                            .annotation("volume.kubernetes.io/storage-provisioner", "disk.example"),
                    Fleets.replica("db-" + app, app, 0, 0)
                            .unscheduled("pod has unbound immediate PersistentVolumeClaims")
                            .volume("persistentVolumeClaim", "claimName", "data"));
        }
        assertThat(scene.blameAt(300)).containsExactly("StorageDriver disk.example ×3");
    }

    @Test
    void aHealthyPodThatStartsRegroupsNothing() {
        IntStream.range(0, 60)
                .forEach(n -> scene.put(Fleets.withoutNetwork(Fleets.replica("pod-" + n, n, n, 0), 0))
                        .put(failedPull(100 + n, n, "manifest unknown")));
        List<Incident> before = scene.assessAt(200).incidents();

        assertThat(scene.put(Fleets.replica("well", 1, 1, 200).running())
                        .assessAt(250)
                        .incidents())
                .isSameAs(before);
    }

    @Test
    void aZoneThatFailsNodeByNodeIsNamed() {
        for (int n = 0; n < 60; n += 3) {
            scene.put(Fleets.withoutNetwork(Fleets.replica("pod-" + n, n, n, 0), 0))
                    .assessAt(200 + n);
        }
        assertThat(scene.blameAt(300)).containsExactly("NodeGroup " + Fleets.ZONE + "=zone-0 ×20");
    }

    @Test
    void aFewBadNodesAreNoClusterWhereNothingStarts() {
        IntStream.range(0, 3)
                .forEach(n -> scene.put(Fleets.withoutNetwork(Fleets.replica("pod-" + n, n, n, 0), 0))
                        .put(Fleets.replica("well-" + n, n, 9 + n, 60).running()));
        assertThat(scene.assessAt(200).incidents()).extracting(Incident::impact).containsExactly(Impact.WIDESPREAD);
    }

    private void put(int count, IntFunction<Manifest> each) {
        IntStream.range(0, count).mapToObj(each).forEach(scene::put);
    }

    private static PodJson well(int app, int node, long second) {
        return Fleets.replica("well-" + app + "-" + node, app, node, second).running();
    }

    @Test
    void aGroupThatHasRecoveredDoesNotPayForItsLastNode() {
        IntStream.range(50, 60).forEach(n -> scene.put(Fleets.withoutNetwork(Fleets.replica("pod-" + n, n, n, 0), 0)));
        scene.assessAt(200);
        IntStream.range(51, 60)
                .forEach(n -> scene.put(Fleets.replica("pod-" + n, n, n, 0).running()));
        scene.assessAt(300);

        assertThat(scene.blameAt(1100)).containsExactly("NodeGroup karpenter.sh/nodepool=new ×1");
        assertThat(unhealthyNodes()).containsExactly("node-50");
        assertThat(scene.blameAt(1200)).containsExactly("Node node-50 ×1");
    }

    @Test
    void aFewLostNodesSayNothingAgainstTheRestOfTheirGroup() {
        for (int n = 50; n < 54; n++) {
            scene.put(
                    Manifest.node("node-" + n, "Unknown", at(-500)).label(Fleets.POOL, "new"),
                    Fleets.replica("pod-" + n, n, n, -9000).running().dueToGoAt(-300, 30));
        }

        assertThat(scene.blameAt(200)).containsExactly("NodeGroup karpenter.sh/nodepool=new ×4");
        assertThat(unhealthyNodes()).hasSize(4);
    }

    @Test
    void theStragglerOfAnOutageDoesNotHideATeamsLaterFault() {
        put(10, app -> failedPull(app, app, "401 Unauthorized"));
        assertThat(scene.blameAt(200)).containsExactly("Registry registry.example ×10");
        put(9, app -> failedPull(app, app, "").running());
        scene.assessAt(300);

        scene.put(failedPull(30, 30, "401 Unauthorized"));

        assertThat(scene.blameAt(9000)).hasSize(2).allMatch(blame -> blame.startsWith("Image"));
    }

    @Test
    void aFewStartsDoNotPinARegistrysFaultOnAZone() {
        put(40, app -> failedPull(app, app, "x509: certificate signed by unknown authority"));
        put(5, app -> well(app, app, 60));

        assertThat(scene.blameAt(200)).containsExactly("Registry registry.example ×40");
        assertThat(unhealthyNodes()).isEmpty();
    }

    @Test
    void aRegistryIsBlamedBeforeTheOnlyTwoNodesThatTriedIt() {
        put(12, app -> failedPull(app, 55 + app % 2, Fleets.REFUSED));

        assertThat(scene.blameAt(200)).containsExactly("Registry registry.example ×12");
    }

    @Test
    void pullsThatFailForNoKnownReasonStillShareTheirRegistry() {
        put(12, app -> failedPull(app, app, "something odd"));

        assertThat(scene.blameAt(700)).containsExactly("Registry registry.example ×12");
    }

    @Test
    void oneWorkloadWithoutANetworkWhereOthersStartIsItsOwnFault() {
        IntStream.range(0, 20)
                .forEach(n -> scene.put(Fleets.withoutNetwork(Fleets.replica("pod-" + n, 1, n, 0), 0))
                        .put(well(100 + n, n, 60)));

        assertThat(scene.blameAt(200)).containsExactly("Workload team-1/app1 ×20");
        assertThat(unhealthyNodes()).isEmpty();
    }

    @Test
    void aTeamHearsOfItsOwnPullSecretAndOfItsOwnOversizedPods() {
        put(3, n -> failedPull(8 * n, n, "401 Unauthorized"));
        put(
                12,
                n -> Fleets.replica("large-" + n, 100 + 8 * n, 0, 0)
                        .unscheduled("0/60 nodes are available: 60 Insufficient nvidia.com/gpu."));
        scene.put(well(1, 1, 60).image("other.example/app:1"));

        assertThat(scene.assessAt(400).incidents())
                .hasSize(15)
                .allMatch(incident -> incident.blame().kind().isOfATeam());
    }

    @Test
    void aPeerThatMovesNoBlameRegroupsNothing() {
        put(2, n -> failedPull(1, n, Fleets.REFUSED));
        List<Incident> before = scene.assessAt(200).incidents();

        assertThat(scene.put(well(1, 30, 200)).assessAt(210).incidents()).isSameAs(before);
        assertThat(scene.put(well(1, 31, 210)).blameAt(220)).containsExactly("Node node-0 ×1", "Node node-1 ×1");
    }
}
