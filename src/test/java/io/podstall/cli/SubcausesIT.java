package io.podstall.cli;

import static io.podstall.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.model.findings.Subcause;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.NodeCluster;
import io.podstall.testing.PodJson;
import io.podstall.testing.Podstall;
import io.podstall.testing.Shell;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each setting is made wrong on a real node, beside its look-alikes. Objects and describe output must give the same answer. */
@Needs(Need.NODE)
class SubcausesIT {
    @AutoClose
    private static final NodeCluster CLUSTER = new NodeCluster();

    private static final String SERVE = "mkdir /tmp/www; echo ok >/tmp/www/ok; exec httpd -f -p 7000 -h /tmp/www";
    private static final String QUICK =
            "detect: {crashLoopRestarts: 1, stalledAfter: 8s, unschedulableAfter: 1s, createFailureAfter: 1s, permanentStartFailureAfter: 1s}";

    private static final Map<String, String> EXPECTED = new TreeMap<>();
    private static Map<String, Tree> found = Map.of();

    private static PodJson pod(String name) {
        return PodJson.spec(name).in("default");
    }

    private static PodJson server(String name, String script) {
        return pod(name)
                .runs(script)
                .with("spec.containers.0.ports", List.of(Map.of("containerPort", 7000)))
                .with("spec.terminationGracePeriodSeconds", 1);
    }

    private static PodJson probed(PodJson pod, String probe, String handler, Object target) {
        return pod.with(
                "spec.containers.0." + probe + "Probe",
                Map.of(handler, target, "periodSeconds", 2, "initialDelaySeconds", 1));
    }

    private static PodJson probedAt(PodJson pod, String probe, int port) {
        return probed(pod, probe, "tcpSocket", Map.of("port", port));
    }

    private static PodJson runsProbe(String name, String... command) {
        return probed(pod(name), "readiness", "exec", Map.of("command", List.of(command)));
    }

    private static void expect(String answer, Manifest pod) {
        CLUSTER.create(pod);
        EXPECTED.put(pod.name(), answer);
    }

    private static Manifest volume(String name) {
        return new Manifest("v1", "PersistentVolume", name)
                .with("spec.storageClassName", name)
                .with("spec.capacity.storage", "1Gi")
                .with("spec.accessModes", List.of("ReadWriteOnce"))
                .with("spec.hostPath.path", "/tmp/" + name);
    }

    private static void expectOfClaim(String answer, String name, UnaryOperator<Manifest> change) {
        CLUSTER.create(change.apply(Manifest.claim("default", name, "").with("spec.storageClassName", name)));

        expect(answer, pod(name).volume("persistentVolumeClaim", "claimName", name));
    }

    private static void breakProbes() {
        expect(
                "LivenessProbeFailed/WrongPort",
                probedAt(probedAt(server("port", SERVE), "readiness", 7000), "liveness", 7001));
        expect(
                "NotReady/WrongProtocol",
                probed(
                        server("protocol", "while true; do echo +OK | nc -l -p 7000; done"),
                        "readiness",
                        "httpGet",
                        Map.of("port", 7000)));
        expect(
                "NotReady/WrongPath",
                probed(server("path", SERVE), "readiness", "httpGet", Map.of("port", 7000, "path", "/healthz")));
        expect(
                "LivenessProbeFailed/TooEarly",
                probedAt(server("early", "sleep 60; " + SERVE), "liveness", 7000)
                        .with(
                                "spec.containers.0.livenessProbe",
                                Map.of("tcpSocket", Map.of("port", 7000), "periodSeconds", 2, "failureThreshold", 1)));
        expect("NotReady/TimedOut", runsProbe("slow", "sleep", "3"));
        expect("NotReady/CommandMissing", runsProbe("command", "curl", "localhost"));
        expect(
                "LivenessProbeFailed",
                probedAt(probedAt(server("down", "sleep 9999"), "readiness", 7000), "liveness", 7000));
        expect(
                "LivenessProbeFailed",
                probedAt(
                        probedAt(server("down-on-its-other-port", "sleep 9999"), "readiness", 7001), "liveness", 7001));
        expect("NotReady", runsProbe("file-not-written", "cat", "/tmp/ready"));
    }

