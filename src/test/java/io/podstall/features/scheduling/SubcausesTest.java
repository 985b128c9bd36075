package io.podstall.features.scheduling;

import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Finding;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubcausesTest {
    private static final String LABELS = "didn't match Pod's node affinity/selector";

    private final Scene scene = new Scene();

    private static Manifest node(String name, String... taints) {
        return Manifest.node(name, "True", at(-900))
                .with("status.allocatable", Map.of("cpu", "4", "memory", "16Gi", "pods", "110"))
                .with(
                        "spec.taints",
                        Stream.of(taints)
                                .map(key -> Map.of("key", key, "effect", "NoSchedule"))
                                .toList());
    }

    private static Manifest controlPlane() {
        return node("control")
                .with("spec.unschedulable", true)
                .with("metadata.labels", Map.of("node-role.kubernetes.io/control-plane", ""));
    }

    private static PodJson refused(String reasons) {
        return PodJson.spec("web")
                .in("shop")
                .with("metadata.creationTimestamp", at(0))
                .with("status.phase", "Pending")
                .with(
                        "status.conditions",
                        List.of(Map.of(
                                "type",
                                "PodScheduled",
                                "status",
                                "False",
                                "reason",
                                "Unschedulable",
                                "lastTransitionTime",
                                at(0),
                                "message",
                                "0/3 nodes are available: " + reasons + ".")));
    }

    private String answer(PodJson pod, Manifest... nodes) {
        Finding finding =
                scene.list(ResourceKind.NODE, nodes).put(pod).findingsAt(900).get(0);
        return finding.fullCause() + ": " + finding.advice();
    }

    @Test
    void aRequestIsSetBesideTheMostThatAnyNodeHasFree() {
        scene.put(
                PodJson.pod("a")
                        .on("node-1")
                        .running()
                        .ready(true, 0)
                        .with("spec.containers.0.resources.requests.memory", "10Gi"),
                PodJson.pod("b")
                        .on("node-2")
                        .running()
                        .ready(true, 0)
                        .with("spec.containers.0.resources.requests.memory", "14848Mi"));
        PodJson pod = refused("1 Insufficient cpu, 2 Insufficient memory")
                .with("spec.containers.0.resources.requests.memory", "8Gi");
        assertThat(answer(pod, node("node-1"), node("node-2"), controlPlane()))
                .startsWith(
                        "InsufficientResource/memory: It requests 8Gi of memory; no node that it may use has more than 6Gi free, of 16Gi.");
    }

    @Test
    void aNodeThatHasTheResourceBehindATaintIsNamed() {
        PodJson pod = refused("1 Insufficient gpu, 1 node(s) had untolerated taint(s)")
                .with("spec.containers.0.resources.requests.gpu", "1");
        assertThat(answer(pod, node("node-1"), node("node-2", "gpu").with("status.allocatable", Map.of("gpu", "2"))))
                .contains("Node node-2 has 2, but the pod does not tolerate its taint gpu:NoSchedule");
    }

    @Test
    void aRequestIncludesTheOverheadAndIsNotBlamedAloneIfOthersAreShort() {
        PodJson pod = refused("1 Insufficient cpu, 1 Insufficient memory")
                .with("spec.containers.0.resources.requests.cpu", "3")
                .with("spec.overhead.cpu", "250m");
        assertThat(answer(pod, node("node-1"), node("node-2"))).contains("3250m of cpu", "along with the rest");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    were unschedulable                                              | TaintNotTolerated: Either
    had untolerated taint {pool: db}                                | NodeSelectorMismatch: Either
    had untolerated taint {node-role.kubernetes.io/control-plane: } | NodeSelectorMismatch/NodeSelector
    """)
    void nodesThatNobodyComparedLeaveBothPossibilities(String closed, String answer) {
        PodJson pod = refused("1 node(s) " + closed + ", 2 node(s) " + LABELS).with("spec.nodeSelector.pool", "db");
        Finding finding = scene.put(pod).findingsAt(900).get(0);
        assertThat(finding.fullCause() + ": " + finding.advice()).startsWith(answer);
    }

    @Test
    void roomThatUnseenPodsHaveTakenIsNotCalledFree() {
        assertThat(answer(
                        refused("1 Insufficient cpu").with("spec.containers.0.resources.requests.cpu", "1500m"),
                        node("node-1")))
                .contains(
                        "It requests 1500m of cpu, and no node that it may use has that much free; the largest has 4 in all");
    }

    @ParameterizedTest
    @CsvSource({"1 Insufficient nvidia.com/gpu,nvidia.com/gpu", "1 Too many pods,pods"})
    void theResourceHasItsPlainName(String reasons, String resource) {
        assertThat(answer(refused(reasons), node("node-1"))).startsWith("InsufficientResource/" + resource + ":");
    }

    @Test
    void aCordonedControlPlaneIsNotWhatALabelIsMissingFrom() {
        Object term =
                Map.of("matchExpressions", List.of(Map.of("key", "zone", "operator", "In", "values", List.of("c"))));
        PodJson pod = refused("1 node(s) were unschedulable, 2 node(s) " + LABELS)
                .with(
                        "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms",
                        List.of(term));
        assertThat(answer(
                        pod,
                        controlPlane(),
                        node("node-1").with("metadata.labels.zone", "a"),
                        node("node-2").with("metadata.labels.zone", "b")))
                .startsWith(
                        "NodeSelectorMismatch/NodeAffinity: Its node affinity asks for zone=c; the nodes have zone=a, zone=b.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    dedicated                        | Tainted: Node node-1 is tainted dedicated:NoSchedule
    node.kubernetes.io/unschedulable | Cordoned: Node node-1 is cordoned
    node.kubernetes.io/not-ready     | NodesNotReady: Node node-1 is not Ready
    """)
    void theNodeThatHasTheLabelSaysWhatClosesIt(String taint, String answer) {
        PodJson pod = refused("1 node(s) were unschedulable, 1 node(s) had untolerated taint(s), 1 node(s) " + LABELS)
                .with("spec.nodeSelector.pool", "db");
        assertThat(answer(
                        pod, controlPlane(), node("node-1", taint).with("metadata.labels.pool", "db"), node("node-2")))
                .startsWith("TaintNotTolerated/" + answer);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    1 node(s) were unschedulable, 2 node(s) had untolerated taint {team: data}                             | /Tainted: 2 nodes that it could use are tainted team=data
    1 node(s) were unschedulable, 2 node(s) had untolerated taint {node-role.kubernetes.io/control-plane: } | /Cordoned
    3 node(s) had untolerated taint(s)                                                                     | :
    """)
    void withoutNodesTheSchedulersWordsDecide(String reasons, String answer) {
        assertThat(answer(refused(reasons))).startsWith("TaintNotTolerated" + answer);
    }
}
