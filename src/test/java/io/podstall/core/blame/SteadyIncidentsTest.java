package io.podstall.core.blame;

import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Impact;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SteadyIncidentsTest {
    private final Scene scene = new Scene("publish: {ownerLabels: [team, example.com/costCenter, namespace]}");

    private static PodJson badTag(String name, int app, long second) {
        return Fleets.replica(name, app, 1, second).image("shared:typo").waiting("ErrImagePull", "manifest unknown");
    }

    /** What would be the labels of each alert. */
    private List<String> alertsAt(long second) {
        FindingsView all = scene.assessAt(second);
        return Stream.concat(all.incidents().stream(), all.lingering().stream())
                .flatMap(incident -> incident.audiences().stream()
                        .map(audience -> String.join(
                                " ",
                                incident.id(),
                                incident.cause(),
                                audience.namespace(),
                                audience.workload(),
                                audience.impact().toString(),
                                audience.owners().toString())))
                .toList();
    }

    @Test
    void aPullThatAlternatesIsOneAlertUntilOneCauseHasLongBeenGone() {
        PodJson pod = Fleets.replica("web", 1, 1, -200);
        scene.put(pod.waiting("ErrImagePull", Fleets.THROTTLED));
        List<String> first = alertsAt(0);

        for (int round = 1; round <= 9; round++) {
            scene.put(pod.waiting("ErrImagePull", round % 2 == 0 ? Fleets.THROTTLED : Fleets.REFUSED));
            assertThat(alertsAt(300L * round)).hasSize(1).isEqualTo(first);
        }
        assertThat(alertsAt(3600))
                .singleElement()
                .asString()
                .contains("RegistryUnreachable")
                .startsWith(first.get(0).substring(0, 12));
    }

    @Test
    void aNodeThatFlapsIsOneAlert() {
        scene.put(
                Manifest.node("node-1", "False", at(-500)),
                PodJson.pod("web").running().dueToGoAt(-500, 30));
        List<String> first = alertsAt(0);

        for (int round = 1; round <= 30; round++) {
            scene.put(Manifest.node("node-1", round % 2 == 0 ? "False" : "True", at(25L * round)));
            assertThat(alertsAt(25L * round)).hasSize(1).isEqualTo(first);
        }
    }

    @Test
    void aPodThatIsReplacedIsOneAlertWhichEndsWhenASuccessorStarts() {
        scene.put(badTag("run-0", 1, 0));
        List<String> first = alertsAt(30);

        assertThat(scene.remove(badTag("run-0", 1, 0)).findingsAt(60)).isEmpty();
        assertThat(alertsAt(60)).hasSize(1).isEqualTo(first);
        scene.put(badTag("run-1", 1, 60));
        assertThat(List.of(alertsAt(70), alertsAt(90))).containsOnly(first);
        scene.remove(badTag("run-1", 1, 60)).advanceTo(120).engine.snapshot();
        scene.put(Fleets.replica("run-2", 1, 1, 120).running());
        assertThat(alertsAt(130)).isEmpty();
    }

    @Test
    void withNoSuccessorItEndsAfterFiveMinutes() {
        scene.put(badTag("web", 1, 0)).assessAt(30);
        scene.remove(badTag("web", 1, 0)).assessAt(60);

        assertThat(alertsAt(355)).hasSize(1);
        assertThat(alertsAt(360)).isEmpty();
    }

    @Test
    void aPodThatIsForcedKeepsItsAlertUntilItsMountHasGone() {
        PodJson pod = PodJson.pod("web").exited(0, 1).dueToGoAt(0, 30);
        Map<String, Object> remains =
                Map.of("uid", "uid-web", "directory", "/p", "mounts", List.of("/p/m"), "cause", "StillMounted");
        Supplier<Manifest> report = () -> new Manifest("podstall.io/v1alpha1", "NodeReport", "node-1");
        scene.put(pod, report.get().with("status.stuckPods", List.of(remains)));
        List<String> first = alertsAt(200);

        scene.remove(pod);
        assertThat(alertsAt(210)).hasSize(1).isEqualTo(first);
        scene.put(report.get().with("status.orphans", List.of(remains)));
        assertThat(alertsAt(810)).isEqualTo(first);
        scene.put(report.get());
        assertThat(alertsAt(840)).isEmpty();
    }

    @Test
    void eachTeamHearsOfItsOwnPodsUnderThePodsLabelsOrTheNamespaces() {
        scene.put(
                new Manifest("v1", "Namespace", "team-1").label("team", "one").label("example.com/costCenter", "7"),
                new Manifest("v1", "Namespace", "team-2").label("team", "two"),
                badTag("a", 1, 0),
                badTag("b", 2, 0).label("team", "guests"));

        assertThat(alertsAt(30))
                .extracting(alert -> alert.substring(alert.indexOf("team-")))
                .containsExactly(
                        "team-1 app1 down {label_example_com_cost_center=7, label_namespace=, team=one}",
                        "team-2 app2 down {label_example_com_cost_center=, label_namespace=, team=guests}");
    }

    @Test
    void thePlatformHearsOnceAndUnderNoTeamsName() {
        scene.put(new Manifest("v1", "Namespace", "team-1").label("team", "one"))
                .put(Fleets.withoutNetwork(Fleets.replica("a", 1, 1, 0), 0))
                .put(Fleets.withoutNetwork(Fleets.replica("b", 2, 1, 0), 0));

        assertThat(alertsAt(200))
                .singleElement()
                .asString()
                .endsWith("NetworkPluginFailed   down {label_example_com_cost_center=, label_namespace=, team=}");
    }

    @Test
    void theImpactWorsensWhenNothingServesAndDoesNotGoBack() {
        PodJson serving = Fleets.replica("old", 1, 2, -9000).running().ready(true, -9000);
        assertThat(scene.put(serving, badTag("surge", 1, 0))
                        .assessAt(30)
                        .incidents()
                        .get(0)
                        .impact())
                .isEqualTo(Impact.DEGRADED);
        assertThat(scene.remove(serving).assessAt(40).incidents().get(0).impact())
                .isEqualTo(Impact.DOWN);
        assertThat(scene.put(serving).assessAt(50).incidents().get(0).impact()).isEqualTo(Impact.DOWN);
    }

    @Test
    void itWaitsForASuccessorThatHasALongerThreshold() {
        Scene slow = new Scene("detect: {unschedulableAfter: 20m}");
        IntFunction<PodJson> pod = second -> Fleets.replica("web-" + second, 1, 1, second)
                .unscheduled("0/3 nodes are available: 3 Insufficient cpu.");
        slow.put(pod.apply(0)).assessAt(1300);
        slow.remove(pod.apply(0)).put(pod.apply(1300)).assessAt(1310);

        assertThat(slow.assessAt(2400).lingering()).hasSize(1);
        assertThat(slow.assessAt(2510).incidents()).hasSize(1);
    }
}