    private static void breakClaims() {
        Stream.of("capacity", "mode", "selector").forEach(name -> CLUSTER.create(volume(name)));
        CLUSTER.create(volume("taken").with("spec.claimRef", Map.of("namespace", "default", "name", "another")));
        CLUSTER.create(new Manifest("storage.k8s.io/v1", "StorageClass", "failing")
                .with("provisioner", "kubernetes.io/none-such"));
        CLUSTER.create(new Manifest("storage.k8s.io/v1", "StorageClass", "unanswered")
                .with("provisioner", "disks.example.com"));
        expect("ClaimUnbound/ClaimMissing", pod("no-claim").volume("persistentVolumeClaim", "claimName", "absent"));
        expectOfClaim("ClaimUnbound/StorageClass", "class", claim -> claim);
        expectOfClaim(
                "ClaimUnbound/Capacity", "capacity", claim -> claim.with("spec.resources.requests.storage", "5Gi"));
        expectOfClaim(
                "ClaimUnbound/AccessMode", "mode", claim -> claim.with("spec.accessModes", List.of("ReadWriteMany")));
        expectOfClaim(
                "ClaimUnbound/Selector", "selector", claim -> claim.with("spec.selector.matchLabels.disk", "ssd"));
        expectOfClaim("ClaimUnbound/VolumeTaken", "taken", claim -> claim);
        expectOfClaim("ClaimUnbound/ProvisioningFailed", "failing", claim -> claim);
        expectOfClaim("ClaimUnbound", "unanswered", claim -> claim);
    }

    private static void breakPlacement() {
        Object term =
                Map.of("matchExpressions", List.of(Map.of("key", "pool", "operator", "In", "values", List.of("gpu"))));
        expect(
                "NodeSelectorMismatch/NodeSelector",
                pod("labels").with("spec.nodeSelector", Map.of("kubernetes.io/os", "plan9")));
        expect(
                "NodeSelectorMismatch/NodeAffinity",
                pod("affinity")
                        .with(
                                "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms",
                                List.of(term)));
        expect("InsufficientResource/cpu", pod("huge").with("spec.containers.0.resources.requests.cpu", "500"));
        expect(
                "ExitedWithError/FileMissing",
                pod("last-words")
                        .runs("cat /etc/app.conf")
                        .with("spec.containers.0.terminationMessagePolicy", "FallbackToLogsOnError"));
    }

    private static String answerIn(Tree finding) {
        return Subcause.label(finding.text("cause"), finding.texts("details"));
    }

    private static Map<String, Tree> bySubject(Shell result) {
        return Json.parse(result.out()).list("findings").stream()
                .filter(finding -> finding.text("subject", "kind").equals("Pod"))
                .collect(Collectors.toMap(
                        finding -> finding.text("subject", "name"), finding -> finding, (first, second) -> first));
    }

    private static Map<String, String> answers(Map<String, Tree> findings) {
        return findings.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, one -> answerIn(one.getValue())));
    }

    @BeforeAll
    static void breakThings() {
        breakProbes();
        breakClaims();
        breakPlacement();

        eventually(() -> {
            found = bySubject(Podstall.run(CLUSTER, QUICK, "check", "-o", "json"));
            assertThat(found).containsOnlyKeys(EXPECTED.keySet());
            assertThat(found.values())
                    .allMatch(finding ->
                            EXPECTED.get(finding.text("subject", "name")).startsWith(finding.text("cause")));
        });
    }

    @Test
    void eachSettingIsNamedAndNoneForALookAlike() {
        assertThat(answers(found)).containsExactlyInAnyOrderEntriesOf(EXPECTED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
    port     | The liveness probe asks port 7001; the container declares 7000, where its readiness probe passes.
    path     | asks for /healthz on port 7000, and the program answers 404
    command  | runs curl, which the image does not have
    class    | asks for the class class, which does not exist; the cluster has failing, unanswered.
    capacity | asks for 5Gi; volume capacity has 1Gi.
    mode     | asks for ReadWriteMany; volume mode has only ReadWriteOnce.
    selector | asks for the labels disk=ssd; volume selector has no labels.
    taken    | belongs to the claim default/another
    labels   | asks for kubernetes.io/os=plan9; the nodes have kubernetes.io/os=linux.
    affinity | asks for pool=gpu; no node has the label pool.
    huge     | It requests 500 of cpu; the largest node that it may use has
    """)
    void theAdviceNamesBothValues(String pod, String advice) {
        assertThat(found.get(pod).text("advice")).contains(advice);
    }

    @Test
    void describeOutputGivesTheSameWhereItShowsAsMuch() {
        Map<String, String> expected = new TreeMap<>(EXPECTED);
        Stream.of("capacity", "mode", "selector").forEach(pod -> expected.put(pod, "ClaimUnbound"));
        eventually(() -> {
            String text = CLUSTER.sh("kubectl describe pods,nodes,pvc,pv,storageclasses");
            assertThat(answers(bySubject(Podstall.pipe(CLUSTER, text, "explain", "-o", "json"))))
                    .containsExactlyInAnyOrderEntriesOf(expected);
        });
    }
}
