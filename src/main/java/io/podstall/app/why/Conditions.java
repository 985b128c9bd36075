package io.podstall.app.why;

import io.podstall.app.rollout.Rollout;
import io.podstall.app.why.ObjectDetails.Condition;
import io.podstall.app.why.ObjectDetails.Health;
import io.podstall.codec.Tree;
import io.podstall.core.engine.ModuleSet;
import io.podstall.features.start.StartModule;
import io.podstall.features.termination.TerminationModule;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.ObjectRef;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What an object's own fields show. The claims are those of a namespace. */
record Conditions(
        Tree object,
        List<Pod> pods,
        List<Event> events,
        Collection<String> unboundClaims,
        Instant now,
        ModuleSet settings) {
    private static final int MAX_NAMED = 5;

    Condition of(ObjectRef.Type type) {
        if (!object.isObject()) {
            // Only the object could say how many pods it should have.
            return type.serves() && pods.stream().anyMatch(Conditions::isMeantToServe) && noneIsReady()
                    ? new Condition(Health.IN_TROUBLE, "has no Ready pod")
                    : new Condition(Health.UNDECIDED, "was not examined itself");
        }
        return switch (type) {
            case NODE -> NodeCondition.of(object);
            case NAMESPACE -> ofNamespace();
            case CLAIM -> ofClaim();
            case IMAGE_CACHE -> new Condition(Health.UNDECIDED, "could not be judged");
            case CRON_JOB -> new CronJobCondition(object, now).judge(readLog());
            default -> ofRollout(type, Rollout.of(type, object).orElseThrow());
        };
    }

    private Condition ofRollout(ObjectRef.Type type, Rollout rollout) {
        // A mistyped node selector looks just so.
        boolean runsNowhere =
                type == ObjectRef.Type.DAEMON_SET && object.number("status", "desiredNumberScheduled") == 0;
        if (rollout.phase() != Rollout.Phase.FAILED && servesNothing(type)) {

            return new Condition(Health.IN_TROUBLE, "has no Ready pod, and " + rollout.state());
        }
        return switch (rollout.phase()) {
            case DONE -> new Condition(runsNowhere ? Health.UNDECIDED : Health.WELL, rollout.state());
            case UNDER_WAY -> new Condition(Health.UNDECIDED, rollout.state());
            case FAILED -> new Condition(Health.IN_TROUBLE, rollout.state(), List.of(), readLog());
        };
    }

    /** Its pods are more current than its status, but a file may lack them. */
    private boolean servesNothing(ObjectRef.Type type) {
        boolean isDaemonSet = type == ObjectRef.Type.DAEMON_SET;
        long wanted = isDaemonSet ? object.number("status", "desiredNumberScheduled") : Rollout.replicas(object);
        boolean noneReported = object.number("status", isDaemonSet ? "numberReady" : "readyReplicas") == 0
                && object.number("status", "availableReplicas") == 0;
        return type.serves() && wanted > 0 && (pods.isEmpty() ? noneReported : noneIsReady());
    }

    private boolean noneIsReady() {
        return pods.stream().noneMatch(pod -> pod.isReady() && pod.deletion() == null);
    }

    private static boolean isMeantToServe(Pod pod) {
        return pod.deletion() == null && !pod.phase().isTerminal();
    }

    private String readLog() {
        return pods.stream()
                .filter(pod -> pod.phase() == Phase.FAILED)
                .max(Comparator.comparing(Pod::createdAt))
                .map(pod -> "Read the log of its last pod: "
                        + new NextCommand("{kubectl} logs {pod} --all-containers").about(pod))
                .orElse("");
    }

    private Condition ofNamespace() {
        if (!isDeleted()) {
            List<Evidence> evidence = unboundClaims.isEmpty()
                    ? List.of()
                    : List.of(Evidence.seen("claims with no volume: " + Text.some(unboundClaims, MAX_NAMED)));
            return new Condition(
                    evidence.isEmpty() && pods.stream().noneMatch(pod -> pod.phase() == Phase.FAILED)
                            ? Health.WELL
                            : Health.UNDECIDED,
                    "is Active",
                    evidence,
                    "");
        }
        return deleting(
                trueConditions().map(Conditions::describe).toList(),
                "It goes once all that is in it has gone. Repair what holds those objects, or the API service that does not answer. Removing its finalizer would leave them behind.");
    }

    private Condition ofClaim() {
        List<String> users =
                pods.stream().filter(Pod::isScheduled).map(Pod::name).sorted().toList();
        if (isDeleted()) {
            return users.isEmpty()
                    ? deleting(List.of(), "No pod uses it, so see to the controller that owns its finalizer.")
                    : deleting(
                            List.of(Evidence.seen("it is used by " + Text.some(users, MAX_NAMED))),
                            "It goes once those pods have, even those that have finished.");
        }
        String phase = object.text("status", "phase");
        if (phase.equals("Bound")) {
            return new Condition(Health.WELL, "is bound to " + object.text("spec", "volumeName"));
        }
        if (phase.equals("Lost")) {
            return new Condition(
                    Health.IN_TROUBLE,
                    "has lost its volume " + object.text("spec", "volumeName"),
                    List.of(),
                    "Its PersistentVolume has gone. Restore that before anything else: the disk may still exist.");
        }
        if (pods.isEmpty()
                && !events.isEmpty()
                && events.stream().allMatch(event -> event.reason().equals("WaitForFirstConsumer"))) {
            return new Condition(Health.WELL, "gets its volume once a pod uses it");
        }
        Instant created = object.time("metadata", "creationTimestamp");
        boolean fails = events.stream()
                .anyMatch(event -> !event.reason().startsWith("WaitFor")
                        && event.firstSeen()
                                .plus(settings.get(StartModule.TRANSIENT_AFTER))
                                .isBefore(now));
        return new Condition(
                fails ? Health.IN_TROUBLE : Health.UNDECIDED,
                "has no volume" + (Times.isKnown(created) ? ", and was created " + ago(created) : ""),
                List.of(),
                fails ? "Its Events say why. Check its StorageClass, and that class's provisioner." : "");
    }

    private Stream<Tree> trueConditions() {
        return object.list("status", "conditions").stream()
                .filter(condition -> condition.text("status").equals("True"));
    }

    private boolean isDeleted() {
        return object.has("metadata", "deletionTimestamp");
    }

    private Condition deleting(List<Evidence> holders, String advice) {
        Instant since = object.time("metadata", "deletionTimestamp");
        List<String> finalizers =
                object.list("metadata", "finalizers").stream().map(Tree::text).toList();
        List<Evidence> evidence = new ArrayList<>(holders);
        if (!finalizers.isEmpty()) {
            evidence.add(Evidence.seen("its finalizers are " + Text.some(finalizers, MAX_NAMED)));
        }
        // A pod may take as long as its grace period.
        boolean stuck = pods.stream()
                .flatMap(pod -> Stream.ofNullable(pod.deletion()))
                .map(Pod.Deletion::deadline)
                .reduce(since, Times::latest)
                .plus(settings.get(TerminationModule.STUCK_AFTER))
                .isBefore(now);
        return new Condition(
                stuck ? Health.IN_TROUBLE : Health.UNDECIDED,
                (stuck ? "is stuck terminating" : "is terminating") + ", deleted " + ago(since),
                evidence,
                advice);
    }

    static Evidence describe(Tree condition) {
        return Evidence.seen(condition.text("type") + " is " + condition.text("status")
                + Evidence.detail(condition.message("message")));
    }

    private String ago(Instant time) {
        return Times.format(Duration.between(time, now)) + " ago";
    }
}
