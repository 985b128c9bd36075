package io.podstall.features.deletion;

import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Evidence;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DrainTest {
    private final Scene scene = new Scene();

    private static Manifest cordoned(String taint) {
        return Manifest.node("node-1", "True", at(-900))
                .with("spec.taints", List.of(Map.of("key", taint, "timeAdded", at(100))));
    }

    private static Manifest cordoned() {
        return cordoned("node.kubernetes.io/unschedulable");
    }

    private static PodJson replica(String name) {
        return PodJson.pod(name)
                .ownedBy("StatefulSet", "db")
                .label("app", "db")
                .running()
                .ready(true, 0);
    }

    private static Manifest budget(String name, int healthy, int desired, int expected) {
        return new Manifest("policy/v1", "PodDisruptionBudget", name)
                .in("shop")
                .with("spec.minAvailable", desired)
                .with("spec.selector.matchLabels.app", "db")
                .with(
                        "status",
                        Map.of(
                                "disruptionsAllowed",
                                Math.max(0, healthy - desired),
                                "currentHealthy",
                                healthy,
                                "desiredHealthy",
                                desired,
                                "expectedPods",
                                expected));
    }

    private String evidenceAt(long second) {
        return String.join("\n", Evidence.lines(scene.findingsAt(second).get(0).evidence()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"node.kubernetes.io/unschedulable", "karpenter.sh/disrupted", "ToBeDeletedByClusterAutoscaler"})
    void itNamesTheBudgetAndTheUnreadyPodThatUsesItUp(String taint) {
        scene.put(
                cordoned(taint),
                budget("db", 2, 2, 3),
                replica("db-0"),
                replica("db-1").on("node-2"),
                replica("db-2").on("node-2").ready(false, 0),
                PodJson.pod("agent").ownedBy("DaemonSet", "agent").running().ready(true, 0));

        assertThat(scene.causesAt(699)).isEmpty();
        assertThat(scene.causesAt(700)).containsExactly("DisruptionBudget");
        assertThat(evidenceAt(700)).contains("db (minAvailable: 2)", "has 2 of 3", "not Ready: db-2");
        assertThat(scene.put(budget("db", 3, 2, 3)).causesAt(702)).isEmpty();
    }

    @Test
    void aBudgetThatNeedsEveryPodAndTwoBudgetsAreSaidToBeSo() {
        scene.put(cordoned(), budget("db", 1, 1, 1), replica("db-0"));
        assertThat(evidenceAt(700)).contains("can never allow");

        scene.put(budget("db", 1, 0, 1), budget("all", 1, 0, 1).with("spec.selector", Map.of()));
        assertThat(evidenceAt(702)).contains("PodDisruptionBudgets all, db");
    }

    @Test
    void aNodeThatIsOpenOrStillHasPodsThatCouldGoIsNotBeingDrained() {
        scene.put(Manifest.node("node-1", "True", at(0)), budget("db", 1, 1, 1), replica("db-0"));
        assertThat(scene.causesAt(5000)).isEmpty();

        PodJson other = replica("web").label("app", "web");
        assertThat(scene.put(cordoned(), other).causesAt(9000)).isEmpty();

        assertThat(scene.remove(other).causesAt(9599)).isEmpty();
        assertThat(scene.causesAt(9600)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"IfHealthyBudget,1,1", "IfHealthyBudget,2,0", "AlwaysAllow,1,0"})
    void anUnreadyPodIsBlockedOnlyAsTheApiWouldBlockIt(String policy, int healthy, int findings) {
        scene.put(
                cordoned(),
                budget("db", healthy, 2, 3).with("spec.unhealthyPodEvictionPolicy", policy),
                replica("db-0").ready(false, 0));

        assertThat(scene.causesAt(700)).hasSize(findings);
    }

    @ParameterizedTest
    @CsvSource({"In,db,1", "In,web,0", "NotIn,db,0", "NotIn,web,1", "Exists,,1", "DoesNotExist,,0"})
    void expressionsSelectAsTheyDoInKubernetes(String operator, String value, int findings) {
        Object expression = Map.of(
                "key",
                "app",
                "operator",
                operator,
                "values",
                Stream.ofNullable(value).toList());
        scene.put(
                cordoned(),
                budget("db", 1, 1, 1).with("spec.selector", Map.of("matchExpressions", List.of(expression))),
                replica("db-0"));

        assertThat(scene.causesAt(700)).hasSize(findings);
    }

    @Test
    void aNodeThatIsBeingDeletedIsBeingDrainedWhateverIsLeft() {
        scene.put(
                cordoned().with("metadata.deletionTimestamp", at(100)),
                budget("db", 1, 1, 1),
                replica("db-0"),
                replica("dns").label("app", "dns"));
        assertThat(scene.causesAt(700)).containsExactly("DisruptionBudget");
    }

    @Test
    void aPodThatCameAfterTheCordonHidesNothing() {
        scene.put(
                cordoned(),
                budget("db", 1, 1, 1),
                replica("db-0"),
                replica("debugger").label("app", "none").with("metadata.creationTimestamp", at(200)));
        assertThat(scene.causesAt(700)).containsExactly("DisruptionBudget");
    }

    @Test
    void theAutoscalersTaintIsDatedByItsValue() {
        scene.put(
                cordoned()
                        .with(
                                "spec.taints",
                                List.of(Map.of(
                                        "key",
                                        "ToBeDeletedByClusterAutoscaler",
                                        "value",
                                        "" + at(1000).getEpochSecond()))),
                budget("db", 1, 1, 1),
                replica("db-0"));
        assertThat(scene.causesAt(1599)).isEmpty();
        assertThat(scene.causesAt(1600)).hasSize(1);
    }
}
