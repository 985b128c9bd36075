package io.podstall.app.agent;

import static io.podstall.testing.Waiting.eventually;
import static io.podstall.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.testing.Cluster;
import io.podstall.testing.ControlPlane;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.NodeCluster;
import io.podstall.testing.PodJson;
import io.podstall.testing.Podstall;
import io.podstall.testing.Scene;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@Needs(Need.NODE)
class OrphansIT {
    private static final String QUICK = "detect: {orphanAfter: 6s, stuckTerminatingAfter: 4s}";
    private static final String CSI = "volumes/kubernetes.io~csi/pvc-x";

    @AutoClose
    private static final NodeCluster CLUSTER = new NodeCluster();

    private static Map<String, String> orphans(Podstall watch) {
        return Podstall.causes(watch.findings("kind=OrphanedVolume"));
    }

    @Test
    void whatTheKubeletCannotClearIsReportedAndTheSafeCaseIsCleared() {
        CLUSTER.plantOrphan("empty-mount-dir", CSI + "/mount", "true");
        CLUSTER.plantOrphan("subpath-file", "volume-subpaths/data/main", "touch 0");
        CLUSTER.plantOrphan("vol-data", CSI, NodeCluster.WRITE_VOL_DATA);
        CLUSTER.plantOrphan("data-in-mount-dir", CSI + "/mount", "touch data.db");
        CLUSTER.plantOrphan("non-empty-volume", "volumes/kubernetes.io~empty-dir/data", "touch file");
        CLUSTER.plantOrphan("subpath-non-empty", "volume-subpaths/data/main/0", "touch file");
        CLUSTER.plantOrphan("still-mounted", CSI + "/mount", "mount -t tmpfs tmpfs $PWD");
        CLUSTER.plantOrphan("subpath-mounted", "volume-subpaths/data/main/0", "mount -t tmpfs tmpfs $PWD");
        try (Podstall watch = Podstall.start(CLUSTER, QUICK, "watch").ready()) {
            assertThat(watch.api("/api/v1/findings").body()).contains("disks were not examined");
            CLUSTER.install(Cluster.NODE_REPORT_CRD);
            try (Podstall agent = Podstall.start(CLUSTER, QUICK, "agent", "--node", NodeCluster.NODE)
                    .ready()) {
                String mount = CLUSTER.deleteWhileBusy(PodJson.spec("busy").in("default"));
                PodJson forced = PodJson.spec("forced").in("default");
                CLUSTER.deleteWhileBusy(forced, 0);

                eventually(() -> assertThat(orphans(watch))
                        .isEqualTo(Map.of(
                                "vol-data", "Leftover",
                                "data-in-mount-dir", "HoldsData",
                                "non-empty-volume", "HoldsData",
                                "subpath-non-empty", "HoldsData",
                                "still-mounted", "StillMounted",
                                "subpath-mounted", "StillMounted",
                                "forced", "StillMounted")));
                eventually(() -> assertThat(watch.findings("name=busy"))
                        .singleElement()
                        .satisfies(finding -> {
                            assertThat(finding.text("details", "mount")).isEqualTo(mount);
                            assertThat(finding.text("advice")).contains("fuser -vmM " + mount);
                        }));
                assertThat(agent.metric("podstall_agent_orphans")).isEqualTo(7);
                assertThat(CLUSTER.sh("kubectl get nodereports")).containsPattern("node-1 +7 +1 ");
                assertThat(Podstall.run(CLUSTER, QUICK, "check", "-A").out())
                        .contains("Leftover", "removeOrphan DryRun", mount);
            }

            String enforce = QUICK + "\nremediate: {removeOrphan: {mode: enforce}}";
            try (Podstall agent = Podstall.start(CLUSTER, enforce, "agent", "--node", NodeCluster.NODE)) {
                eventually(() -> assertThat(orphans(watch)).hasSize(6).doesNotContainKey("vol-data"));
                assertThat(CLUSTER.sh("ls " + NodeCluster.PODS)).doesNotContain("vol-data");
                assertThat(agent.log()).containsPattern("removed file=.*vol_data.json.* content=.*vol-1");
                assertThat(CLUSTER.sh("kubectl get nodereport node-1 -o jsonpath={.status.removals}"))
                        .contains("vol-1");
                assertThat(watch.metric("podstall_findings_opened_total{kind=\"OrphanedVolume\"}"))
                        .isEqualTo(7);
            }
        }
    }

    @Test
    void theReportComesBackWithItsDefinition() {
        try (ControlPlane cluster = new ControlPlane()) {
            cluster.create(Manifest.node("node-1", "True", Scene.T0));
            cluster.install(Cluster.NODE_REPORT_CRD);
            cluster.sh("mkdir -p " + cluster.directory.resolve("kubelet/pods"));
            try (Podstall agent = Podstall.start(
                            cluster,
                            QUICK,
                            "agent",
                            "--node",
                            "node-1",
                            "--kubelet-root",
                            cluster.directory + "/kubelet")
                    .ready()) {
                cluster.sh("kubectl delete crd nodereports.podstall.io");
                eventually(() -> assertThat(agent.probe("/readyz").body()).contains("CRD is not installed"));

                cluster.install(Cluster.NODE_REPORT_CRD);

                until(() -> cluster.has(new Manifest("podstall.io/v1alpha1", "NodeReport", "node-1")));
            }
        }
    }
}
