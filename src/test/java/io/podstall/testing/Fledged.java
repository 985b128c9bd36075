package io.podstall.testing;

import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.model.objects.Names;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Objects in the form that kube-fledged gives them. */
public final class Fledged {
    public static final String CRD = "src/test/resources/imagecache-crd.yaml";
    public static final String IMAGE = "registry.example/app:1.0";

    private Fledged() {}

    public static Manifest cache(String namespace, String name, Map<String, String> selector, String... images) {
        return new Manifest("kubefledged.io/v1alpha2", "ImageCache", name)
                .in(namespace)
                .with("spec.cacheSpec", List.of(Json.object("images", List.of(images), "nodeSelector", selector)));
    }

    /** The operation is the last word of its reason, as in Refresh. */
    public static Map<String, Object> status(String status, String operation, Instant start, Instant end) {
        String reason = status.equals("Aborted") ? "ImagePullAborted" : "ImageCache" + operation;
        return Json.object(
                "status", status, "reason", reason, "message", "", "startTime", start, "completionTime", end);
    }

    public static Object failure(String node, String reason, String message) {
        return Json.object("node", node, "reason", reason, "message", message);
    }

    public static PodJson pullPod(String cache, String job, String node, String image) {
        return labelled(PodJson.spec(job + "-pod"), cache, job, node)
                .with("spec.containers.0.name", "imagepuller")
                .image(image)
                .with("spec.containers.0.imagePullPolicy", image.endsWith(":latest") ? "Always" : "IfNotPresent")
                .with(
                        "spec.initContainers",
                        List.of(Json.object("name", "busybox", "image", PodJson.IMAGE, "command", List.of("true"))));
    }

    public static PodJson deletePod(String cache, String job, String node, String image, String socketType) {
        return labelled(PodJson.spec(job + "-pod"), cache, job, node)
                .with("spec.containers.0.name", "docker-cri-client")
                .with(
                        "spec.containers.0.args",
                        List.of("-c", "exec /usr/bin/crictl rmi " + image + " > /dev/termination-log 2>&1"))
                .volume("hostPath", "path", "/run/containerd/containerd.sock", "type", socketType);
    }

    /** The Job that would make the pod, controlled by the stored cache. */
    public static Manifest jobOf(PodJson pod, Tree cache) {
        Tree labels = pod.tree().get("metadata", "labels");
        return new Manifest("batch/v1", "Job", labels.text("job-name"))
                .in(cache.text("metadata", "namespace"))
                .with("metadata.labels", labels.value())
                .with(
                        "metadata.ownerReferences",
                        List.of(Json.object(
                                "apiVersion",
                                "kubefledged.io/v1alpha2",
                                "kind",
                                "ImageCache",
                                "controller",
                                true,
                                "name",
                                cache.text("metadata", "name"),
                                "uid",
                                cache.text("metadata", "uid"))))
                .with("spec.backoffLimit", 0)
                .with("spec.template.metadata.labels", labels.value())
                .with("spec.template.spec", pod.tree().get("spec").value());
    }

    private static PodJson labelled(PodJson pod, String cache, String job, String node) {
        return pod.label("controller", "fledged")
                .label("imagecache", cache)
                .label("job-name", job)
                .ownedBy("Job", job)
                .neverRestarts()
                .with("spec.nodeSelector", Map.of(Names.HOSTNAME, node))
                .on(node);
    }
}
