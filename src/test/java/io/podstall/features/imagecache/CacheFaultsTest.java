package io.podstall.features.imagecache;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Signal;
import io.podstall.model.objects.CacheJob;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.NodeImages;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.testing.Fledged;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CacheFaultsTest {
    private final Manifest node = Manifest.node("node-1", "True", at(-900)).listing("registry.k8s.io/pause:3");
    private final Manifest cache = Fledged.cache("shop", "base", Map.of(), Fledged.IMAGE);
    private final Scene scene = new Scene().list(ResourceKind.NODE, node);

    private Manifest status(String status, String operation, long start, long end) {
        return cache.with(
                "status", Fledged.status(status, operation, at(start), status.equals("Processing") ? null : at(end)));
    }

    private Manifest failed(String operation, String reason, String message) {
        return status("Failed", operation, 0, 10)
                .with("status.failures", Map.of(Fledged.IMAGE, List.of(Fledged.failure("node-1", reason, message))));
    }

    private static PodJson pod() {
        return Fledged.pullPod("base", "base-1", "node-1", Fledged.IMAGE)
                .in("shop")
                .with("metadata.uid", "uid-1")
                .with("metadata.creationTimestamp", T0);
    }

    @ParameterizedTest
    @CsvSource({
        "nginx,                              docker.io/library/nginx:latest",
        "bitnami/redis:7,                    docker.io/bitnami/redis:7",
        "index.docker.io/nginx:1,            docker.io/library/nginx:1",
        "localhost:5000/app,                 localhost:5000/app:latest",
        "quay.io/a/b:1@sha256:00,            quay.io/a/b@sha256:00"
    })
    void namesAreComparedInTheirNormalForm(String wanted, String listed) {
        assertThat(NodeImages.normalise(wanted)).isEqualTo(listed);
    }

    @Test
    void aFalseSuccessIsFoundOnceNodesCanHaveReportedAndStaysThroughLaterRefreshes() {
        scene.put(node.listing(Fledged.IMAGE + ".5", "registry.k8s.io/pause:3"), status("Succeeded", "Create", 0, 10));
        assertThat(scene.causesAt(129)).isEmpty();
        assertThat(scene.causesAt(130)).containsExactly("ImageMissing");
        assertThat(scene.repairsAt(130)).containsExactly("retryCache Eligible");

        assertThat(scene.put(status("Processing", "Refresh", 200, 0)).causesAt(201))
                .containsExactly("ImageMissing");
        assertThat(scene.put(status("Succeeded", "Refresh", 200, 210)).causesAt(211))
                .containsExactly("ImageMissing");
        assertThat(scene.put(node.listing(Fledged.IMAGE)).causesAt(213)).isEmpty();
    }

    @Test
    void aCutListAPurgeOrALateNodeIsNoMissingImage() {
        Manifest full = Manifest.node("node-1", "True", at(-900))
                .listing(IntStream.range(0, 50).mapToObj(i -> "pause:" + i).toArray(String[]::new));
        assertThat(scene.put(full, status("Succeeded", "Create", 0, 10)).causesAt(500))
                .isEmpty();
        assertThat(scene.engine.snapshot().signals().caches().get("shop/base").coverage())
                .isEqualTo(new Signal.Coverage(0, 0, 1));

        assertThat(scene.put(node.with("metadata.creationTimestamp", at(5))).causesAt(510))
                .isEmpty();
        assertThat(scene.repairsAt(510)).containsExactly("retryCache Eligible");

        assertThat(scene.put(status("Succeeded", "Purge", 20, 30)).causesAt(900))
                .isEmpty();
        assertThat(scene.repairsAt(900)).isEmpty();
    }

    @Test
    void theDiagnosisOutlivesTheJob() {
        PodJson pod = pod().waiting("ContainerCreating", "");
        scene.put(
                        status("Processing", "Purge", 0, 0),
                        pod,
                        pod.event("FailedMount", "hostPath type check failed: /s is not a socket file", 1, 1))
                .advanceTo(5)
                .remove(pod)
                .put(failed("Purge", "ContainerCreating", ""));

        assertThat(scene.findingsAt(20))
                .singleElement()
                .asString()
                .contains("HostPathInvalid in 1 job", "/s is not a socket file");
    }

    @ParameterizedTest
    @CsvSource({
        "Create,  ErrImagePull,         i/o timeout,      Eligible",
        "Create,  PodInitializing,      '',               Eligible",
        "Create,  ImageNotFound,        '',               Eligible",
        "Create,  CommandNotFound,      '',               PermanentCause",
        "Refresh, ErrImagePull,         manifest unknown, PermanentCause",
        "Create,  More than 1 pods matched job j, '', Eligible",
        "Purge,   ContainerCreating,    '',               CauseUnknown",
        "Purge,   No pods matched job j, '',              Eligible"
    })
    void onlyWhatCanPassIsRetried(String operation, String reason, String message, String verdict) {
        assertThat(scene.put(failed(operation, reason, message)).repairsAt(60))
                .containsExactly("retryCache " + verdict);
    }

    @Test
    void anImageWhoseTagMovesGetsAJobEvenIfItIsListed() {
        Manifest latest = Fledged.cache("shop", "base", Map.of(), "app")
                .with("status", Fledged.status("Failed", "Create", T0, at(10)))
                .with("status.failures", Map.of("app", List.of(Fledged.failure("node-1", "ImageUserMissing", ""))));

        assertThat(scene.put(node.listing("app"), latest).repairsAt(60)).containsExactly("retryCache PermanentCause");
    }

    @Test
    void anAbortedPurgeIsPurgedAgainOnlyIfItWasSeenToBeOne() {
        cache.annotation(Names.PURGE_CACHE, "");
        assertThat(scene.put(status("Aborted", "", 0, 10)).repairsAt(60))
                .containsExactlyInAnyOrder("retryCache Purged", "retryCache CauseUnknown");

        scene.put(status("Processing", "Purge", 70, 0)).put(status("Aborted", "", 70, 80));
        assertThat(scene.findingsAt(90).get(0).verdict().detail()).startsWith("would purge");
    }

    @Test
    void wedgedCountsFromTheNewestJob() {
        scene.put(
                status("Processing", "Create", 0, 0),
                pod().with("metadata.creationTimestamp", at(100)).exited(0, 110));

        assertThat(scene.causesAt(459)).isEmpty();
        assertThat(scene.causesAt(460)).containsExactly("Wedged");
        assertThat(scene.repairsAt(460)).containsExactly("unwedgeCache Eligible");
    }

    @Test
    void aPodIsDoomedByALostNodeButNotByOneThatStillReportsNorOnceItRuns() {
        scene.put(status("Processing", "Create", 0, 0), pod().phase("Pending"));
        assertThat(scene.put(Manifest.node("node-1", "False", T0)).repairsAt(5)).isEmpty();
        assertThat(scene.put(Manifest.node("node-1", "Unknown", T0)).repairsAt(6))
                .containsExactly("failCachePod Eligible");
        assertThat(scene.put(pod().running()).repairsAt(7)).containsExactly("failCachePod HasRun");
        assertThat(scene.put(pod().on(null).phase("Pending")).remove(node).repairsAt(8))
                .containsExactly("failCachePod Eligible");
        assertThat(scene.put(pod().with("metadata.ownerReferences", null).phase("Pending"))
                        .repairsAt(9))
                .containsExactly("failCachePod NotACacheJob");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "exec /usr/bin/crictl --runtime-endpoint=unix:///s rmi app:1 > /log",
                "exec /usr/bin/docker image rm -f app:1 > /log"
            })
    void aDeleteJobNamesItsImageInItsScript(String script) {
        PodJson pod = Fledged.deletePod("base", "base-1", "host", "", "Socket")
                .with("spec.containers.0.args", List.of("-c", script));

        assertThat(pod.in("shop").decoded().traits().cacheJob())
                .isEqualTo(new CacheJob(
                        "base", new Subject("Job", "shop", "base-1", "uid-base-1"), true, "app:1", "host", false));
    }

    @Test
    void anAnnotationThatTheControllerHasNotTakenUpIsLeftToIt() {
        scene.put(failed("Create", "ErrImagePull", "i/o timeout"))
                .advanceTo(60)
                .put(cache.annotation(Names.REFRESH_CACHE, ""));

        assertThat(scene.repairsAt(119)).containsExactly("retryCache TooEarly");
        assertThat(scene.repairsAt(125)).containsExactly("retryCache Eligible");
    }

    @Test
    void aCacheWaitsForItsNamesakeInAnotherNamespace() {
        scene.put(failed("Create", "ErrImagePull", "i/o timeout"))
                .put(status("Processing", "Create", 50, 0).in("other"));

        assertThat(scene.repairsAt(60)).containsExactly("retryCache OperationInProgress");
    }

    @Test
    void aPurgeIsNotRepeatedPastTheNodeOnWhichItFailed() {
        scene.put(failed("Purge", "NodeUnreachable", "")
                .with("spec.cacheSpec.0.nodeSelector", Map.of(Names.CACHE_READY, "true")));

        assertThat(scene.repairsAt(60)).containsExactly("retryCache DeleteNotRepeatable");
    }

    @Test
    void aJobsSecondPodIsNotFailedOverTheSuccessOfItsFirst() {
        scene.put(
                status("Processing", "Create", 0, 0),
                pod().exited(0, 1),
                pod().with("metadata.uid", "uid-2").waiting("ErrImagePull", "manifest unknown"));

        assertThat(scene.repairsAt(60)).containsExactly("failCachePod HasRun");
    }

    @Test
    void aShortListThatLacksTheSandboxImageWasCutByALowerLimit() {
        assertThat(scene.put(node.listing("big:1", "big:2"), status("Succeeded", "Create", 0, 10))
                        .causesAt(500))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"-900,Unknown", "5,NodeUnreachable"})
    void theControllersGuessAtALostNodeHoldsOnlyIfItWasLost(long readySince, String cause) {
        scene.put(
                Manifest.node("node-1", "True", at(readySince)), failed("Create", "Pending", "Check if node is ready"));
        assertThat(scene.findingsAt(20).get(0).details()).containsEntry("causes", cause);
    }

    @ParameterizedTest
    @CsvSource({"base-1,Eligible", "other-1,NotACacheJob"})
    void aStuckPodMayOutliveItsCache(String job, String verdict) {
        scene.put(
                Manifest.node("node-1", "Unknown", T0),
                pod().ownedBy("Job", job).phase("Pending").dueToGoAt(0, 30));
        assertThat(scene.repairsAt(600)).containsExactly("forceDeletePod " + verdict);
    }

    @Test
    void onALiveNodeAJobsPodIsForcedOnlyIfItCanHaveNoSandbox() {
        scene.put(status("Succeeded", "Purge", 0, 1), pod().phase("Pending").dueToGoAt(0, 30));
        assertThat(scene.repairsAt(600)).containsExactly("forceDeletePod Eligible");
        scene.put(pod().waiting("PodInitializing", "").dueToGoAt(0, 30));
        assertThat(scene.repairsAt(601)).containsExactly("forceDeletePod TeardownIncomplete");
    }
}
