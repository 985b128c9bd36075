package io.podstall.features.creation;

import static java.util.Objects.requireNonNull;

import io.podstall.core.detect.Suspicion;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Labelled;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.Quiet;
import io.podstall.model.findings.Sharing;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A controller that has tried for a while to create a pod, and has created none. */
record CreateFailure(Duration tolerance) {
    static final String FAILED = "FailedCreate";
    static final String CREATED = "SuccessfulCreate";
    static final String SET_REFUSED = "ReplicaSetCreateError";
    static final String SET_SCALED = "ScalingReplicaSet";

    /** A Deployment tries this often in little over a minute, and then not until something changes. */
    private static final int DEPLOYMENT_TRIES = 10;

    /** A controller retries at least every 1,000 s, and the spam filter can drop its Events for five minutes more. */
    static final Duration SILENCE = Duration.ofMinutes(22);

    private static final Pattern TEMPLATE_HASH = Pattern.compile("-([b-df-hj-np-tv-xz24-9]{5,10}|\\d{8,10})$");

    /**
     * What is known of one controller's failures.
     *
     * @param failure the latest, dated from the first
     * @param notBefore when it last had all its pods or created one, if that was seen
     * @param confirmed the controller itself was read, and lacks pods
     * @param standing the controller's status reports a failure, so silence does not end it
     * @param podWentAt when a pod of its workload was last seen to go, which makes room in a quota
     */
    record Attempts(
            Event failure,
            Instant notBefore,
            boolean confirmed,
            boolean standing,
            Map<String, String> labels,
            Instant podWentAt) {}

    /** Its revision is only right for a ReplicaSet or a Job. */
    static Workload workloadOf(Event failure) {
        Subject owner = failure.about();
        if (owner.kind().equals(ResourceKind.DEPLOYMENT.kind())) {
            return new Workload(owner.namespace(), ResourceKind.REPLICA_SET.kind(), owner.name(), "", null);
        }
        String hash = TEMPLATE_HASH
                .matcher(owner.name())
                .results()
                .findFirst()
                .map(found -> found.group(1))
                .orElse("");
        return new Workload(
                owner.namespace(),
                owner.kind(),
                Workload.nameOf(owner.kind(), owner.name(), hash, failure.firstSeen()),
                owner.name(),
                null);
    }

    /** The pods are those of the workload, of every revision. */
    Optional<Suspicion> inspect(Attempts attempts, List<Pod> pods) {
        Event failure = attempts.failure();
        Subject owner = failure.about();
        Map<Boolean, List<Pod>> byOwner = pods.stream()
                .collect(Collectors.partitioningBy(
                        pod -> pod.workload().controllerName().equals(owner.name())));
        List<Pod> own = requireNonNull(byOwner.get(true));
        Instant progress = own.stream().map(Pod::createdAt).reduce(attempts.notBefore(), Times::latest);
        // Times have whole seconds, and a controller tries again within one, so a tie goes to the pod.
        if (!failure.lastSeen().isAfter(progress) && !attempts.standing()) {
            return Optional.empty();
        }

        CreateCause cause = CreateCause.of(failure.message());
        Instant since = Times.latest(failure.firstSeen(), progress);
        Instant due = since.plus(tolerance);
        Instant room = Times.UNKNOWN;
        if (cause == CreateCause.QUOTA_EXCEEDED) {
            room = Times.latest(attempts.podWentAt(), roomAt(owner, own, requireNonNull(byOwner.get(false))));
            due = room.equals(Times.NEVER) ? room : Times.latest(due, room.plus(tolerance));
        }
        // Without the controller, only a later failure shows that it has not been deleted or scaled down since.
        boolean gaveUp = failure.reason().equals(SET_REFUSED) && failure.count() >= DEPLOYMENT_TRIES;
        if (!attempts.confirmed() && !gaveUp && failure.lastSeen().isBefore(due)) {
            due = Times.NEVER;
        }
        Finding broad = finding(attempts, cause, since);
        Finding found = Quota.subcauseIn(failure.message())
                .filter(subcause -> cause == CreateCause.QUOTA_EXCEEDED)
                .map(broad::narrowedTo)
                .orElse(broad);
        Finding finding = attempts.confirmed() ? found : found.with(new Quiet(failure.lastSeen()));
        return Optional.of(new Suspicion(
                cause.deadline(Times.latest(since, room), failure.lastSeen())
                        .map(finding::with)
                        .orElse(finding),
                due,
                attempts.standing() ? Times.NEVER : failure.lastSeen().plus(SILENCE)));
    }

    /** When the workload's own pods last made room in a quota: a Job's as they finish, and a rollout's as it goes on. */
    private static Instant roomAt(Subject owner, List<Pod> own, List<Pod> earlier) {
        Predicate<Pod> active = pod -> !pod.phase().isTerminal() && pod.deletion() == null;
        boolean paced = owner.kind().equals("Job")
                ? own.stream().anyMatch(active)
                : earlier.stream().anyMatch(active) && own.stream().anyMatch(active.and(pod -> !pod.isReady()));
        if (paced) {
            return Times.NEVER;
        }
        Instant rolledOn = earlier.isEmpty()
                ? Times.UNKNOWN
                : own.stream().map(pod -> pod.status().readinessChangedAt()).reduce(Times.UNKNOWN, Times::latest);
        return Stream.concat(own.stream(), earlier.stream())
                .map(pod -> pod.deletion() == null
                        ? pod.lastContainerFinishedAt()
                        : pod.deletion().deadline())
                .reduce(rolledOn, Times::latest);
    }

    private static Finding finding(Attempts attempts, CreateCause cause, Instant since) {
        Event failure = attempts.failure();
        Subject owner = failure.about();
        String named = owner.name().isEmpty() ? "the controller" : owner.kind() + " " + owner.name();
        List<Evidence> evidence = List.of(
                failure.id().isEmpty()
                        ? Evidence.seen("its status says: " + failure.message())
                        : Evidence.seen(failure),
                attempts.confirmed()
                        ? Evidence.seen(named
                                + (failure.reason().equals(SET_REFUSED)
                                        ? " has had no ReplicaSet for its present template since "
                                        : " lacks pods, and has created none since ")
                                + Times.format(since))
                        : Evidence.inferred(named
                                + " has created no pod since; it was not examined itself, and may no longer want one"));
        return Finding.of(
                        CreationModule.KIND,
                        cause,
                        owner,
                        null,
                        since,
                        evidence,
                        Map.of(),
                        new Suspects(Blame.Kind.WORKLOAD, false, workloadOf(failure), null))
                .with(
                        cause == CreateCause.WEBHOOK_UNREACHABLE || cause == CreateCause.UNKNOWN
                                ? Sharing.of(LifecycleStep.CREATION, Blame.Kind.CLUSTER)
                                : Sharing.of(LifecycleStep.CREATION),
                        new Labelled(attempts.labels()));
    }
}
