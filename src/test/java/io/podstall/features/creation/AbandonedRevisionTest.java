package io.podstall.features.creation;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Finding;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AbandonedRevisionTest {
    private final Scene scene = new Scene();

    private static Manifest set(String current, String update) {
        return new Manifest("apps/v1", "StatefulSet", "db")
                .in("shop")
                .with("spec.replicas", 2)
                .with(
                        "status",
                        Map.of(
                                "replicas",
                                2,
                                "updatedReplicas",
                                1,
                                "currentRevision",
                                current,
                                "updateRevision",
                                update));
    }

    private static PodJson pod(String revision) {
        return PodJson.pod("db-1").ownedBy("StatefulSet", "db").label("controller-revision-hash", revision);
    }

    private Finding findingAt(long second) {
        return scene.findingsAt(second).get(0);
    }

    @Test
    void onceTheSetIsRolledBackItsBrokenPodIsToBeDeleted() {
        scene.put(set("db-a", "db-b"), pod("db-b").waiting("ErrImagePull", "manifest unknown"));
        assertThat(findingAt(60).details()).doesNotContainKey("subcause");

        scene.put(set("db-a", "db-a"));

        assertThat(findingAt(61).details()).containsEntry("subcause", "AbandonedRevision");
        assertThat(findingAt(61).advice()).endsWith("kubectl -n shop delete pod db-1");
    }

    @ParameterizedTest
    @CsvSource({"OrderedReady,0,true", "Parallel,0,false", "OrderedReady,2,false"})
    void onlyAPodThatItsSetWaitsForAndMeansToReplaceIsAbandoned(String policy, int partition, boolean abandoned) {
        scene.put(
                set("db-a", "db-c")
                        .with("spec.podManagementPolicy", policy)
                        .with("spec.updateStrategy.rollingUpdate.partition", partition),
                pod("db-a").waiting("ErrImagePull", "manifest unknown"));

        assertThat(findingAt(60).details().containsKey("subcause")).isEqualTo(abandoned);
    }

    @Test
    void aPodThatHadWorkedIsNotBlamedOnItsRevision() {
        scene.put(set("db-a", "db-b"), pod("db-a").running().ready(false, 500));

        assertThat(findingAt(700).cause()).isEqualTo("ReadinessLost");
        assertThat(findingAt(700).details()).doesNotContainKey("subcause");
    }

    @Test
    void aPodIsNotToBeDeletedIntoARevisionThatIsBrokenToo() {
        scene.put(
                set("db-a", "db-b"),
                PodJson.pod("db-2")
                        .ownedBy("StatefulSet", "db")
                        .label("controller-revision-hash", "db-b")
                        .waiting("ErrImagePull", "manifest unknown"),
                pod("db-a").waiting("ErrImagePull", "manifest unknown"));
        assertThat(scene.findingsAt(60))
                .hasSize(2)
                .noneMatch(finding -> finding.details().containsKey("subcause"));
    }
}
