package io.podstall.testing;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;

import io.podstall.codec.Json;
import io.podstall.model.objects.Pod;
import java.util.List;

/** A pod with one container. Times are seconds after {@link Scene#T0}. */
public final class PodJson extends Manifest {
    public static final String IMAGE = "localhost/busybox:1";

    private PodJson(String name) {
        super("v1", "Pod", name);
    }

    /** As a user would submit it. */
    public static PodJson spec(String name) {
        return new PodJson(name)
                .with("spec.terminationGracePeriodSeconds", 1)
                .with("spec.automountServiceAccountToken", false)
                .with("spec.containers", List.of(Json.object("name", "main", "image", IMAGE)));
    }

    /** As the API shows it once the kubelet of node-1 has taken it up. */
    public static PodJson pod(String name) {
        return spec(name)
                .in("shop")
                .with("metadata.uid", "uid-" + name)
                .with("metadata.creationTimestamp", T0)
                .on("node-1")
                .with("status.startTime", T0)
                .waiting("ContainerCreating", "");
    }

    @Override
    public PodJson with(String path, Object value) {
        super.with(path, value);
        return this;
    }

    @Override
    public PodJson in(String namespace) {
        return with("metadata.namespace", namespace);
    }

    @Override
    public PodJson label(String key, String value) {
        super.label(key, value);
        return this;
    }

    @Override
    public PodJson annotation(String key, String value) {
        super.annotation(key, value);
        return this;
    }

    @Override
    public Pod decoded() {
        return (Pod) super.decoded();
    }

    public PodJson on(String node) {
        return with("spec.nodeName", node);
    }

    public PodJson image(String image) {
        return with("spec.containers.0.image", image);
    }

    public PodJson runs(String script) {
        return with("spec.containers.0.command", List.of("sh", "-c", script));
    }

    public PodJson neverRestarts() {
        return with("spec.restartPolicy", "Never");
    }

    /** Mounts a volume named data, of the given type, at /data. */
    public PodJson volume(String type, Object... fields) {
        return with("spec.volumes", List.of(Json.object("name", "data", type, Json.object(fields))))
                .with("spec.containers.0.volumeMounts", List.of(Json.object("name", "data", "mountPath", "/data")));
    }

    public PodJson ownedBy(String kind, String name) {
        String apiVersion = kind.equals("Job") ? "batch/v1" : "apps/v1";
        return with(
                "metadata.ownerReferences",
                List.of(Json.object(
                        "apiVersion",
                        apiVersion,
                        "kind",
                        kind,
                        "name",
                        name,
                        "uid",
                        "uid-" + name,
                        "controller",
                        true)));
    }

    public PodJson phase(String phase) {
        return with("status.phase", phase);
    }

    public PodJson waiting(String reason, String message) {
        return phase("Pending").state("waiting", "reason", reason, "message", message);
    }

    public PodJson running() {
        return phase("Running").state("running", "startedAt", T0);
    }

    /** For using more ephemeral storage than its limit. */
    public PodJson evicted(long startedAt) {
        String message = "Pod ephemeral local storage usage exceeds the total limit of containers 1Gi.";
        return with(
                "status",
                Json.object("phase", "Failed", "reason", "Evicted", "startTime", at(startedAt), "message", message));
    }

    public PodJson exited(int code, long second) {
        return phase(code == 0 ? "Succeeded" : "Failed")
                .state(
                        "terminated",
                        "exitCode",
                        code,
                        "reason",
                        code == 0 ? "Completed" : "Error",
                        "startedAt",
                        T0,
                        "finishedAt",
                        at(second));
    }

    public PodJson state(String state, Object... fields) {
        return with(
                "status.containerStatuses",
                List.of(Json.object(
                        "name",
                        tree().list("spec", "containers").get(0).text("name"),
                        "state",
                        Json.object(state, Json.object(fields)))));
    }

    /** Sets the Ready condition, and the container's own flag. */
    public PodJson ready(boolean ready, long second) {
        return with("status.containerStatuses.0.ready", ready)
                .with(
                        "status.conditions",
                        List.of(Json.object(
                                "type",
                                "Ready",
                                "status",
                                ready ? "True" : "False",
                                "lastTransitionTime",
                                at(second))));
    }

    /** With no node, and what the scheduler says of that, if anything. */
    public PodJson unscheduled(String message) {
        return on(null).with(
                        "status",
                        Json.object(
                                "phase",
                                "Pending",
                                "conditions",
                                message.isEmpty()
                                        ? List.of()
                                        : List.of(Json.object(
                                                "type",
                                                "PodScheduled",
                                                "status",
                                                "False",
                                                "reason",
                                                "Unschedulable",
                                                "message",
                                                message,
                                                "lastTransitionTime",
                                                T0))));
    }

    public PodJson dueToGoAt(long second, int graceSeconds) {
        return with("metadata.deletionTimestamp", at(second)).with("metadata.deletionGracePeriodSeconds", graceSeconds);
    }
}
