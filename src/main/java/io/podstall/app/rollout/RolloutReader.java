package io.podstall.app.rollout;

import io.podstall.app.scan.LabelSelector;
import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.Query;
import io.podstall.cluster.kube.Target;
import io.podstall.codec.ProbeDecoder;
import io.podstall.codec.Tree;
import io.podstall.model.objects.ObjectRef;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ProbeSpec;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Workload;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads an object, and finds out which of its pods are of its newest revision. Every call blocks. */
final class RolloutReader {
    private final Api api;
    private final ObjectRef object;
    private String readFor = "";
    private String revision = "";

    /** @param revision as in {@link Workload#revision}; empty while that is not known, or if there is only one */
    record Reading(String uid, long generation, Rollout rollout, String revision, List<ProbeSpec> liveness) {}

    RolloutReader(Api api, ObjectRef object) {
        this.api = api;
        this.object = object;
    }

    /** Empty if there is no such object. */
    Optional<Reading> read() throws KubeException {
        Tree tree = api.get(Target.of(object)).orElse(null);
        if (tree == null) {
            return Optional.empty();
        }
        String version = tree.text("metadata", "resourceVersion");
        if (!version.equals(readFor)) {
            revision = newestRevision(tree);
            readFor = version;
        }
        return Optional.of(new Reading(
                tree.text("metadata", "uid"),
                tree.number("metadata", "generation"),
                Rollout.of(object.type(), tree).orElseThrow(),
                revision,
                livenessProbesOf(tree)));
    }

    /** For a Job that has gone, as one with a short time to live does before the next look. */
    boolean hadCompleted(String uid) throws KubeException {
        String fields = "reason=Completed,involvedObject.uid=" + uid;
        return !uid.isEmpty()
                && !api.list(new Query(ResourceKind.EVENT, object.namespace(), fields, ""))
                        .isEmpty();
    }

    private static List<ProbeSpec> livenessProbesOf(Tree tree) {
        Tree spec = tree.has("spec", "template") ? tree.get("spec", "template", "spec") : tree.get("spec");
        return Stream.concat(spec.list("containers").stream(), spec.list("initContainers").stream())
                .filter(container -> container.has("livenessProbe"))
                .map(container -> ProbeDecoder.read(container.get("livenessProbe")))
                .toList();
    }

    private String newestRevision(Tree tree) throws KubeException {
        String labels = LabelSelector.textOf(tree);

        return switch (object.type()) {
            case DEPLOYMENT ->
                api.list(Target.of(ResourceKind.REPLICA_SET, object.namespace(), ""), labels).stream()
                        .filter(set -> set.list("metadata", "ownerReferences").stream()
                                .anyMatch(owner -> owner.text("uid").equals(tree.text("metadata", "uid"))))
                        .max(Comparator.comparing(
                                set -> set.text("metadata", "annotations", "deployment.kubernetes.io/revision"),
                                Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder())))
                        .map(set -> set.text("metadata", "name"))
                        .orElse("");
            case STATEFUL_SET -> tree.text("status", "updateRevision");
            // Its status names no revision, but each of its pods is labelled with the generation of the template.
            case DAEMON_SET -> {
                String generation = tree.text("metadata", "annotations", "deprecated.daemonset.template.generation");
                String newest = (labels.isEmpty() ? "" : labels + ",") + "pod-template-generation=" + generation;
                yield api.list(new Query(ResourceKind.POD, object.namespace(), "", newest)).stream()
                        .map(pod -> ((Pod) pod).workload())
                        .filter(object::owns)
                        .map(Workload::revision)
                        .findFirst()
                        .orElse("");
            }
            default -> "";
        };
    }
}
