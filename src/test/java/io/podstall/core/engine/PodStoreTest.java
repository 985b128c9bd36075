package io.podstall.core.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.objects.Pod;
import io.podstall.testing.PodJson;
import org.junit.jupiter.api.Test;

class PodStoreTest {
    private final PodStore pods = new PodStore();

    private static PodJson replica(String name) {
        return PodJson.pod(name).ownedBy("ReplicaSet", "web-1");
    }

    @Test
    void replicasThatRunHoldTheirWorkloadAndContainersOnceWhetherTheyWereListedSoOrStartedLater() {
        Pod listed = pods.add(replica("listed").running().decoded()).pod;
        pods.add(replica("other").image("other:1").running().decoded());
        TrackedPod later = pods.add(replica("later").decoded());
        Pod started = replica("later").running().decoded();

        pods.update(later, started);

        assertThat(later.pod).isEqualTo(started);
        assertThat(later.pod.workload()).isSameAs(listed.workload());
        assertThat(later.pod.containers()).isSameAs(listed.containers());
    }
}
