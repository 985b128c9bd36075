package io.podstall.cluster.kube;

import static io.podstall.testing.Scene.T0;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.features.Modules;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.ControlPlane;
import io.podstall.testing.Fledged;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.PodJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@Needs(Need.CONTROL_PLANE)
class EncodingsIT {
    @AutoClose
    private static final ControlPlane CLUSTER = new ControlPlane();

    /** The real server holds the objects that a real kubelet wrote, and gives each in both encodings. */
    @Test
    void protobufAndJsonReadTheSame() throws IOException {
        Map<String, Tree> recorded = new LinkedHashMap<>();
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/recordings"))) {
            for (Path file : files.sorted().toList()) {
                Files.readAllLines(file).stream()
                        .map(Json::parse)
                        .map(line -> line.has("object") ? line.get("object") : line)
                        .forEach(object -> recorded.put(object.text("kind") + object.text("metadata", "name"), object));
            }
        }
        CLUSTER.createNamespace("shop");
        recorded.values().forEach(EncodingsIT::recreate);
        PodJson rich = PodJson.pod("rich")
                .ownedBy("Job", "base-1")
                .label("controller", "fledged")
                .label("imagecache", "base")
                .volume("persistentVolumeClaim", "claimName", "db")
                .with("metadata.finalizers", List.of("example.com/hold"))
                .exited(3, 5);
        CLUSTER.plant(rich);
        CLUSTER.delete(rich, 30);
        CLUSTER.plant(Manifest.node("lost", "Unknown", T0)
                .label("pool", "a")
                .label("empty", "")
                .annotation(Names.REMEDIATE, "false")
                .with("status.images", List.of(Json.object("names", List.of("nginx:1", "nginx@sha256:00")))));
        CLUSTER.create(Manifest.claim("shop", "db", "pv-1"));
        CLUSTER.plant(Manifest.attachment("pv-1", "lost")
                .with("status.attached", true)
                .with("status.detachError", Json.object("time", T0, "message", "locked")));
        for (String type : List.of("emptyDir", "projected", "downwardAPI")) {
            CLUSTER.create(
                    PodJson.spec(type.toLowerCase(Locale.ROOT)).in("shop").volume(type));
        }
        CLUSTER.plant(PodJson.spec("devices")
                .in("shop")
                .with("spec.resourceClaims", List.of(Map.of("name", "gpu", "resourceClaimName", "gpu")))
                .with("status", Map.of("phase", "Failed", "reason", "Evicted", "message", "low on memory")));
        CLUSTER.create(PodJson.spec("nfs").in("shop").volume("nfs", "server", "nas", "path", "/"));
        CLUSTER.create(PodJson.spec("ephemeral")
                .in("shop")
                .volume(
                        "ephemeral",
                        "volumeClaimTemplate",
                        Json.object("spec", Manifest.claim("", "", "").tree().get("spec"))));
        CLUSTER.create(rich.event("Failed", "naïve ☃", 1, 2)
                .with("eventTime", "2026-01-05T10:00:00.123456Z")
                .with("series", Json.object("count", 4, "lastObservedTime", "2026-01-05T10:01:00.654321Z"))
                .with("action", "Pull")
                .with("reportingComponent", "kubelet")
                .with("reportingInstance", "node-1"));

