package io.podstall.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Decoders;
import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.features.Modules;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** A Kubernetes object under construction, good for the decoder and for a real API server. */
public class Manifest {
    private static final Decoders DECODERS = Modules.ALL.decoders();

    private final Map<String, Object> root = new LinkedHashMap<>();

    public Manifest(String apiVersion, String kind, String name) {
        root.putAll(Json.object("apiVersion", apiVersion, "kind", kind, "metadata", Json.object("name", name)));
    }

    public static Manifest node(String name, String ready, Instant since) {
        return new Manifest("v1", "Node", name)
                .with(
                        "status.conditions",
                        List.of(Json.object("type", "Ready", "status", ready, "lastTransitionTime", since)));
    }

    /** A controller of apps/v1 in the pod's namespace, with the pod as its template. */
    public static Manifest workload(String kind, PodJson pod) {
        Map<String, String> labels = Map.of("app", pod.name());
        return new Manifest("apps/v1", kind, pod.name())
                .in(pod.tree().text("metadata", "namespace"))
                .with("spec.selector.matchLabels", labels)
                .with(
                        "spec.template",
                        Json.object(
                                "metadata",
                                Map.of("labels", labels),
                                "spec",
                                pod.tree().get("spec")));
    }

    public static Manifest claim(String namespace, String name, String volume) {
        return new Manifest("v1", "PersistentVolumeClaim", name)
                .in(namespace)
                .with("spec.volumeName", volume)
                .with("spec.accessModes", List.of("ReadWriteOnce"))
                .with("spec.resources.requests.storage", "1Gi");
    }

    public static Manifest attachment(String volume, String node) {
        return new Manifest("storage.k8s.io/v1", "VolumeAttachment", "csi-" + volume + "-" + node)
                .with("spec.attacher", "disk.example.com")
                .with("spec.nodeName", node)
                .with("spec.source.persistentVolumeName", volume);
    }

    /** Sets the value at a dotted path, where a number indexes a list. Null removes it. */
    public Manifest with(String path, Object value) {
        return put(List.of(path.split("\\.")), value);
    }

    /** For a node: the images that it reports. */
    public Manifest listing(String... images) {
        return with(
                "status.images",
                Stream.of(images).map(image -> Map.of("names", List.of(image))).toList());
    }

    public Manifest copy() {
        Manifest copy = new Manifest("", "", "");
        ((Map<?, ?>) tree().value()).forEach((key, value) -> copy.root.put((String) key, value));
        return copy;
    }

    public Manifest in(String namespace) {
        return with("metadata.namespace", namespace);
    }

    public Manifest label(String key, String value) {
        return put(List.of("metadata", "labels", key), value);
    }

    public Manifest annotation(String key, String value) {
        return put(List.of("metadata", "annotations", key), value);
    }

    @SuppressWarnings("unchecked")
    private Manifest put(List<String> path, Object value) {
        Object at = root;
        for (String key : path.subList(0, path.size() - 1)) {
            at = at instanceof List<?> list
                    ? list.get(Integer.parseInt(key))
                    : ((Map<String, Object>) at).computeIfAbsent(key, absent -> new LinkedHashMap<>());
        }
        ((Map<String, Object>) at).compute(path.get(path.size() - 1), (key, old) -> value);
        return this;
    }

    public String name() {
        return tree().text("metadata", "name");
    }

    public String json() {
        return Json.compact(root);
    }

    public Tree tree() {
        return Json.parse(json());
    }

    /** The record that podstall makes of it. */
    public Resource decoded() {
        Tree tree = tree();
        Change change =
                DECODERS.decode(ResourceKind.named("", tree.text("kind")).orElseThrow(), tree);
        assertThat(change).isInstanceOf(Change.Put.class);
        return ((Change.Put) change).object();
    }

    /** An Event about this object, seen from one second until another. */
    public Manifest event(String reason, String message, long first, long last) {
        Tree metadata = tree().get("metadata");
        return new Manifest(
                        "v1",
                        "Event",
                        name() + "." + DigestUtils.sha256Hex(reason + message).substring(0, 8))
                .in(metadata.text("namespace"))
                .with(
                        "involvedObject",
                        Json.object(
                                "kind",
                                tree().text("kind"),
                                "namespace",
                                metadata.text("namespace"),
                                "name",
                                name(),
                                "uid",
                                metadata.text("uid")))
                .with("reason", reason)
                .with("message", message)
                .with("firstTimestamp", Scene.at(first))
                .with("lastTimestamp", Scene.at(last));
    }
}
