package io.podstall.app.service;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Waiting.eventually;
import static io.podstall.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podstall.cluster.executor.ApiAccess;
import io.podstall.cluster.executor.ClusterAccess;
import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.Connection;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.LedgerMap;
import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.core.repair.Write;
import io.podstall.features.Modules;
import io.podstall.features.termination.ForceDelete;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Cluster;
import io.podstall.testing.ControlPlane;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.PodJson;
import io.podstall.testing.Podstall;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Needs(Need.CONTROL_PLANE)
class RemediationIT {
    private static final String QUICK = "detect: {stuckTerminatingAfter: 1s}\n";
    private static final String ENFORCE =
            QUICK + "remediate: {forceDeletePod: {mode: enforce, after: 1s, perHour: 3}}\n";
    private static final String READ = "get,list,watch pods,events,nodes,namespaces,configmaps";

    @AutoClose
    private static final ControlPlane CLUSTER = new ControlPlane();

    private String namespace;

    @BeforeAll
    static void addNodes() {
        IntStream.range(0, 5).forEach(i -> CLUSTER.plant(Manifest.node("node-" + i, "True", T0)));
    }

    @BeforeEach
    void addNamespace(TestInfo test) {
        namespace = "n" + DigestUtils.sha256Hex(test.getDisplayName()).substring(0, 8);
        CLUSTER.createNamespace(namespace);
    }

    @AfterEach
    void removePods() {
        CLUSTER.sh("kubectl delete pods --all -A --force --grace-period=0 --wait=false");
        CLUSTER.report(Manifest.node("node-3", "True", T0));
        CLUSTER.report(Manifest.node("node-4", "True", T0));
    }

    private PodJson pod(String name) {
        return PodJson.spec(name)
                .in(namespace)
                .on("node-1")
                .ownedBy("ReplicaSet", "web")
                .exited(0, 1);
    }

    private Podstall watch(String configuration, String... flags) {
        return Podstall.start(
                CLUSTER,
                configuration,
                Stream.concat(Stream.of("watch", "--state-namespace", namespace), Stream.of(flags))
                        .toArray(String[]::new));
    }

    private int podsLeft() {
        return CLUSTER.get("/api/v1/namespaces/" + namespace + "/pods")
                .list("items")
                .size();
    }

    private static Map<String, String> verdicts(List<Tree> actions) {
        return actions.stream()
                .collect(Collectors.toMap(
                        action -> action.text("subject", "name"),
                        action -> action.text(action.has("reason") ? "reason" : "outcome"),
                        (newer, older) -> newer));
    }

    @Test
    void defaultSettingsWriteNothingAndEnforcingNamesTheMissingPermission() {
        String reader = CLUSTER.kubeconfig("reader", "token", CLUSTER.account("reader", READ))
                .toString();
        CLUSTER.stick(pod("web"));
        try (Podstall watch = watch(QUICK + "remediate: {forceDeletePod: {after: 1s}}", "--kubeconfig", reader)
                .ready()) {
            eventually(() -> assertThat(verdicts(watch.actions(""))).isEqualTo(Map.of("web", "DryRun")));
            assertThat(watch.metric("podstall_budget_remaining{action=\"forceDeletePod\"}"))
                    .isEqualTo(29);
            assertThat(watch.log())
                    .doesNotContain("permission to create", "permission to patch", "permission to delete");
        }
        try (Podstall watch = watch(ENFORCE, "--kubeconfig", reader).ready()) {
            eventually(() -> assertThat(watch.actions("reason=Forbidden"))
                    .singleElement()
                    .asString()
                    .contains("no permission to create configmaps in namespace " + namespace));
        }
        assertThat(podsLeft()).isEqualTo(1);
    }

