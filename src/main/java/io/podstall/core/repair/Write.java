package io.podstall.core.repair;

import io.podstall.features.imagecache.ImageCache;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.RepairType;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Resource;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A change to one object, on condition that it is still as it was read. These are all that podstall can do. */
public sealed interface Write {
    /** One request, which names the target's UID and the version that the request before it left. */
    record Request(Verb verb, Map<String, ?> fields) {}

    enum Verb {
        DELETE,
        PATCH_METADATA,
        PATCH_STATUS
    }

    Resource target();

    /** The version of the target that it was decided on. */
    String version();

    List<Request> steps();

    /** It only asks a controller for something, and is done once {@link #isTakenUpIn} the target. */
    default boolean awaitsController() {
        return false;
    }

    default boolean isTakenUpIn(Resource now) {
        return showsIn(now);
    }

    /** Whether the object, as it is now, shows the write. It is null if it has gone. */
    boolean showsIn(@Nullable Resource now);

    /**
     * What a force deletion is held to, whichever repair makes it.
     *
     * @param budget the repair whose budget pays for it
     * @param actsOn a pod that ignores this kind is never forced
     */
    record Force(RepairType budget, Kind actsOn) {}

    /** @param force null for an ordinary deletion */
    record DeletePod(Pod target, @Nullable Force force) implements Write {
        @Override
        public String version() {
            return target.version();
        }

        /** No propagation policy is given, since an explicit one strips finalizers. */
        @Override
        public List<Request> steps() {
            return List.of(new Request(Verb.DELETE, force != null ? Map.of("gracePeriodSeconds", 0) : Map.of()));
        }

        @Override
        public boolean showsIn(@Nullable Resource now) {
            return !(now instanceof Pod pod) || (force == null && pod.deletion() != null);
        }
    }

    record FailPod(Pod target, String reason, String message, Instant at) implements Write {
        @Override
        public String version() {
            return target.version();
        }

        /** kube-fledged copies the reason and message only if there is exactly one status, and older versions crash on none. */
        @Override
        public List<Request> steps() {
            Container main = target.containers().get(target.containers().size() - 1);
            Object state =
                    Map.of("terminated", Map.of("exitCode", 1, "reason", reason, "message", message, "finishedAt", at));
            Map<String, Object> status =
                    new HashMap<>(Map.of("name", main.name(), "image", main.image(), "state", state));
            status.putAll(Map.of("imageID", "", "ready", false, "restartCount", 0));
            return List.of(
                    new Request(Verb.PATCH_STATUS, Map.of("phase", "Failed", "containerStatuses", List.of(status))));
        }

        @Override
        public boolean showsIn(@Nullable Resource now) {
            return now instanceof Pod pod && pod.phase() == Phase.FAILED;
        }
    }

    /** Adds the annotation, having removed it first if it is there. */
    record Trigger(ImageCache target, String annotation) implements Write {
        @Override
        public String version() {
            return target.version();
        }

        /** The controller acts only on an annotation that was absent and now is there. */
        @Override
        public List<Request> steps() {
            Request add = annotate(Names.REPORTER, null);
            return target.triggers().contains(annotation)
                    ? List.of(annotate(null, annotation.equals(Names.PURGE_CACHE) ? "true" : null), add)
                    : List.of(add);
        }

        private Request annotate(@Nullable String value, @Nullable String purgePending) {
            Map<String, @Nullable String> annotations = new HashMap<>();
            annotations.put(annotation, value);
            annotations.put(Names.PURGE_PENDING, purgePending);
            return new Request(Verb.PATCH_METADATA, Map.of("annotations", annotations));
        }

        @Override
        public boolean awaitsController() {
            return true;
        }

        @Override
        public boolean showsIn(@Nullable Resource now) {
            return now instanceof ImageCache cache
                    && !cache.version().equals(target.version())
                    && ((cache.triggers().contains(annotation)
                                    && !cache.triggers().contains(Names.PURGE_PENDING))
                            || isTakenUpIn(cache));
        }

        /** Whether the controller has begun an operation since. */
        @Override
        public boolean isTakenUpIn(Resource now) {
            return now instanceof ImageCache cache
                    && cache.operation().startedAt().isAfter(target.operation().startedAt());
        }
    }

    record LabelNode(Node target, boolean ready) implements Write {
        @Override
        public String version() {
            return target.version();
        }

        @Override
        public List<Request> steps() {
            return List.of(new Request(
                    Verb.PATCH_METADATA, Map.of("labels", Map.of(Names.CACHE_READY, Boolean.toString(ready)))));
        }

        @Override
        public boolean showsIn(@Nullable Resource now) {
            return now instanceof Node node
                    && Boolean.toString(ready).equals(node.labels().get(Names.CACHE_READY));
        }
    }
}
