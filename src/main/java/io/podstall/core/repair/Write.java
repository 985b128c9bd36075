package io.podstall.core.repair;

import io.podstall.model.findings.Kind;
import io.podstall.model.findings.RepairType;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeMarks;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Resource;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A change to one object, on condition that it is still as it was read. These are all that podstall can do. */
public sealed interface Write {
    /** One request, which names the target's UID and the version that the request before it left. */
    record Request(Verb verb, Map<String, ?> fields) {}

    enum Verb {
        DELETE,
        EVICT,
        PATCH_METADATA,
        /** The server runs its admission control on the patch, and stores nothing. */
        TRY_METADATA,
        PATCH_STATUS,
        /** The fields are those of podstall's own taint, and none removes it. */
        SET_TAINT,
        /** The fields are merged into podstall's own condition, and none removes it. */
        SET_CONDITION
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

    /** Unlike a deletion, it respects the pod's disruption budget. */
    record EvictPod(Pod target) implements Write {
        @Override
        public String version() {
            return target.version();
        }

        @Override
        public List<Request> steps() {
            return List.of(new Request(Verb.EVICT, Map.of()));
        }

        @Override
        public boolean showsIn(@Nullable Resource now) {
            return !(now instanceof Pod pod) || pod.deletion() != null;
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

    /**
     * Asks a controller for something through the target's annotations.
     *
     * @param patches each is one request, and a null value removes its annotation
     * @param stored whether a later read of the target shows that the last patch was stored
     * @param takenUp whether a later read of the target shows that the controller has begun the work
     */
    record Annotate(
            Resource target,
            String version,
            List<Map<String, @Nullable String>> patches,
            Predicate<Resource> stored,
            Predicate<Resource> takenUp)
            implements Write {
        @Override
        public List<Request> steps() {
            return patches.stream()
                    .map(patch -> new Request(Verb.PATCH_METADATA, Map.of("annotations", patch)))
                    .toList();
        }

        @Override
        public boolean awaitsController() {
            return true;
        }

        @Override
        public boolean showsIn(@Nullable Resource now) {
            return now != null && stored.test(now);
        }

        @Override
        public boolean isTakenUpIn(Resource now) {
            return takenUp.test(now);
        }
    }

    /**
     * Finds out whether an annotation would be admitted. It changes nothing.
     *
     * @param otherwise what a person can do if it is not
     */
    record TryAnnotation(Resource target, String version, String annotation, String otherwise) implements Write {
        @Override
        public List<Request> steps() {
            return List.of(new Request(Verb.TRY_METADATA, Map.of("annotations", Map.of(annotation, Names.REPORTER))));
        }

        @Override
        public boolean showsIn(@Nullable Resource now) {
            return false;
        }
    }

    /** @param taint null to remove it */
    record SetTaint(Node target, NodeMarks.@Nullable UnfitTaint taint) implements Write {
        @Override
        public String version() {
            return target.version();
        }

        @Override
        public List<Request> steps() {
            Map<String, ?> fields = taint == null
                    ? Map.of()
                    : Map.of(
                            "key",
                            Names.UNFIT_TAINT,
                            "value",
                            taint.byHand() ? NodeMarks.UnfitTaint.BY_HAND : "",
                            "effect",
                            "NoSchedule",
                            "timeAdded",
                            Times.format(taint.addedAt()));
            return List.of(new Request(Verb.SET_TAINT, fields));
        }

        @Override
        public boolean showsIn(@Nullable Resource now) {
            return now instanceof Node node && node.marks().isTainted() == (taint != null);
        }
    }

    /**
     * @param condition null to remove it
     * @param reason empty to leave the reason and the message as they are
     */
    record SetCondition(Node target, NodeMarks.@Nullable UnfitCondition condition, String reason, String message)
            implements Write {
        public static SetCondition removing(Node target) {
            return new SetCondition(target, null, "", "");
        }

        @Override
        public String version() {
            return target.version();
        }

        @Override
        public List<Request> steps() {
            Map<String, Object> fields = new HashMap<>();
            if (condition != null) {
                fields.put("status", condition.isTrue() ? "True" : "False");
                fields.put("lastTransitionTime", Times.format(condition.changedAt()));
                fields.put("lastHeartbeatTime", Times.format(condition.heartbeatAt()));
            }
            if (!reason.isEmpty()) {
                fields.putAll(Map.of("reason", reason, "message", message));
            }
            return List.of(new Request(Verb.SET_CONDITION, fields));
        }

        @Override
        public boolean showsIn(@Nullable Resource now) {
            return now instanceof Node node && Objects.equals(node.marks().condition(), condition);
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