    @Test
    void onlyAStuckStatelessPodIsDeletedAndEventsTellOfIt() {
        CLUSTER.create(new Manifest("v1", "Namespace", "shy").annotation(Names.REMEDIATE, "false"));
        CLUSTER.report(Manifest.node("node-4", "Unknown", T0));
        Map<PodJson, String> never = Map.of(
                pod("stateful").ownedBy("StatefulSet", "db"), "StatefulSetPod",
                pod("claim").volume("persistentVolumeClaim", "claimName", "db"), "RemoteVolume",
                pod("nfs").volume("nfs", "server", "nas", "path", "/"), "RemoteVolume",
                pod("bare").with("metadata.ownerReferences", null), "BarePod",
                pod("mirror").annotation("kubernetes.io/config.mirror", "hash"), "MirrorPod",
                pod("running").running(), "MayStillRun",
                pod("unreachable").on("node-4"), "NodeUnreachable",
                pod("opted-out").annotation(Names.REMEDIATE, "false"), "OptedOut",
                pod("in-shy").in("shy"), "OptedOut",
                pod("protected").in("kube-system"), "ProtectedNamespace");
        never.keySet().forEach(CLUSTER::stick);
        PodJson held = CLUSTER.stick(pod("held").with("metadata.finalizers", List.of("example.com/hold")));
        Map<String, String> expected = new HashMap<>(Map.of("web", "Done", "held", "HeldByFinalizer"));
        never.forEach((pod, reason) -> expected.put(pod.name(), reason));
        PodJson web = CLUSTER.stick(pod("web"));

        try (Podstall watch = watch(ENFORCE + "publish: {events: true}").ready()) {
            eventually(() -> assertThat(verdicts(watch.actions(""))).isEqualTo(expected));
            eventually(() -> assertThat(CLUSTER.sh("kubectl describe pod bare -n " + namespace))
                    .containsPattern("Warning +StuckTerminating .* podstall +VolumeTeardown: ")
                    .containsPattern("RepairRefused .*\\(BarePod\\)"));
            eventually(() -> assertThat(CLUSTER.sh("kubectl get events.events.k8s.io -n " + namespace))
                    .containsPattern("RepairDone +pod/web"));
            assertThat(watch.actions("")).hasSameSizeAs(expected.keySet());
        }
        assertThat(CLUSTER.has(web)).isFalse();
        assertThat(never.keySet()).allMatch(CLUSTER::has);
        assertThat(Podstall.run(CLUSTER, ENFORCE, "check", "-n", namespace, "-o", "json")
                        .out())
                .contains("\"reason\": \"StatefulSetPod\"");
        CLUSTER.patch(held, "", Json.object("metadata", Json.object("finalizers", null)));
    }

    @Test
    void theServerRefusesAWriteThatWasMeantForTheNamesEarlierOwner() {
        PodJson pod = CLUSTER.stick(pod("web"));
        Pod earlier = (Pod) ((Change.Put) Modules.ALL.decoders().decode(ResourceKind.POD, CLUSTER.get(pod))).object();
        CLUSTER.delete(pod, 0);
        Tree replacement = CLUSTER.create(pod);
        Api api = new Api(Connection.to(CLUSTER.kubeconfig(), null, Modules.ALL.decoders()));
        ClusterAccess access = new ApiAccess(api, new LedgerMap(api, namespace), false);

        for (Write write : List.of(
                new Write.DeletePod(earlier, ForceDelete.FORCE), new Write.FailPod(earlier, "Cause", "evidence", T0))) {
            assertThatThrownBy(() -> access.write(write)).isInstanceOf(KubeException.class);
        }
        assertThat(CLUSTER.get(pod)).isEqualTo(replacement);
    }

    @Test
    void exactlyTheBudgetIsSpentAcrossAKillAndByTwoThatBothLead() {
        CLUSTER.stick(pod("web-0"));
        try (Podstall killed = watch(ENFORCE)) {
            until(() -> podsLeft() == 0);
        }
        try (Podstall one = watch(ENFORCE);
                Podstall other = watch(ENFORCE)) {
            Stream.of(one, other).forEach(Podstall::ready);
            IntStream.range(1, 10).parallel().forEach(i -> CLUSTER.stick(pod("web-" + i)));

            for (Podstall replica : List.of(one, other)) {
                eventually(() -> assertThat(replica.findings(""))
                        .hasSize(7)
                        .allMatch(finding -> finding.text("remedy", "reason").equals("BudgetSpent")));
                assertThat(replica.metric("podstall_budget_remaining{action=\"forceDeletePod\"}"))
                        .isZero();
            }
        }
        assertThat(podsLeft()).isEqualTo(7);
    }

    @Test
    void theBreakerAndThePauseEachStopRepairsUntilTheyAreOver() {
        Stream.of("node-3", "node-4").forEach(node -> CLUSTER.report(Manifest.node(node, "True", T0)));
        try (Podstall watch = watch(ENFORCE).ready()) {
            Stream.of("node-3", "node-4").forEach(node -> CLUSTER.report(Manifest.node(node, "False", T0)));
            CLUSTER.stick(pod("first"));
            until(() -> !watch.actions("reason=BreakerOpen").isEmpty());
            assertThat(watch.metric("podstall_breaker_open"))
                    .isEqualTo(podsLeft())
                    .isEqualTo(1);
            CLUSTER.report(Manifest.node("node-3", "True", T0));
            until(() -> podsLeft() == 0);

            String annotate = "kubectl annotate configmap podstall-ledger -n " + namespace + " " + Names.PAUSED;
            CLUSTER.sh(annotate + "=true");
            CLUSTER.stick(pod("second"));
            until(() -> !watch.actions("reason=Paused").isEmpty());
            assertThat(watch.metric("podstall_paused")).isEqualTo(podsLeft()).isEqualTo(1);
            CLUSTER.sh(annotate + "-");
            until(() -> podsLeft() == 0);
        }
    }

