package io.podstall.app.agent;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.podstall.cluster.kube.KubeException;
import io.podstall.codec.NodeReportForm;
import io.podstall.model.findings.NodeReport;
import io.podstall.model.findings.OrphanCause;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Names;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ScansTest {
    private static final String ENFORCE = "{detect: {orphanAfter: 0s}, remediate: {removeOrphan: {mode: enforce}}}";
    private static final String VOL_DATA = FakeNode.CSI + "/vol_data.json";

    @TempDir
    Path directory;

    private FakeNode node;

    @BeforeEach
    void makeNode() throws IOException {
        node = new FakeNode(directory);
    }

    private NodeReport sweep() throws IOException {
        return node.scan(node.scans(ENFORCE));
    }

    private static Verdict verdict(NodeReport report) {
        assertThat(report.orphans()).hasSize(1);
        return report.orphans().get(0).verdict();
    }

    @ParameterizedTest
    @CsvSource({
        "volumes/kubernetes.io~csi/pvc-1/vol_data.json,       Leftover,",
        "volumes/kubernetes.io~csi/pvc-1/mount/,              Leftover,",
        "volume-subpaths/data/main/0/,                        Leftover,",
        "etc-hosts,                                           Leftover,  NOTHING_TO_REMOVE",
        "volumes/kubernetes.io~empty-dir/data/,               Leftover,  MAY_STILL_RUN",
        "volumes/kubernetes.io~csi/pvc-1/mount/vol_data.json, HoldsData, HOLDS_DATA",
        "volumes/kubernetes.io~empty-dir/data/vol_data.json,  HoldsData, HOLDS_DATA",
        "volume-subpaths/data/main/0,                         HoldsData, HOLDS_DATA",
        "volumeDevices/kubernetes.io~csi/pvc-1,               HoldsData, HOLDS_DATA",
        "volumes,                                             HoldsData, HOLDS_DATA",
        "volumes/a/b/c/d/e/f/g/h/i/j/k/l/m/n/o/p/q/,          HoldsData, HOLDS_DATA",
    })
    void classifiesAndRemovesOnlyLeftovers(String path, String cause, RefusalReason refusal) throws IOException {
        Path planted = node.plant("gone", path);

        NodeReport report = sweep();

        assertThat(verdict(report).reason()).isEqualTo(refusal);
        assertThat(report.orphans().get(0).cause()).hasToString(cause);
        assertThat(Files.exists(planted)).isEqualTo(refusal != null);
        assertThat(node.root.resolve("pods/gone")).exists();
    }

    @Test
    void recordsWhatItRemovedAndWhoseItWas() throws IOException {
        Path file = node.plant("gone", VOL_DATA);
        Files.writeString(
                node.plant("gone", "etc-hosts"), "127.0.0.1\tlocalhost\nfe00::2\tip6-allrouters\n10.0.0.7\tdb-0\n");

        NodeReport report = sweep();

        assertThat(report.removals())
                .containsExactly(new NodeReport.Removal("gone", T0, file.toString(), FakeNode.VOL_DATA));
        assertThat(report.orphans().get(0).pod()).isEqualTo("db-0");
        assertThat(report.orphans().get(0).volumes())
                .containsExactly(new NodeReport.Volume("kubernetes.io/csi", "pvc-1"));
    }

    @Test
    void aDirectoryIsAnOrphanOnceItsPodHasBeenAbsentForLongEnoughEvenAcrossARestart() throws IOException {
        Path file = node.plant("gone", VOL_DATA);
        Scans scans = node.scans("");
        node.scan(scans);
        node.now = at(599);
        assertThat(node.scan(scans).orphans()).isEmpty();

        node.now = at(600);
        NodeReport report = node.scan(scans);
        Scans restarted = node.scans("");
        restarted.resume(report);

        assertThat(verdict(report).outcome()).isEqualTo(Verdict.Outcome.DRY_RUN);
        assertThat(node.scan(restarted)).isEqualTo(report);
        assertThat(file).exists();
    }

    @Test
    void aPodThatOnlyAFreshListShowsSavesItsDirectory() throws IOException {
        Path file = node.plant("uid-new", VOL_DATA);
        node.pods.add(PodJson.pod("new").decoded());

        NodeReport report = node.scans(ENFORCE).next(List::of, uid -> FormerPod.UNKNOWN);

        assertThat(verdict(report).reason()).isEqualTo(RefusalReason.CHANGED);
        assertThat(file).exists();
    }

    @ParameterizedTest
    @EnumSource(names = {"PAUSED", "OPTED_OUT", "FORBIDDEN", "API_ERROR", "STILL_STAGED", "PROTECTED_NAMESPACE"})
    void doubtStopsTheSweep(RefusalReason reason) throws IOException {
        Path file = node.plant("gone", VOL_DATA);
        switch (reason) {
            case PAUSED -> node.paused = true;
            case OPTED_OUT -> node.node.annotation(Names.REMEDIATE, "false");
            case FORBIDDEN -> node.ledgerFailure = new KubeException(403, "no permission", Duration.ZERO);
            case API_ERROR -> node.ledgerFailure = new IOException("unreachable");
            case STILL_STAGED ->
                Files.createDirectories(node.root.resolve("plugins/kubernetes.io/csi/pv/pvc-1/globalmount"));
            default -> {}
        }
        FormerPod former = new FormerPod(
                reason == RefusalReason.PROTECTED_NAMESPACE ? "kube-system" : "shop", "db-0", false, false);

        assertThat(verdict(node.scans(ENFORCE).next(node::pods, uid -> former)).reason())
                .isEqualTo(reason);
        assertThat(file).exists();
    }

    @Test
    void aDamagedVolDataMayBeThatOfAnyStagedVolume() throws IOException {
        Files.writeString(node.plant("gone", VOL_DATA), "");
        node.mount(node.root.resolve("plugins/kubernetes.io/csi/driver/0123/globalmount"));

        assertThat(verdict(sweep()).reason()).isEqualTo(RefusalReason.STILL_STAGED);
    }

    @Test
    void sweepsAndReportsAreBounded() throws IOException {
        for (int i = 0; i < Scans.MAX_ORPHANS + 7; i++) {
            node.plant("gone-" + i, VOL_DATA);
        }

        NodeReport report = sweep();

        assertThat(report.removals()).hasSize(Sweep.MAX_PER_SCAN);
        assertThat(report.orphans()).hasSize(Scans.MAX_ORPHANS);
        assertThat(report.omitted()).isEqualTo(7);
    }

    @Test
    void aWrongNodeOrAnUnreadableMountTableRemovesNothing() throws IOException {
        Path file = node.plant("gone", VOL_DATA);
        node.pods.add(PodJson.pod("elsewhere").running().decoded());
        assertThatThrownBy(this::sweep).hasMessageContaining("--node or --kubelet-root is wrong");

        node.pods.clear();
        Files.writeString(node.mountinfo, "");
        assertThatThrownBy(this::sweep).hasMessageContaining("cannot read the mount table");
        assertThat(file).exists();
    }

    @Test
    void tellsWhatRemainsOfAStuckPod() throws IOException {
        Path mount = node.plant("uid-busy", "volumes/kubernetes.io~empty-dir/data/nested/");
        node.mount(mount);
        Path file = node.plant("uid-immutable", "volumes/kubernetes.io~empty-dir/data/file");
        node.plant("uid-running", "volumes/kubernetes.io~empty-dir/data/file");
        Stream.of(
                        PodJson.pod("busy").exited(0, 1),
                        PodJson.pod("immutable").exited(0, 1),
                        PodJson.pod("running").running())
                .forEach(pod -> node.pods.add(pod.dueToGoAt(0, 30).decoded()));
        node.now = at(61);

        assertThat(sweep().stuckPods())
                .extracting(NodeReport.Remains::mounts, NodeReport.Remains::paths)
                .containsExactly(
                        tuple(List.of(mount.toString()), List.of()), tuple(List.of(), List.of(file.toString())));
    }

    @Test
    void aDryRunListsNoPodsAndAsksTheClusterOnlyNowAndThen() throws IOException {
        node.plant("gone", VOL_DATA);
        Scans scans = node.scans("detect: {orphanAfter: 0s}");
        for (int second = 0; second < 300; second += 30) {
            node.now = at(second);
            assertThat(verdict(node.scan(scans)).outcome()).isEqualTo(Verdict.Outcome.DRY_RUN);
        }
        assertThat(List.of(node.lists, node.reads)).containsExactly(0, 1);

        node.paused = true;
        node.now = at(300);
        assertThat(verdict(node.scan(scans)).reason()).isEqualTo(RefusalReason.PAUSED);
    }

    @Test
    void aRemovalNeverRestsOnAnEarlierScansAnswer() throws IOException {
        node.plant("first", VOL_DATA);
        Scans scans = node.scans(ENFORCE);
        assertThat(node.scan(scans).removals()).hasSize(1);

        node.paused = true;
        Path file = node.plant("second", VOL_DATA);
        node.scan(scans);

        assertThat(file).exists();
    }

    @Test
    void theEmptyFileThatASubPathWasMountedOnIsALeftover() throws IOException {
        Path point = Files.writeString(node.plant("gone", "volume-subpaths/config/main/0"), "");
        assertThat(sweep().orphans()).extracting(NodeReport.Orphan::cause).containsExactly(OrphanCause.LEFTOVER);
        assertThat(point).doesNotExist();

        Path data = Files.writeString(node.plant("gone", "volume-subpaths/config/main/0/1"), "");
        assertThat(verdict(sweep()).reason()).isEqualTo(RefusalReason.HOLDS_DATA);
        assertThat(data).exists();
    }

    @ParameterizedTest
    @CsvSource({
        "shop,podstall.io/remediate,false,OPTED_OUT,1",
        "shop,podstall.io/ignore,OrphanedVolume,OPTED_OUT,0",
        "kube-system,a,b,PROTECTED_NAMESPACE,1"
    })
    void aPodIsSparedThoughItGoesWhileTheAgentIsRestartedToEnforce(
            String namespace, String key, String value, RefusalReason reason, int findings) throws IOException {
        Path file = node.plant("uid-db", VOL_DATA);
        node.pods.add(PodJson.pod("db").in(namespace).annotation(key, value).decoded());
        NodeReport stored = node.scan(node.scans("remediate: {removeOrphan: {mode: disabled}}"));
        node.pods.clear();
        Scans restarted = node.scans(ENFORCE);
        restarted.resume((NodeReport) asStored(stored).decoded());

        node.scan(restarted);
        NodeReport report = node.scan(restarted);

        assertThat(verdict(report).reason()).isEqualTo(reason);
        assertThat(new Scene().put(asStored(report)).findingsAt(0)).hasSize(findings);
        assertThat(file).exists();
    }

    @ParameterizedTest
    @CsvSource({"podstall.io/remediate,false", "podstall.io/ignore,true", "podstall.io/ignore,OrphanedVolume"})
    void itsNamespaceCanOptOut(String key, String value) throws IOException {
        Path file = node.plant("gone", VOL_DATA);
        node.namespace.annotation(key, value);

        assertThat(verdict(node.scans(ENFORCE).next(List::of, uid -> new FormerPod("shop", "db-0", false, false)))
                        .reason())
                .isEqualTo(RefusalReason.OPTED_OUT);
        assertThat(file).exists();
    }

    private static Manifest asStored(NodeReport report) {
        return new Manifest("podstall.io/v1alpha1", "NodeReport", "node-1")
                .with("status", NodeReportForm.write(report));
    }

    @Test
    void aRestartDoesNotForgetTheNamespaceOfAPodThatHasJustGone() throws IOException {
        Path file = node.plant("gone", VOL_DATA);
        node.namespace.annotation(Names.REMEDIATE, "false");
        NodeReport stored = node.scans("").next(List::of, uid -> new FormerPod("shop", "db-0", false, false));
        Scans restarted = node.scans(ENFORCE);
        restarted.resume(stored);

        assertThat(verdict(node.scan(restarted)).reason()).isEqualTo(RefusalReason.OPTED_OUT);
        assertThat(file).exists();
    }

    @Test
    void aReportOfOddNamesIsCutToWhatEtcdTakes() throws IOException {
        for (int i = 0; i < 3 * Scans.MAX_ORPHANS; i++) {
            node.plant("gone-" + i / 3, "volumes/" + "<".repeat(250) + "/" + i + "&".repeat(250));
        }

        NodeReport report = ReportWriter.fitting(sweep());

        assertThat(List.of(report.orphans().size(), report.omitted())).containsOnly(Scans.MAX_ORPHANS / 2);
    }
}
