package io.podstall.features.volumes;

import static io.podstall.testing.Scene.T0;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.codec.NodeReportForm;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.NodeReport;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import org.junit.jupiter.api.Test;

class OrphansTest {
    /** As the first release stores it. Every later one must read it. */
    private static final String STORED = """
            {"scannedAt":"2026-01-05T10:00:00Z","problem":"","mountsPropagate":true,"orphanCount":3,"stuckPodCount":1,
             "orphans":[{"uid":"uid-gone","directory":"/k/pods/uid-gone","mounts":["/k/pods/uid-gone/it's"],"paths":[],
               "cause":"StillMounted","since":"2026-01-05T09:00:00Z","namespace":"shop","pod":"db-0",
               "volumes":[{"plugin":"kubernetes.io/csi","name":"pvc-1"}],
               "remedy":{"outcome":"Refused","reason":"StillMounted","detail":"podstall never unmounts"}}],
             "stuckPods":[{"uid":"uid-busy","directory":"/k/pods/uid-busy","mounts":[],"paths":["/k/pods/uid-busy/file"]}],
             "removals":[{"uid":"old","at":"2026-01-05T08:00:00Z","file":"/k/vol_data.json","content":"{}"}]}""";

    private final Scene scene = new Scene();

    private static Manifest report(String node) {
        return new Manifest("podstall.io/v1alpha1", "NodeReport", node)
                .with("status", Json.parse(STORED).value());
    }

    @Test
    void aStoredReportOpensWhole() {
        assertThat(Json.compact(
                        NodeReportForm.write((NodeReport) report("node-1").decoded())))
                .isEqualTo(Json.compact(Json.parse(STORED)));
    }

    @Test
    void eachOrphanIsAFindingOfItsNode() {
        scene.put(report("node-1"), report("node-2"));

        assertThat(scene.blameAt(0)).containsExactly("Node node-1 ×1", "Node node-2 ×1");
        Finding finding = scene.findingsAt(0).get(0);
        assertThat(finding.subject()).isEqualTo(new Subject("PodDirectory", "shop", "db-0", "uid-gone"));
        assertThat(finding.details()).containsEntry("volume", "pvc-1").doesNotContainKey("stale");
        assertThat(finding.advice()).contains("findmnt -R '/k/pods/uid-gone/it'\\''s'");
    }

    @Test
    void aReportThatIsNotRenewedIsCalledStale() {
        scene.list(ResourceKind.NODE, Manifest.node("node-1", "True", T0))
                .list(ResourceKind.NODE_REPORT, report("node-1"));
        assertThat(scene.assessAt(899).notExamined()).isEmpty();

        FindingsView late = scene.assessAt(900);

        assertThat(late.disks().stale()).containsExactly("node-1");
        assertThat(late.notExamined()).singleElement().asString().contains("stale on node-1");
        assertThat(late.findings().get(0).details()).containsKey("stale");
    }

    @Test
    void aPodThatExistsOrANodeThatDoesNotHasNoOrphan() {
        scene.put(PodJson.pod("gone").running(), report("node-1"));
        assertThat(scene.findingsAt(0)).isEmpty();
        assertThat(new Scene().list(ResourceKind.NODE).put(report("node-1")).findingsAt(0))
                .isEmpty();
    }

    @Test
    void whatRemainsOfAStuckPodBecomesItsEvidence() {
        scene.put(PodJson.pod("busy").exited(0, 1).dueToGoAt(0, 30))
                .advanceTo(130)
                .put(report("node-1"));

        assertThat(scene.findingsAt(131))
                .filteredOn(finding -> finding.cause().equals("VolumeTeardown"))
                .singleElement()
                .satisfies(finding -> assertThat(Evidence.lines(finding.evidence()))
                        .contains("Seen: still on disk: /k/pods/uid-busy/file"));
    }
}
