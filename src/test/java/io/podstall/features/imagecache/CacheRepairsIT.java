package io.podstall.features.imagecache;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Waiting.eventually;
import static io.podstall.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.objects.Names;
import io.podstall.testing.ControlPlane;
import io.podstall.testing.Fledged;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.PodJson;
import io.podstall.testing.Podstall;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Each fault of a cache, against a real API server and a double of the controller. The test plays the kubelets. */
@Execution(ExecutionMode.CONCURRENT)
@Needs(Need.CONTROL_PLANE)
class CacheRepairsIT {
    private static final String ENFORCE = """
            detect: {permanentStartFailureAfter: 2s, transientStartFailureAfter: 2s, stuckTerminatingAfter: 1s, healthHysteresis: 2s}
            cache: {pullDeadline: 15s}
            remediate:
              failCachePod: {mode: enforce}
              retryCache: {mode: enforce, after: 1s}
              unwedgeCache: {mode: enforce}
              labelNode: {mode: enforce}
              forceDeletePod: {mode: enforce, after: 1s}
            """;
    private static final String NO_USER =
            "failed to create containerd container: mount callback failed on /tmp/m: no users found";

    @AutoClose
    private static final ControlPlane CLUSTER = new ControlPlane();

    @AutoClose
    private static Podstall watch;

    @BeforeAll
    static void startWithoutTheCrd() {
        IntStream.range(0, 15).forEach(i -> addNode("spare", i));
        watch = Podstall.start(CLUSTER, ENFORCE, "watch").ready();
        CLUSTER.install(Fledged.CRD);
        until(() -> watch.metric("podstall_watch_lists_total{resource=\"imagecaches\"}") == 1);
    }

    private static Manifest addNode(String pool, int number) {
        Manifest node = Manifest.node(pool + "-" + number, "True", T0).label("pool", pool);
        CLUSTER.plant(node);
        return node;
    }

    /** A cache, its namespace and its pool of nodes, all of one name. */
    private static ScriptedCache start(String name, String operation, int nodes, String... images) {
        CLUSTER.createNamespace(name);
        IntStream.range(0, nodes).forEach(i -> addNode(name, i));
        ScriptedCache controller = new ScriptedCache(CLUSTER, Fledged.cache(name, name, Map.of("pool", name), images));
        controller.begin(operation);
        return controller;
    }

    private static void awaitAction(String query) {
        eventually(() -> assertThat(watch.actions(query)).as(query).isNotEmpty());
    }

    private static void awaitRefusedRetry(ScriptedCache controller, String namespace, RefusalReason reason) {
        awaitAction("action=retryCache&namespace=" + namespace + "&reason=" + reason);
        assertThat(controller.lookForAnnotation()).isEqualTo(1);
    }

    private static void awaitOperations(ScriptedCache controller, String... operations) {
        until(() -> controller.lookForAnnotation() == operations.length);
        assertThat(controller.operations).containsExactly(operations);
    }

    private static Tree finishOnceFailed(ScriptedCache controller) {
        until(controller::collect);
        controller.finish();
        return controller.stored().list("status", "failures", Fledged.IMAGE).get(0);
    }

    private static void failMount(PodJson pod) {
        CLUSTER.report(pod.waiting("ContainerCreating", ""));
        long now = Duration.between(T0, Instant.now()).toSeconds();
        CLUSTER.create(pod.event(
                "FailedMount",
                "MountVolume.SetUp failed for volume \"runtime-sock\" : hostPath type check "
                        + "failed: /run/containerd/containerd.sock is not a socket file",
                now,
                now));
    }

    private static void setReady(String node, String status) {
        CLUSTER.report(Manifest.node(node, status, Instant.now()));
    }

    private static void awaitLabel(String node, String value) {
        eventually(() -> assertThat(CLUSTER.get("/api/v1/nodes/" + node).text("metadata", "labels", Names.CACHE_READY))
                .isEqualTo(value));
    }