        PodJson probed = PodJson.pod("all-probes")
                .running()
                .ready(false, 5)
                .with("status.containerStatuses.0.restartCount", 2)
                .with("spec.containers.0.resources.limits.memory", "24Mi")
                .with("spec.containers.0.lifecycle.postStart.exec.command", List.of("true"));
        Stream.of("startupProbe", "readinessProbe", "livenessProbe")
                .forEach(probe -> probed.with(
                        "spec.containers.0." + probe,
                        Map.of("tcpSocket", Map.of("port", 80), "initialDelaySeconds", 7)));
        CLUSTER.plant(probed);
        CLUSTER.create(Fledged.pullPod("base", "unscheduled", "full", "app:1")
                .in("shop")
                .with("spec.nodeName", null));
        CLUSTER.create(PodJson.spec("gated")
                .in("shop")
                .with("spec.schedulingGates", List.of(Map.of("name", "queue")))
                .with("spec.nodeSelector", Map.of("a", "b", "c", "d")));
        for (String kind : List.of("ReplicaSet", "StatefulSet", "DaemonSet")) {
            CLUSTER.plant(new Manifest("apps/v1", kind, "web")
                    .in("shop")
                    .with("spec.selector.matchLabels.app", "web")
                    .with("spec.template.metadata.labels.app", "web")
                    .with("spec.template.spec", PodJson.spec("").tree().get("spec"))
                    .with(
                            "status",
                            Json.object(
                                    "replicas",
                                    1,
                                    "desiredNumberScheduled",
                                    2,
                                    "updatedNumberScheduled",
                                    2,
                                    "conditions",
                                    List.of(Json.object(
                                            "type",
                                            "ReplicaFailure",
                                            "status",
                                            "True",
                                            "reason",
                                            "FailedCreate",
                                            "message",
                                            "quota",
                                            "lastTransitionTime",
                                            T0)))));
        }
        CLUSTER.create(new Manifest("batch/v1", "Job", "load")
                .in("shop")
                .with("spec.suspend", true)
                .with(
                        "spec.template.spec",
                        PodJson.spec("").neverRestarts().tree().get("spec")));

