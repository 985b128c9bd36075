package io.podstall.core.blame;

import static io.podstall.testing.PodJson.pod;
import static io.podstall.testing.Scene.T0;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IncidentsTest {
    private final Scene scene = new Scene();

    private static PodJson replica(String name, String node) {
        return pod(name)
                .on(node)
                .image("app:1")
                .label("pod-template-hash", "abc")
                .ownedBy("ReplicaSet", "web-abc");
    }

    private static PodJson missingUser(String name, String node) {
        return replica(name, node).waiting("CreateContainerError", "no users found");
    }

    @Test
    void fiftyPodsOnOneDeadNodeAreOneIncident() {
        scene.put(Manifest.node("node-1", "Unknown", T0));
        IntStream.range(0, 50).forEach(i -> scene.put(pod("pod-" + i).running().dueToGoAt(0, 30)));
        assertThat(scene.blameAt(200)).containsExactly("Node node-1 ×50");
    }

    @Test
    void anImageThatFailsEverywhereIsToBlame() {
        assertThat(scene.put(missingUser("a", "node-1"), missingUser("b", "node-2"))
                        .blameAt(30))
                .containsExactly("Image app:1 ×2");
    }

    @Test
    void theBlameMovesToTheNodeOnceTheImageRunsElsewhere() {
        assertThat(scene.put(missingUser("a", "node-1")).blameAt(30)).containsExactly("Image app:1 ×1");
        PodJson peer = replica("b", "node-2").running();
        assertThat(scene.put(peer).blameAt(31)).containsExactly("Node node-1 ×1");
        assertThat(scene.remove(peer).blameAt(32)).containsExactly("Node node-1 ×1");
        assertThat(scene.put(missingUser("c", "node-3")).blameAt(60)).containsExactly("Image app:1 ×2");
    }

    @Test
    void aPeerThatRunsOnTheSameNodeClearsIt() {
        scene.put(
                missingUser("a", "node-1"),
                replica("b", "node-1").running(),
                replica("c", "node-2").running());
        assertThat(scene.blameAt(30)).containsExactly("Image app:1 ×1");
    }

    @Test
    void peersThatStartedBeforeASecretWentDoNotPointToTheNode() {
        scene.put(
                replica("a", "node-1").waiting("CreateContainerConfigError", "secret \"db\" not found"),
                replica("b", "node-2").running());
        assertThat(scene.blameAt(200)).containsExactly("Workload shop/web ×1");
    }

    @Test
    void theJobsOfOneCacheAreOneIncident() {
        for (int i = 0; i < 18; i++) {
            PodJson job = pod("base-" + i)
                    .on("node-" + i % 8)
                    .ownedBy("Job", "base-" + i)
                    .label("imagecache", "base")
                    .label("controller", "fledged");
            scene.put(job, job.event("FailedMount", "hostPath type check failed: /run/a.sock is not a file", 0, 10));
        }
        assertThat(scene.blameAt(30)).containsExactly("Cache shop/base ×18");
    }
}
