package io.podstall.app.agent;

import static io.podstall.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.NodeCluster;
import io.podstall.testing.PodJson;
import io.podstall.testing.Podstall;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The chart's agent on the one-node cluster, over volumes that are held in every way. */
@Needs({Need.NODE, Need.HELM})
class HoldersIT {
    private static final String QUICK = "detect: {stuckTerminatingAfter: 4s, orphanAfter: 8s}";

    @AutoClose
    private static final NodeCluster CLUSTER = new NodeCluster();

    private static final Map<String, String> DIRECTORIES = new HashMap<>();
    private static Map<String, Tree> findings;

    @BeforeAll
    static void holdVolumesAndDeleteTheirPods() {
        CLUSTER.createNamespace("logging");
        List<PodJson> pods = new ArrayList<>();
        Stream.of("open-file", "directory", "program", "by-pod")
                .forEach(name -> pods.add(pod(name).volume("emptyDir", "medium", "Memory")));
        Stream.of("nested", "immutable").forEach(name -> pods.add(pod(name).volume("emptyDir")));
        pods.add(pod("subpath").volume("emptyDir").with("spec.containers.0.volumeMounts.0.subPath", "sub"));
        pods.add(pod("token").with("spec.automountServiceAccountToken", true));
        pods.add(pod("finished")
                .volume("emptyDir", "medium", "Memory")
                .neverRestarts()
                .runs("until [ -e /data/done ]; do sleep 1; done"));
        CLUSTER.installChart("replicas: 1\nagent: {enabled: true, findHolders: true}\nconfig: {" + QUICK + "}");
        pods.forEach(pod -> DIRECTORIES.put(
                pod.name(), NodeCluster.PODS + "/" + CLUSTER.create(pod).text("metadata", "uid")));
        pods.forEach(pod -> CLUSTER.awaitPhase(pod, "Running"));

        CLUSTER.sh("""
    hold() { setsid "$@" >/dev/null 2>&1 </dev/null & }
    touch {open-file}/file {finished}/file {immutable}/file {by-pod}/file
    hold sleep 900 3<{open-file}/file
    hold sleep 900 3<{finished}/file
    (cd {directory}; hold sleep 900)
    cp "$(command -v sleep)" {program}/mine; hold {program}/mine 900
    hold sleep 900 3<{subpath}/../../../volume-subpaths/data/main/0
    hold sleep 900 3<"$(echo TOKEN/volumes/kubernetes.io~projected/*)"
    mkdir {nested}/nested; mount -t tmpfs tmpfs {nested}/nested
    chattr +i {immutable}/file
    touch {finished}/done
    """.replace("TOKEN", DIRECTORIES.get("token")).transform(HoldersIT::withVolumes));
        for (String name : List.of("shipper", "bystander")) {
            PodJson shipper = PodJson.spec(name)
                    .in("logging")
                    .volume("hostPath", "path", NodeCluster.PODS)
                    .with("spec.containers.0.volumeMounts.0.mountPropagation", "HostToContainer")
                    .runs(
                            name.equals("shipper")
                                    ? "exec sleep 900 3<"
                                            + withVolumes("{by-pod}/file").replace(NodeCluster.PODS, "/data")
                                    : "exec sleep 900");
            CLUSTER.create(shipper);
            CLUSTER.awaitPhase(shipper, "Running");
        }
        CLUSTER.awaitPhase(pod("finished"), "Succeeded");
        pods.forEach(pod -> CLUSTER.delete(pod, 1));

        eventually(() -> assertThat(CLUSTER.sh("kubectl get nodereports")).containsPattern("node-1 +1 +8 "));
        eventually(() -> {
            findings =
                    Json.parse(Podstall.run(CLUSTER, QUICK, "check", "-A", "-o", "json")
                                    .out())
                            .list("findings")
                            .stream()
                            .collect(Collectors.toMap(finding -> finding.text("subject", "name"), finding -> finding));
            assertThat(findings).containsOnlyKeys(DIRECTORIES.keySet());
        });
    }

    @AfterAll
    static void letTheDirectoryBeRemoved() {
        CLUSTER.sh(withVolumes("chattr -i {immutable}/file"));
    }

    private static PodJson pod(String name) {
        return PodJson.spec(name).in("default");
    }

    private static String withVolumes(String script) {
        return Pattern.compile("\\{([a-z-]+)}")
                .matcher(script)
                .replaceAll(name -> DIRECTORIES.get(name.group(1)) + "/volumes/kubernetes.io~empty-dir/data");
    }

    private static List<String> evidence(String pod) {
        return findings.get(pod).list("evidence").stream().map(Tree::text).toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
   open-file | Seen: sleep \\(PID \\d+, .*\\) has a file open in it
   finished  | Seen: sleep \\(PID \\d+, .*\\) has a file open in it
   subpath   | Seen: sleep \\(PID \\d+, .*\\) has a file open in it
   token     | Seen: sleep \\(PID \\d+, .*\\) has a file open in it
   directory | Seen: sleep \\(PID \\d+, .*\\) has its working directory in it
   program   | Seen: mine \\(PID \\d+, .*\\) runs or maps a file in it
   by-pod    | Seen: sleep \\(PID \\d+, pod logging/shipper, container main\\) has a file open in it
   nested    | Seen: no process on the node has a file or its directory in it
   immutable | Seen: immutable, so that nothing can remove it: .*/data/file
   """)
    void eachNamesItsHolderOrObstacleAndNothingElse(String pod, String expected) {
        assertThat(evidence(pod))
                .filteredOn(line -> line.matches(".*(PID|no process|immutable).*"))
                .singleElement()
                .asString()
                .matches(expected);
    }

    @Test
    void theEventNamesTheHolder() {
        eventually(() -> assertThat(CLUSTER.sh(
                        "kubectl get events --field-selector involvedObject.name=by-pod,reason=StuckTerminating"))
                .contains("pod logging/shipper, container main) holds it"));
    }

    @Test
    void theCommandThatWhyGivesWithoutAnAgentGivesTheSameAnswer() {
        Path saved = CLUSTER.write("pod.json", CLUSTER.sh("kubectl get pod by-pod -o json"));
        String command = Json.parse(Podstall.run(CLUSTER, QUICK, "why", "by-pod", "-f", saved.toString(), "-o", "json")
                        .out())
                .text("next");

        String answer = CLUSTER.sh("PODSTALL_IMAGE=$(kubectl -n podstall get ds podstall-agent -o jsonpath={..image}); "
                + command + " || true");

        assertThat(answer.replaceAll("\\s+", " "))
                .contains(
                        "still mounted: " + withVolumes("{by-pod}"),
                        "pod shipper, container main) has a file open in it")
                .doesNotContain("bystander", "incomplete");
    }

    @Test
    void withoutItsCapabilitiesItNeverSaysThatNothingHoldsAMount() {
        String answer = CLUSTER.sh("setpriv --bounding-set -all sh " + Podstall.LAUNCHER
                + " agent --once --find-holders --node node-1 --pod "
                + Path.of(DIRECTORIES.get("program")).getFileName() + " || true");

        assertThat(answer.replaceAll("\\s+", " "))
                .contains("processes cannot be read")
                .doesNotContain("no process");
    }
}