        plantWorkloadsAndDeletions();
        assertSameReadings(ResourceKind.POD, 30);
        assertSameReadings(ResourceKind.EVENT, 100);
        Stream.of(
                        ResourceKind.NODE,
                        ResourceKind.NAMESPACE,
                        ResourceKind.CLAIM,
                        ResourceKind.ATTACHMENT,
                        ResourceKind.REPLICA_SET,
                        ResourceKind.STATEFUL_SET,
                        ResourceKind.DAEMON_SET,
                        ResourceKind.DEPLOYMENT,
                        ResourceKind.CRON_JOB,
                        ResourceKind.BUDGET,
                        ResourceKind.JOB)
                .forEach(kind -> assertSameReadings(kind, 1));
    }

    private static void plantWorkloadsAndDeletions() {
        PodJson web = PodJson.spec("rolled").in("shop");
        Map<String, Object> refusal = Map.of(
                "type",
                "Progressing",
                "status",
                "False",
                "reason",
                "ReplicaSetCreateError",
                "message",
                "quota",
                "lastTransitionTime",
                T0,
                "lastUpdateTime",
                T0.plusSeconds(5));
        CLUSTER.plant(Manifest.workload("Deployment", web).with("status.conditions", List.of(refusal)));
        CLUSTER.plant(Manifest.workload("StatefulSet", web)
                .with("spec.podManagementPolicy", "Parallel")
                .with("spec.updateStrategy.rollingUpdate.partition", 1)
                .with(
                        "status",
                        Map.of("replicas", 2, "updatedReplicas", 1, "currentRevision", "a", "updateRevision", "b")));
        CLUSTER.plant(new Manifest("batch/v1", "CronJob", "tick")
                .in("shop")
                .with("spec.schedule", "0 1 * * *")
                .with("spec.timeZone", "Etc/UTC")
                .with("spec.suspend", true)
                .with("spec.jobTemplate.spec.ttlSecondsAfterFinished", 0)
                .with(
                        "spec.jobTemplate.spec.template.spec",
                        PodJson.spec("").neverRestarts().tree().get("spec"))
                .with("status", Map.of("lastScheduleTime", T0, "lastSuccessfulTime", T0.plusSeconds(5))));
        Map.of("minAvailable", 2, "maxUnavailable", "25%")
                .forEach((rule, value) -> CLUSTER.plant(new Manifest(
                                "policy/v1", "PodDisruptionBudget", rule.toLowerCase(Locale.ROOT))
                        .in("shop")
                        .with("spec." + rule, value)
                        .with("spec.unhealthyPodEvictionPolicy", "AlwaysAllow")
                        .with("spec.selector.matchLabels.app", "web")
                        .with(
                                "spec.selector.matchExpressions",
                                List.of(Map.of("key", "tier", "operator", "NotIn", "values", List.of("a", "b"))))
                        .with(
                                "status",
                                Map.of(
                                        "currentHealthy",
                                        1,
                                        "desiredHealthy",
                                        2,
                                        "expectedPods",
                                        3,
                                        "conditions",
                                        List.of(Map.of(
                                                "type",
                                                "DisruptionAllowed",
                                                "status",
                                                "False",
                                                "reason",
                                                "SyncFailed",
                                                "message",
                                                "no scale",
                                                "lastTransitionTime",
                                                T0.plusSeconds(900_000_000)))))));
        CLUSTER.create(new Manifest("v1", "Node", "drained")
                .with(
                        "spec.taints",
                        List.of(Map.of("key", "karpenter.sh/disrupted", "effect", "NoSchedule", "timeAdded", T0))));
        CLUSTER.create(new Manifest("v1", "Node", "cordoned").with("spec.unschedulable", true));
        CLUSTER.plant(PodJson.pod("resized")
                .exited(42, 5)
                .phase("Running")
                .with("spec.resources.limits.memory", "64Mi")
                .with("status.containerStatuses.0.restartCount", 1)
                .with("status.containerStatuses.0.resources.limits.memory", "32Mi"));
        Manifest namespace = new Manifest("v1", "Namespace", "leaving");
        CLUSTER.create(namespace);
        CLUSTER.delete(namespace, 0);
        CLUSTER.report(namespace.with(
                "status.conditions",
                List.of(Map.of("type", "NamespaceContentRemaining", "status", "True", "message", "some"))));
        Manifest claim = Manifest.claim("shop", "leaving", "pv-2").label("team", "a");
        CLUSTER.create(claim);
        CLUSTER.delete(claim, 0);
    }

    private static void assertSameReadings(ResourceKind kind, int atLeast) {
        Query query = Query.of(kind, null);
        List<Change> fromProtobuf = new ArrayList<>();
        try {
            new Lister(Connection.to(CLUSTER.kubeconfig(), null, Modules.ALL.decoders()), query)
                    .list(fromProtobuf::add);
        } catch (KubeException e) {
            throw new AssertionError(e);
        }
        List<Change> fromJson = CLUSTER
                .get("/" + String.join("/", query.target().segments()) + "?fieldSelector=" + query.fields())
                .list("items")
                .stream()
                .map(item -> Modules.ALL.decoders().decode(kind, item))
                .toList();
        assertThat(fromJson).hasSizeGreaterThanOrEqualTo(atLeast).hasOnlyElementsOfType(Change.Put.class);
        assertThat(fromProtobuf.subList(1, fromProtobuf.size() - 1)).isEqualTo(fromJson);
    }

    private static void recreate(Tree object) {
        String kind = object.text("kind");
        Manifest copy = new Manifest("v1", kind, object.text("metadata", "name")).in("shop");
        if (kind.equals("Pod")) {
            CLUSTER.plant(copy.with(
                            "metadata.labels", object.get("metadata", "labels").value())
                    .with("spec", object.get("spec").value())
                    .with("spec.runtimeClassName", null)
                    .with("status", object.get("status").value()));
        } else if (kind.equals("Event")) {
            Stream.of("involvedObject", "reason", "message", "firstTimestamp", "lastTimestamp", "count")
                    .forEach(field -> copy.with(field, object.get(field).value()));
            CLUSTER.create(copy.with("involvedObject.namespace", "shop"));
        }
    }
}
