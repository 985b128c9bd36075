package io.podstall.model.objects;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;

/** The kinds of object that podstall reads. */
public enum ResourceKind {
    POD("Pod", "pods", "v1", true),
    EVENT("Event", "events", "v1", true),
    NODE("Node", "nodes", "v1", false),
    NAMESPACE("Namespace", "namespaces", "v1", false),
    CLAIM("PersistentVolumeClaim", "persistentvolumeclaims", "v1", true),
    ATTACHMENT("VolumeAttachment", "volumeattachments", "storage.k8s.io/v1", false),
    NODE_REPORT("NodeReport", "nodereports", "podstall.io/v1alpha1", false),
    IMAGE_CACHE("ImageCache", "imagecaches", "kubefledged.io/v1alpha2", true),

    JOB("Job", "jobs", "batch/v1", true),
    REPLICA_SET("ReplicaSet", "replicasets", "apps/v1", true),
    STATEFUL_SET("StatefulSet", "statefulsets", "apps/v1", true),
    DAEMON_SET("DaemonSet", "daemonsets", "apps/v1", true),
    DEPLOYMENT("Deployment", "deployments", "apps/v1", true),
    CRON_JOB("CronJob", "cronjobs", "batch/v1", true),
    BUDGET("PodDisruptionBudget", "poddisruptionbudgets", "policy/v1", true),
    VOLUME("PersistentVolume", "persistentvolumes", "v1", false),
    STORAGE_CLASS("StorageClass", "storageclasses", "storage.k8s.io/v1", false);

    private final String kind;
    private final String plural;
    private final String apiVersion;
    private final boolean namespaced;

    ResourceKind(String kind, String plural, String apiVersion, boolean namespaced) {
        this.kind = kind;
        this.plural = plural;
        this.apiVersion = apiVersion;
        this.namespaced = namespaced;
    }

    /** Other API groups have kinds named Node, Job and Event too. An empty apiVersion rules nothing out. */
    public static Optional<ResourceKind> named(String apiVersion, String kind) {
        String group = apiVersion.startsWith("events.k8s.io/") ? "" : groupOf(apiVersion);
        return Arrays.stream(values())
                .filter(value -> value.kind.equalsIgnoreCase(kind))
                .filter(value ->
                        apiVersion.isEmpty() || groupOf(value.apiVersion).equals(group))
                .findFirst();
    }

    /** The kinds that add to what pods, Events and nodes show. Without any of them, all else still works. */
    public static List<ResourceKind> optional() {
        return List.copyOf(EnumSet.complementOf(EnumSet.of(POD, EVENT, NODE)));
    }

    private static String groupOf(String apiVersion) {
        return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    }

    public String kind() {
        return kind;
    }

    public String plural() {
        return plural;
    }

    public String apiVersion() {
        return apiVersion;
    }

    public boolean namespaced() {
        return namespaced;
    }

    public boolean isAboutVolumes() {
        return this == NODE_REPORT || this == ATTACHMENT || this == CLAIM;
    }
}
