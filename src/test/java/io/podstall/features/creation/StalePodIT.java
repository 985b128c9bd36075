package io.podstall.features.creation;

import static io.podstall.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.NodeCluster;
import io.podstall.testing.PodJson;
import io.podstall.testing.Podstall;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** StatefulSets on the real node, with the real controller. */
@Needs(Need.NODE)
class StalePodIT {
    private static final String CONFIGURATION = """
            detect: {permanentStartFailureAfter: 2s, crashLoopRestarts: 1}
            remediate: {replaceStalePod: {mode: enforce, after: 2s}}
            """;

    @AutoClose
    private static final NodeCluster CLUSTER = new NodeCluster();

    private static String kubectl(String arguments) {
        return CLUSTER.sh("kubectl -n default " + arguments);
    }

    private static Manifest pod(String name) {
        return new Manifest("v1", "Pod", name).in("default");
    }

    private static void setCommand(String set, String... command) {
        Object containers = List.of(Map.of("name", "main", "image", PodJson.IMAGE, "command", List.of(command)));
        CLUSTER.patch(
                new Manifest("apps/v1", "StatefulSet", set).in("default"),
                "",
                Map.of("spec", Map.of("template", Map.of("spec", Map.of("containers", containers)))));
    }

    @Test
    void oneThatWasRolledBackHealsAndOneInABadRolloutIsLeftAlone() {
        List<String> sets = List.of("undone", "rolling", "guarded");
        sets.forEach(set -> CLUSTER.create(
                Manifest.workload("StatefulSet", PodJson.spec(set).in("default").runs("exec sleep 9999"))
                        .with("spec.replicas", 2)));
        kubectl("create pdb guarded --selector app=guarded --min-available 2");
        sets.forEach(set -> kubectl("rollout status --timeout 90s sts/" + set));

        try (Podstall podstall = Podstall.start(CLUSTER, CONFIGURATION, "watch").ready()) {
            sets.forEach(set -> setCommand(set, "/missing"));
            eventually(() -> assertThat(Podstall.causes(podstall.findings("")))
                    .containsOnlyKeys("undone-1", "rolling-1", "guarded-1"));
            List<String> untouched = List.of("undone-0", "rolling-0", "rolling-1", "guarded-1");
            List<String> uids = untouched.stream()
                    .map(name -> CLUSTER.get(pod(name)).text("metadata", "uid"))
                    .toList();

            kubectl("rollout undo sts/undone sts/guarded");
            eventually(() -> assertThat(podstall.actions("outcome=Done"))
                    .extracting(done -> done.text("subject", "name"))
                    .containsExactly("undone-1"));
            kubectl("rollout status --timeout 90s sts/undone");
            eventually(() -> assertThat(podstall.actions("reason=DisruptionBudget"))
                    .extracting(refused -> refused.text("detail"))
                    .containsExactly("Cannot evict pod as it would violate the pod's disruption budget."));
            eventually(() -> assertThat(podstall.metric(
                            "podstall_action_results_total{action=\"replaceStalePod\",result=\"Ended\"}"))
                    .isEqualTo(1));

            assertThat(untouched.stream().map(name -> CLUSTER.get(pod(name)).text("metadata", "uid")))
                    .isEqualTo(uids);
            assertThat(podstall.actions("outcome=Failed")).isEmpty();
        }
    }
}
