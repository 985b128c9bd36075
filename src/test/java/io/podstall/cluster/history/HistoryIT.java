package io.podstall.cluster.history;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Waiting.eventually;
import static io.podstall.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Tree;
import io.podstall.testing.ControlPlane;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.PodJson;
import io.podstall.testing.Podstall;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

@Needs(Need.CONTROL_PLANE)
class HistoryIT {
    private static final String SETTINGS = """
   detect: {stuckTerminatingAfter: 1s, transientStartFailureAfter: 1s, unexplainedStartAfter: 1s}
   remediate: {forceDeletePod: {mode: enforce, after: 8s}}
   publish: {history: true}
   """;

    @AutoClose
    private static final ControlPlane CLUSTER = new ControlPlane();

    @BeforeAll
    static void addNode() {
        CLUSTER.plant(Manifest.node("node-1", "True", T0));
    }

    @AfterEach
    void removePods() {
        CLUSTER.sh("kubectl delete pods --all -A --force --grace-period=0 --wait=false");
    }

    private static Podstall watch(String namespace) {
        return Podstall.start(CLUSTER, SETTINGS, "watch", "--state-namespace", namespace, "--leader-elect");
    }

    private static Tree history(Podstall replica) {
        return replica.api("/api/v1/history").ok();
    }

    private static List<String> open(Podstall replica) {
        return replica.findings("").stream()
                .map(finding ->
                        finding.text("subject", "name") + " " + finding.text("cause") + " " + finding.text("incident"))
                .toList();
    }

    @Test
    void bothReplicasShowTheLeadersRepairsAndTheirSuccessorsKeepWhatWasKnown() {
        CLUSTER.createNamespace("shop");
        PodJson waiting = PodJson.spec("waiting").in("shop").on("node-1").waiting("ContainerCreating", "");
        waiting.with("metadata.uid", CLUSTER.plant(waiting).text("metadata", "uid"));
        CLUSTER.create(waiting.event("FailedCreatePodSandBox", "no IP addresses available in range set", 0, 0)
                .with("lastTimestamp", Instant.now().plusSeconds(1)));
        List<String> before;
        try (Podstall leader = watch("shop").ready()) {
            until(() -> leader.metric("podstall_leader") == 1);
            try (Podstall standby = watch("shop").ready()) {
                CLUSTER.stick(PodJson.spec("stuck")
                        .in("shop")
                        .on("node-1")
                        .ownedBy("ReplicaSet", "web")
                        .exited(0, 1));

                for (Podstall replica : List.of(leader, standby)) {
                    eventually(() -> assertThat(replica.actions(""))
                            .extracting(action -> action.text("outcome"))
                            .contains("Done")
                            .doesNotContain("Refused"));
                    eventually(
                            () -> assertThat(history(replica).list("incidents")).hasSize(1));
                }
                before = open(standby);
            }
        }
        CLUSTER.sh("kubectl delete events --all -n shop");

        try (Podstall restarted = watch("shop").ready()) {
            assertThat(open(restarted))
                    .isEqualTo(before)
                    .singleElement()
                    .asString()
                    .doesNotContain("Unknown");
            assertThat(restarted.actions("outcome=Done")).hasSize(1);
            assertThat(history(restarted).list("incidents"))
                    .singleElement()
                    .asString()
                    .contains("VolumeTeardown", "stuck", "the kubelet has not released it");
        }
    }

    @Test
    void whatItCannotReadIsLeftAloneAndSaid() {
        CLUSTER.createNamespace("other");
        Manifest map = new Manifest("v1", "Secret", "podstall-history")
                .in("other")
                .with("data", Map.of("history.json.gz", "bm90IGd6aXA="));
        String version = CLUSTER.create(map).text("metadata", "resourceVersion");
        CLUSTER.stick(PodJson.spec("stuck").in("other").on("node-1").exited(0, 1));

        try (Podstall replica = watch("other").ready()) {
            until(() -> replica.metric("podstall_leader") == 1
                    && !replica.actions("").isEmpty());
            assertThat(history(replica).text("problem")).contains("is left as it is");
            assertThat(replica.metric("podstall_history_failing")).isEqualTo(1);
            replica.terminate();
        }

        assertThat(CLUSTER.get(map).text("metadata", "resourceVersion")).isEqualTo(version);
    }

    @Test
    void whileItCannotBeWrittenItGoesOnInMemoryAndSaysSo() {
        String reader = CLUSTER.kubeconfig(
                        "reader",
                        "token",
                        CLUSTER.account("reader", "get,list,watch pods,events,nodes,configmaps,secrets"))
                .toString();
        try (Podstall replica = Podstall.start(CLUSTER, SETTINGS, "watch", "--kubeconfig", reader)
                .ready()) {
            PodJson pod = CLUSTER.stick(
                    PodJson.spec("stuck").in("default").on("node-1").exited(0, 1));
            eventually(() -> assertThat(history(replica).text("problem")).contains("no permission to create secrets"));

            CLUSTER.delete(pod, 0);

            eventually(() -> assertThat(history(replica).list("incidents")).hasSize(1));
            assertThat(replica.metric("podstall_history_failing")).isEqualTo(1);
        }
    }
}