    /** How long each takeover takes follows from the Lease's timing, which ElectorIT pins down with a clock of its own. */
    @Test
    void aStandbyWithTheHistoryActsAfterSigtermAndAfterAKill() {
        PodJson flipped = pod("flipped");
        CLUSTER.plant(flipped);
        try (Podstall first = watch(ENFORCE, "--leader-elect")) {
            first.awaitLog("leading as");
            try (Podstall second = watch(ENFORCE, "--leader-elect").ready()) {
                CLUSTER.report(flipped.phase("Pending"));
                CLUSTER.delete(flipped, 0);
                assertThat(second.metric("podstall_leader")).isZero();

                assertThat(first.terminate()).isZero();
                assertThat(CLUSTER.sh("kubectl get lease podstall -n " + namespace))
                        .doesNotContain(first.awaitLog("leading as (\\S+)"));
                CLUSTER.stick(pod("one"));
                until(() -> podsLeft() == 0);
                assertThat(second.findings("kind=PhaseRegression")).hasSize(1);

                try (Podstall third = watch(ENFORCE, "--leader-elect").ready()) {
                    second.close();
                    CLUSTER.stick(pod("two"));
                    eventually(() -> assertThat(third.actions(""))
                            .extracting(action -> action.text("reason"))
                            .containsExactly(""));
                }
            }
        }
    }

    @Test
    void deletingAPausedLedgerLiftsNoPause() {
        Manifest ledger =
                new Manifest("v1", "ConfigMap", "podstall-ledger").in(namespace).annotation(Names.PAUSED, "true");
        CLUSTER.create(ledger);
        CLUSTER.stick(pod("stuck"));
        try (Podstall watch = watch(ENFORCE).ready()) {
            until(() -> !watch.actions("reason=Paused").isEmpty());
            CLUSTER.delete(ledger, 0);
            watch.awaitLog("deleted or emptied.*stay paused");

            until(() -> CLUSTER.has(ledger));
            assertThat(CLUSTER.get(ledger).text("metadata", "annotations", Names.PAUSED))
                    .isEqualTo("true");
            assertThat(podsLeft()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @CsvSource({"misspelt,does not exist", "going,is being deleted"})
    void aLedgerWithNoNamespaceToLiveInIsNamed(String stateNamespace, String why) {
        if (stateNamespace.equals("going")) {
            CLUSTER.createNamespace("going");
            CLUSTER.delete(new Manifest("v1", "Namespace", "going"), 0);
        }
        CLUSTER.stick(pod("stuck"));
        try (Podstall watch = Podstall.start(CLUSTER, ENFORCE, "watch", "--state-namespace", stateNamespace)
                .ready()) {
            eventually(() -> assertThat(watch.actions("outcome=Failed&reason=LedgerUnavailable"))
                    .singleElement()
                    .asString()
                    .contains(stateNamespace + " " + why, "--state-namespace"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Forbidden", "Invalid"})
    void anAdmissionDenialIsNoMissingPermission(String reason) {
        String api = "admissionregistration.k8s.io/v1";
        Object deletes = Map.of(
                "apiGroups",
                List.of(""),
                "apiVersions",
                List.of("v1"),
                "operations",
                List.of("DELETE"),
                "resources",
                List.of("pods"));
        Manifest binding = new Manifest(api, "ValidatingAdmissionPolicyBinding", namespace)
                .with("spec", Map.of("policyName", namespace, "validationActions", List.of("Deny")));
        String delete = Cluster.pathOf(CLUSTER.stick(pod("stuck"))) + "?dryRun=All&gracePeriodSeconds=0";
        CLUSTER.call(
                        "POST",
                        "/apis/" + api + "/validatingadmissionpolicies",
                        new Manifest(api, "ValidatingAdmissionPolicy", namespace)
                                .with("spec.matchConstraints.resourceRules", List.of(deletes))
                                .with(
                                        "spec.validations",
                                        List.of(Map.of(
                                                "expression", "false", "message", "change freeze", "reason", reason)))
                                .json())
                .ok();
        CLUSTER.create(binding);
        until(() -> CLUSTER.call("DELETE", delete, "").code() >= 400);
        try (Podstall watch = watch(ENFORCE).ready()) {
            eventually(() -> assertThat(watch.actions("reason=Denied"))
                    .singleElement()
                    .asString()
                    .contains("admission control denies it", "change freeze")
                    .doesNotContain("permission"));
        } finally {
            CLUSTER.delete(binding, 0);
            until(() -> CLUSTER.call("DELETE", delete, "").code() == 200);
        }
    }
}
