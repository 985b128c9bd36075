package io.podstall.model.objects;

import io.podstall.model.util.BadInputException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** An object as people name it to kubectl, such as deploy/web. The namespace is empty if it has none, or is not known. */
public record ObjectRef(Type type, String namespace, String name) {
    public enum Type {
        POD("Pod", "v1", "po"),
        DEPLOYMENT("Deployment", "apps/v1", "deploy"),
        STATEFUL_SET("StatefulSet", "apps/v1", "sts"),
        DAEMON_SET("DaemonSet", "apps/v1", "ds"),
        JOB("Job", "batch/v1", "job"),
        CRON_JOB("CronJob", "batch/v1", "cj"),
        NODE("Node", "v1", "no"),
        NAMESPACE("Namespace", "v1", "ns"),
        CLAIM("PersistentVolumeClaim", "v1", "pvc"),
        IMAGE_CACHE("ImageCache", "kubefledged.io/v1alpha2", "ic");

        public final String kind;
        public final String apiVersion;
        private final String shortName;

        Type(String kind, String apiVersion, String shortName) {
            this.kind = kind;
            this.apiVersion = apiVersion;
            this.shortName = shortName;
        }

        public String singular() {
            return kind.toLowerCase(Locale.ROOT);
        }

        public String plural() {
            return singular() + "s";
        }

        /** Its pods are meant to be Ready. */
        public boolean serves() {
            return this == DEPLOYMENT || this == STATEFUL_SET || this == DAEMON_SET;
        }

        public boolean isNamespaced() {
            return this != NODE && this != NAMESPACE;
        }
    }

    /** A bare name is a pod's. Throws {@link BadInputException}. */
    public static ObjectRef parse(String text) {
        String[] parts = text.split("/", -1);
        String word = parts.length == 1
                ? "pod"
                : parts[0].toLowerCase(Locale.ROOT).replaceFirst("(\\.v1)?\\.(apps|batch|kubefledged\\.io)$", "");
        String name = parts[parts.length - 1];
        if (parts.length <= 2 && !name.isEmpty()) {
            for (Type type : Type.values()) {
                if (List.of(type.singular(), type.plural(), type.shortName).contains(word)) {
                    return new ObjectRef(type, "", name);
                }
            }
        }
        throw new BadInputException(
                "\"" + text
                        + "\" is not NAME or pod/NAME, deploy/, sts/, ds/, job/, cronjob/, node/, ns/, pvc/ or imagecache/; give the namespace with -n");
    }

    /** Empty unless it is a Deployment, a StatefulSet or a DaemonSet. */
    public static Optional<ObjectRef> ofRollable(Workload workload) {
        return Stream.of(Type.values())
                .filter(Type::serves)
                .map(type -> new ObjectRef(type, workload.namespace(), workload.name()))
                .filter(object -> object.owns(workload))
                .findFirst();
    }

    public ObjectRef in(String other) {
        return new ObjectRef(type, type.isNamespaced() ? other : "", name);
    }

    public Subject subject(String uid) {
        return new Subject(type.kind, namespace, name, uid);
    }

    public boolean is(Subject other) {
        return other.equals(subject(other.uid()));
    }

    /** Whether the pod is, belongs to, runs on or uses this object. */
    public boolean concerns(Pod pod) {
        return switch (type) {
            case POD -> isIn(pod.namespace()) && pod.name().equals(name);
            case NODE -> name.equals(pod.node());
            case NAMESPACE -> name.equals(pod.namespace());
            case CLAIM -> isIn(pod.namespace()) && pod.traits().claims().contains(name);
            default -> owns(pod.workload());
        };
    }

    /** At any revision. */
    public boolean owns(Workload workload) {
        return isIn(workload.namespace())
                && switch (type) {
                    case DEPLOYMENT ->
                        workload.name().equals(name)
                                && workload.kind().equals("ReplicaSet")
                                && !workload.controllerName().equals(name);
                    case CRON_JOB ->
                        workload.name().equals(name)
                                && workload.isJob()
                                && !workload.controllerName().equals(name);
                    case STATEFUL_SET, DAEMON_SET, JOB ->
                        workload.controllerName().equals(name)
                                && workload.kind().equals(type.kind);
                    case IMAGE_CACHE -> name.equals(workload.imageCache());
                    case POD, NODE, NAMESPACE, CLAIM -> false;
                };
    }

    public boolean isIn(String other) {
        return namespace.isEmpty() || namespace.equals(other);
    }

    /** As in "deployment shop/web". */
    @Override
    public String toString() {
        return type.singular() + " " + subject("").qualifiedName();
    }
}
