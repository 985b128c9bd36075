package io.podstall.app.rollout;

import io.podstall.codec.Tree;
import io.podstall.model.findings.Evidence;
import io.podstall.model.objects.ObjectRef;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * How far a workload or a pod has come, by its own status.
 *
 * @param state completes a sentence that begins with its name
 * @param observed its controller has seen its latest spec, so the rest is about that
 */
public record Rollout(Phase phase, String state, boolean observed) {
    public enum Phase {
        UNDER_WAY,
        DONE,
        FAILED
    }

    /** Empty for what does not roll out. */
    public static Optional<Rollout> of(ObjectRef.Type type, Tree object) {
        return Optional.ofNullable(
                switch (type) {
                    case DEPLOYMENT -> ofController(object, Rollout::ofDeployment);
                    case STATEFUL_SET -> ofController(object, Rollout::ofStatefulSet);
                    case DAEMON_SET -> ofController(object, Rollout::ofDaemonSet);
                    case JOB -> ofJob(object);
                    case POD -> ofPod(object);
                    case CRON_JOB, NODE, NAMESPACE, CLAIM, IMAGE_CACHE -> null;
                });
    }

    public static Tree condition(Tree object, String type) {
        return object.list("status", "conditions").stream()
                .filter(condition -> condition.text("type").equals(type))
                .findFirst()
                .orElse(new Tree(null));
    }

    private static Rollout ofController(Tree object, Function<Tree, Rollout> ofStatus) {
        if (object.has("metadata", "deletionTimestamp")) {
            return failed("is being deleted");
        }
        Tree progress = condition(object, "Progressing");
        if (progress.text("reason").equals("ReplicaSetCreateError")) {
            return new Rollout(Phase.FAILED, "cannot create its ReplicaSet: " + progress.message("message"), false);
        }
        return object.number("status", "observedGeneration") < object.number("metadata", "generation")
                ? new Rollout(Phase.UNDER_WAY, "waits for its controller to see the change", false)
                : ofStatus.apply(object);
    }

    private static Rollout ofDeployment(Tree object) {
        long wanted = replicas(object);
        long updated = object.number("status", "updatedReplicas");
        long old = object.number("status", "replicas") - updated;
        long available = object.number("status", "availableReplicas");
        String counts = counts(wanted, updated, available) + (old > 0 ? ", " + old + " old" : "");
        if (updated == wanted && old <= 0 && available >= wanted) {
            return rolledOut(counts);
        }
        if (object.isTrue("spec", "paused")) {
            return underWay("is paused: " + counts);
        }
        return condition(object, "Progressing").text("reason").equals("ProgressDeadlineExceeded")
                ? failed("has exceeded its progress deadline: " + counts)
                : underWay("is not rolled out: " + counts);
    }

    private static Rollout ofStatefulSet(Tree object) {
        long wanted = replicas(object);
        long partition = Math.min(wanted, object.number("spec", "updateStrategy", "rollingUpdate", "partition"));
        long updated = object.number("status", "updatedReplicas");
        long available = object.number(
                "status", object.has("status", "availableReplicas") ? "availableReplicas" : "readyReplicas");
        String counts = counts(wanted, updated, available)
                + (partition > 0 ? ", " + partition + " held back by its partition" : "");
        return updated >= wanted - partition && available >= wanted && object.number("status", "replicas") <= wanted
                ? rolledOut(counts)
                : notRolledOut(object, counts, updated < wanted);
    }

    private static Rollout ofDaemonSet(Tree object) {
        long wanted = object.number("status", "desiredNumberScheduled");
        long updated = object.number("status", "updatedNumberScheduled");
        long available = object.number("status", "numberAvailable");
        String counts = wanted == 0 ? "no node is meant to run it" : counts(wanted, updated, available);
        return updated >= wanted && available >= wanted
                ? rolledOut(counts)
                : notRolledOut(object, counts, updated < wanted);
    }

    private static Rollout notRolledOut(Tree object, String counts, boolean hasOld) {
        boolean onDelete =
                hasOld && object.text("spec", "updateStrategy", "type").equals("OnDelete");
        return underWay(
                "is not rolled out: " + counts + (onDelete ? "; it updates only the pods that you delete" : ""));
    }

    private static Rollout ofJob(Tree object) {
        String counts = object.number("status", "active") + " active, " + object.number("status", "succeeded")
                + " succeeded, " + object.number("status", "failed") + " failed";
        for (String type : List.of("Failed", "FailureTarget")) {
            Tree failure = condition(object, type);
            if (failure.text("status").equals("True")) {
                return failed("has failed (" + failure.text("reason") + "): " + failure.message("message"));
            }
        }
        if (condition(object, "Complete").text("status").equals("True")) {
            return new Rollout(Phase.DONE, "is complete: " + counts, true);
        }
        return underWay((object.isTrue("spec", "suspend") ? "is suspended: " : "is not complete: ") + counts);
    }

    /** One that is not restarted is meant to finish, and is Ready only on the way. */
    private static Rollout ofPod(Tree object) {
        String phase = object.text("status", "phase");
        if (phase.equals("Succeeded")) {
            return new Rollout(Phase.DONE, "has succeeded", true);
        }
        if (phase.equals("Failed")) {
            String ending = object.list("status", "containerStatuses").stream()
                    .filter(container -> container.number("state", "terminated", "exitCode") != 0)
                    .findFirst()
                    .map(container -> "container " + container.text("name") + " ended with "
                            + container.text("state", "terminated", "reason") + ", exit code "
                            + container.number("state", "terminated", "exitCode"))
                    .orElse("");
            return failed("has failed"
                    + Evidence.detail(object.has("status", "message") ? object.message("status", "message") : ending));
        }
        if (object.has("metadata", "deletionTimestamp")) {
            return failed("is being deleted");
        }
        if (!condition(object, "Ready").text("status").equals("True")) {
            return underWay("is " + phase + ", and not Ready");
        }
        return object.text("spec", "restartPolicy").equals("Always")
                ? new Rollout(Phase.DONE, "is Ready", true)
                : underWay("runs, and has not finished");
    }

    public static long replicas(Tree object) {
        return object.has("spec", "replicas") ? object.number("spec", "replicas") : 1;
    }

    private static String counts(long wanted, long updated, long available) {
        return updated + " of " + wanted + " updated, " + available + " available";
    }

    private static Rollout rolledOut(String counts) {
        return new Rollout(Phase.DONE, "is rolled out: " + counts, true);
    }

    private static Rollout underWay(String state) {
        return new Rollout(Phase.UNDER_WAY, state, true);
    }

    static Rollout failed(String state) {
        return new Rollout(Phase.FAILED, state, true);
    }
}