    @Test
    void aSocketThatCannotBeMountedFailsFastAndIsNotRetried() {
        ScriptedCache controller = start("socket", "Purge", 1, Fledged.IMAGE);
        failMount(controller.pods().get(0));

        Tree failure = finishOnceFailed(controller);

        assertThat(failure.text("reason")).isEqualTo("HostPathInvalid");
        assertThat(failure.text("message")).contains("/run/containerd/containerd.sock");
        awaitRefusedRetry(controller, "socket", RefusalReason.PERMANENT_CAUSE);
    }

    @Test
    void anImageThatWasPulledButCannotRunIsRefreshedOnceItsNodeListsIt() {
        ScriptedCache controller = start("user", "Create", 1, Fledged.IMAGE);
        CLUSTER.report(controller.pods().get(0).waiting("CreateContainerError", NO_USER));
        assertThat(finishOnceFailed(controller).text("reason")).isEqualTo("ImageUserMissing");
        awaitRefusedRetry(controller, "user", RefusalReason.PERMANENT_CAUSE);

        CLUSTER.report(Manifest.node("user-0", "True", T0).listing(Fledged.IMAGE));

        awaitOperations(controller, "Create", "Refresh");
        assertThat(controller.pods()).isEmpty();
    }

    @Test
    void aTransientFailureIsLeftToTheKubeletAndRetriedOnlyOnceTheOperationIsOver() {
        ScriptedCache controller = start("busy", "Create", 1, Fledged.IMAGE);
        PodJson pod = controller.pods().get(0).waiting("ErrImagePull", "429 Too Many Requests");
        CLUSTER.report(pod);
        eventually(() -> assertThat(watch.findings("namespace=busy"))
                .anyMatch(found -> found.text("remedy", "reason").equals("MayPass")));
        assertThat(controller.collect()).isFalse();

        controller.finish();
        awaitOperations(controller, "Create", "Refresh");

        eventually(() -> assertThat(watch.findings("namespace=busy&cause=OperationFailed"))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.text("details", "causes")).isEqualTo("ImageRateLimited");
                    assertThat(finding.text("remedy", "reason")).isEqualTo("OperationInProgress");
                }));
        eventually(() -> assertThat(watch.actions("namespace=busy&action=retryCache&outcome=Done"))
                .hasSize(1));
    }

    @Test
    void eighteenDoomedJobsOnEightNodesAreOneIncidentAndNoNodesFault() {
        ScriptedCache controller = start("typo", "Create", 8, Fledged.IMAGE, "registry.example/other:1");
        controller.send(controller.stored(), "Create", "registry.example/third:1", "typo-0");
        controller.send(controller.stored(), "Create", "registry.example/third:1", "typo-1");
        for (PodJson pod : controller.pods()) {
            CLUSTER.report(pod.waiting("ErrImagePull", "manifest unknown"));
            long now = Duration.between(T0, Instant.now()).toSeconds();
            CLUSTER.create(pod.event("Failed", "Failed to pull image: manifest unknown", now, now));
        }

        until(controller::collect);

        assertThat(watch.api("/api/v1/incidents?namespace=typo&kind=StartFailure")
                        .ok()
                        .list("incidents"))
                .extracting(incident -> incident.text("blame", "name"), incident -> incident.text("subjects"))
                .containsExactly(tuple("typo/typo", "18"));
        assertThat(watch.api("/api/v1/signals/nodes?health=unfit&health=degraded")
                        .body())
                .doesNotContain("typo-");
        assertThat(finishOnceFailed(controller).text("reason")).isEqualTo("ImageNotFound");
        awaitOperations(controller, "Create", "Refresh");
    }

    @Test
    void aFailedDeleteOfAnUpdateIsOnlyReported() {
        ScriptedCache controller = start("update", "Update", 0, "registry.example/new:1");
        addNode("elsewhere", 0);
        controller.send(controller.stored(), "Purge", Fledged.IMAGE, "elsewhere-0");
        CLUSTER.report(controller.pods().get(0).exited(1, 1));
        finishOnceFailed(controller);

        awaitRefusedRetry(controller, "update", RefusalReason.DELETE_NOT_REPEATABLE);
    }

    @Test
    void aPodStuckTerminatingGoesOnlyOnceItsResultIsRecordedAndNeverPastAFinalizer() {
        ScriptedCache controller = start("stuck", "Create", 2, Fledged.IMAGE);
        PodJson plain = controller.pods().get(0);
        PodJson held = controller.pods().get(1);
        CLUSTER.patch(held, "", Json.object("metadata", Json.object("finalizers", List.of("example.com/hold"))));
        controller.pods().forEach(pod -> CLUSTER.delete(pod, 1));
        eventually(() -> assertThat(watch.findings("name=" + plain.name()))
                .anyMatch(found -> found.text("remedy", "reason").equals("ResultNotRecorded")));

        controller.finish();

        until(() -> !CLUSTER.has(plain));
        awaitAction("name=" + held.name() + "&reason=HeldByFinalizer");
        assertThat(CLUSTER.has(held)).isTrue();
    }

    @Test
    void aPodThatWasSeenSucceededIsNeverFailedAndItsOverwrittenResultIsRefreshed() {
        ScriptedCache controller = start("regress", "Create", 1, Fledged.IMAGE);
        PodJson pod = controller.pods().get(0);
        CLUSTER.report(pod.phase("Succeeded"));
        controller.collect();
        CLUSTER.report(pod.waiting("ErrImagePull", "manifest unknown"));
        awaitAction("name=" + pod.name() + "&reason=HasRun");
        controller.collect();

        CLUSTER.report(pod.phase("Failed"));
        assertThat(finishOnceFailed(controller).text("reason")).isEqualTo("ErrImagePull");

        awaitOperations(controller, "Create", "Refresh");
    }

    @Test
    void aFailureThatFlipsToSuccessGetsARefresh() {
        ScriptedCache controller = start("flip", "Create", 1, Fledged.IMAGE);
        PodJson pod = controller.pods().get(0);
        CLUSTER.report(pod.phase("Failed"));
        CLUSTER.report(pod.phase("Succeeded"));
        controller.finish();

        awaitOperations(controller, "Create", "Refresh");
    }

    @Test
    void aLostNodeFailsFastIsLabelledAndIsRefreshedOnRecovery() {
        ScriptedCache controller = start("lost", "Create", 1, Fledged.IMAGE);
        setReady("lost-0", "Unknown");
        assertThat(finishOnceFailed(controller).text("reason")).isEqualTo("NodeUnreachable");
        awaitLabel("lost-0", "false");
        awaitRefusedRetry(controller, "lost", RefusalReason.NODE_UNREACHABLE);

        setReady("lost-0", "True");

        awaitOperations(controller, "Create", "Refresh");
        awaitLabel("lost-0", "true");
        assertThat(CLUSTER.get("/api/v1/nodes/lost-0").get("metadata", "labels").value())
                .isEqualTo(Map.of("pool", "lost", Names.CACHE_READY, "true"));
    }

    @Test
    void aWedgedCacheHasItsSecondPodCutAndIsRunAgain() {
        ScriptedCache controller = start("wedge", "Create", 1, Fledged.IMAGE);
        PodJson first = controller.pods().get(0);
        CLUSTER.delete(first, 1);
        PodJson second = Fledged.pullPod("wedge", "wedge-0", "wedge-0", Fledged.IMAGE)
                .in("wedge")
                .with("metadata.name", "second");
        CLUSTER.create(second);
        controller.finish();

        awaitOperations(controller, "Create", "Refresh");

        assertThat(Stream.of(first, second).map(CLUSTER::has)).containsExactly(false, true);
        assertThat(watch.findings("namespace=wedge&cause=Wedged&resolved=true")).isNotEmpty();
    }

    /** An admission policy stands in for the webhook of kube-fledged 0.11. */
    @Test
    void nothingIsCutForAWedgeThatTheWebhookWouldKeep() {
        ScriptedCache controller = start("strict", "Create", 1, Fledged.IMAGE);
        String admission = "admissionregistration.k8s.io/v1";
        Object caches = Json.object(
                "apiGroups",
                List.of("kubefledged.io"),
                "apiVersions",
                List.of("*"),
                "resources",
                List.of("imagecaches"),
                "operations",
                List.of("UPDATE"));
        Manifest policy = new Manifest(admission, "ValidatingAdmissionPolicy", "strict")
                .with("spec.matchConstraints.resourceRules", List.of(caches))
                .with(
                        "spec.validations",
                        List.of(Map.of(
                                "expression",
                                "object.metadata.name != 'strict' || !has(object.metadata.annotations)")));
        CLUSTER.call("POST", "/apis/" + admission + "/validatingadmissionpolicies", policy.json())
                .ok();
        CLUSTER.create(new Manifest(admission, "ValidatingAdmissionPolicyBinding", "strict")
                .with("spec", Map.of("policyName", "strict", "validationActions", List.of("Deny"))));
        PodJson second = Fledged.pullPod("strict", "strict-0", "strict-0", Fledged.IMAGE)
                .in("strict")
                .with("metadata.name", "second");
        CLUSTER.create(second);

        awaitAction("action=unwedgeCache&namespace=strict&reason=Denied");

        assertThat(watch.actions("namespace=strict&reason=Denied").get(0).text("detail"))
                .contains("restart kube-fledged's controller");
        assertThat(Stream.of(controller.pods().get(0), second).map(CLUSTER::get))
                .noneMatch(pod -> pod.has("metadata", "deletionTimestamp"));
    }

    @Test
    void aFailedPurgeIsPurgedAgainAndThenNeverRefreshed() {
        ScriptedCache controller = start("purge", "Purge", 1, Fledged.IMAGE);
        CLUSTER.delete(controller.pods().get(0), 0);
        controller.finish();
        awaitOperations(controller, "Purge", "Purge");
        PodJson pod = controller.pods().get(0);
        CLUSTER.report(pod.phase("Failed"));
        CLUSTER.report(pod.phase("Succeeded"));
        controller.finish();
        addNode("purge", 1);

        awaitAction("namespace=purge&reason=Purged");
        assertThat(controller.lookForAnnotation()).isEqualTo(2);
    }

    @Test
    void aNewNodeIsWarmedOnce() {
        ScriptedCache controller = start("warm", "Create", 0, Fledged.IMAGE);
        controller.finish();
        Manifest node = Manifest.node("warm-0", "True", T0);
        CLUSTER.plant(node);
        awaitLabel("warm-0", "true");
        CLUSTER.patch(node, "", Json.object("metadata", Json.object("labels", Map.of("pool", "warm"))));

        awaitOperations(controller, "Create", "Refresh");
        CLUSTER.report(controller.pods().get(0).phase("Succeeded"));
        controller.finish();

        eventually(() -> assertThat(
                        watch.api("/api/v1/signals/caches?name=warm/warm").body())
                .contains("\"state\":\"ready\""));
        eventually(() -> assertThat(watch.actions("namespace=warm&outcome=Done"))
                .singleElement()
                .asString()
                .contains("to warm warm-0"));
    }

    @Test
    void aMalformedCacheAndAnImpostorAreNamedAndNeverWrittenTo() {
        ScriptedCache controller = start("fake", "Create", 0, Fledged.IMAGE);
        controller.finish();
        CLUSTER.create(Fledged.cache("fake", "broken", Map.of()).with("spec.cacheSpec", "oops"));
        PodJson impostor = Fledged.pullPod("fake", "fake-1", "spare-0", Fledged.IMAGE)
                .in("fake")
                .waiting("ErrImagePull", "manifest unknown");
        Tree job = CLUSTER.create(Fledged.jobOf(impostor, controller.stored()).with("metadata.ownerReferences", null));
        Tree planted = CLUSTER.plant(impostor.with("metadata.ownerReferences.0.uid", job.text("metadata", "uid")));

        awaitAction("name=" + impostor.name() + "&reason=NotACacheJob");

        assertThat(CLUSTER.get(impostor)).isEqualTo(planted);
        assertThat(watch.log()).contains("ImageCache fake/broken cannot be decoded: spec: cacheSpec: expected a list");
    }
}
