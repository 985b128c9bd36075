package io.podstall.features.termination;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.podstall.codec.NodeReportForm;
import io.podstall.model.findings.Audience;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Holder;
import io.podstall.model.findings.HolderSearch;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.NodeReport;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the service makes of the holders that agents report. */
class HoldersTest {
    private static final String VOLUME = "/k/pods/u/volumes/kubernetes.io~empty-dir/data";
    private static final Holder.Owner SHIPPER =
            new Holder.Owner("uid-s", "logging", "shipper-x", "tail", "DaemonSet", "shipper", "");

    private final Scene scene = new Scene("publish: {ownerLabels: [team]}");

    private Finding stuck(int node, String mount, HolderSearch search) {
        NodeReport.Remains remains =
                new NodeReport.Remains("uid-web-" + node, "/k/pods/u", List.of(mount), List.of(), List.of(), search);
        scene.put(
                PodJson.pod("web-" + node)
                        .on("node-" + node)
                        .label("team", "shop")
                        .exited(0, 1)
                        .dueToGoAt(0, 30),
                new Manifest("podstall.io/v1alpha1", "NodeReport", "node-" + node)
                        .with("status.stuckPods", List.of(NodeReportForm.write(remains))));
        return scene.findingsAt(200).get(0);
    }

    private static HolderSearch heldBy(Holder.Way how, Holder.Owner owner) {
        return new HolderSearch(List.of(new Holder(42, "tail", how, VOLUME, owner)), 0, "");
    }

    private static String next(Finding finding) {
        return finding.fact(NextCommand.class)
                .orElseThrow()
                .about(PodJson.pod("web-1").decoded());
    }

    @Test
    void aWorkloadThatHoldsMountsOnManyNodesIsOneIncidentForItsOwnTeam() {
        scene.put(new Manifest("v1", "Namespace", "logging").label("team", "observability"));
        IntStream.range(0, 30).forEach(node -> stuck(node, VOLUME, heldBy(Holder.Way.OPEN_FILE, SHIPPER)));

        assertThat(scene.blameAt(200)).containsExactly("Workload logging/shipper ×30");
        Incident incident = scene.assessAt(200).incidents().get(0);
        assertThat(incident.audiences())
                .extracting(Audience::namespace, Audience::workload, Audience::owners)
                .containsExactly(tuple("logging", "shipper", Map.of("team", "observability")));
        assertThat(incident.findings().get(0).advice())
                .startsWith("tail (PID 42, pod logging/shipper-x, container tail) holds it. Restart that pod");
        assertThat(next(incident.findings().get(0))).isEqualTo("kubectl -n logging describe pod shipper-x");
    }

    @Test
    void aUnitIsTheNodesAndItsNameStaysOneWord() {
        Finding finding = stuck(1, VOLUME, heldBy(Holder.Way.WORKING_DIRECTORY, Holder.Owner.ofUnit("a;b.service")));

        assertThat(scene.blameAt(200)).containsExactly("Node node-1 ×1");
        assertThat(finding.advice()).contains("systemctl status 'a;b.service'");
        assertThat(finding.details())
                .containsEntry("holderPid", "42")
                .containsEntry("holderHow", "WorkingDirectory")
                .doesNotContainKey("holderPod");
    }

    @Test
    void aCopyIsNamedButNotBlamed() {
        assertThat(stuck(1, VOLUME, heldBy(Holder.Way.MOUNT_COPY, SHIPPER)).advice())
                .contains("HostToContainer");
        assertThat(scene.blameAt(200)).containsExactly("Node node-1 ×1");
    }

    @Test
    void onlyAWholeSearchSaysThatNothingHoldsIt() {
        String none = "Seen: no process on the node has a file or its directory in it";
        assertThat(Evidence.lines(
                        stuck(1, VOLUME, new HolderSearch(List.of(), 0, "")).evidence()))
                .contains(none);
        assertThat(Evidence.lines(
                        stuck(1, VOLUME, new HolderSearch(List.of(), 1, "")).evidence()))
                .doesNotContain(none);
        assertThat(Evidence.lines(
                        stuck(1, VOLUME, HolderSearch.failed("no rights")).evidence()))
                .doesNotContain(none)
                .anyMatch(line -> line.endsWith("incomplete: no rights"));
        Finding unsearched = stuck(1, VOLUME, null);
        assertThat(Evidence.lines(unsearched.evidence())).doesNotContain(none);
        assertThat(next(unsearched))
                .startsWith("kubectl debug node/node-1 ")
                .endsWith("--pod uid-web-1 --host-root /host --kubelet-root /k");
    }

    @ParameterizedTest
    @CsvSource({
        "kubernetes.io~empty-dir/data/nested,true",
        "kubernetes.io~csi/pv/mount,false",
        "kubernetes.io~csi/pv/mount/x,true",
        "kubernetes.io~secret/s,false"
    })
    void aMountBelowAVolumeIsAnObstacleItself(String path, boolean below) {
        assertThat(Evidence.lines(stuck(1, "/k/pods/u/volumes/" + path, null).evidence())
                        .toString()
                        .contains("below a volume"))
                .isEqualTo(below);
    }
}
