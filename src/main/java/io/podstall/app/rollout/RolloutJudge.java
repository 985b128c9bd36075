package io.podstall.app.rollout;

import io.podstall.model.findings.BlocksRollout;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.MayNeedOthers;
import io.podstall.model.findings.WaitDeadline;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.ObjectRef;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says from one look after another whether to go on waiting. It has no I/O and no clock. */
final class RolloutJudge {
    /** A status or an Event can be that of the revision before, for as long as the controller takes to try the new one. */
    private static final Duration CONFIRM = Duration.ofSeconds(3);

    private final ObjectRef object;
    private final @Nullable Duration stable;
    private int restarts;
    private Instant beganAt = Times.NEVER;

    /** The first look at which its revision was known. */
    private RolloutReader.@Nullable Reading first;

    private String uid = "";
    private Instant doneSince = Times.NEVER;
    private Instant failedSince = Times.NEVER;
    private Instant startingUntil = Times.UNKNOWN;
    private Instant othersStartingUntil = Times.UNKNOWN;

    /** @param stable how long pods must have been Ready; null for the default */
    RolloutJudge(ObjectRef object, @Nullable Duration stable) {
        this.object = object;
        this.stable = stable;
    }

    /** Empty until it has been seen. */
    String uid() {
        return uid;
    }

    /** Until when it was on its way with nothing wrong. {@link Times#NEVER} if it still is. */
    Instant startingUntil() {
        return startingUntil;
    }

    void wasDeleted(Instant now) {
        startingUntil = Times.earliest(startingUntil, now);
    }

    /** Takes the latest {@link #startingUntil} of the rest of the release. */
    void othersWereStartingUntil(Instant instant) {
        othersStartingUntil = instant;
    }

    /** The pods are all of the object's, and the findings are current. */
    WaitResult judge(
            RolloutReader.Reading reading,
            List<Pod> pods,
            Function<Pod, Instant> livenessFailedAt,
            FindingsView findingsView) {
        uid = uid.isEmpty() ? reading.uid() : uid;
        if (!uid.equals(reading.uid())) {
            return new WaitResult(
                    object.subject(uid),
                    WaitResult.Outcome.FAILED,
                    "has been deleted, and another has taken its name",
                    findingsView.only(finding -> false, 0));
        }
        if (first == null && reading.rollout().observed() && !reading.revision().isEmpty()) {
            first = reading;
        }
        beganAt = Times.earliest(beganAt, findingsView.at());
        return judgeNewest(reading, pods, livenessFailedAt, findingsView.noting(notes(reading, pods)));
    }

    private List<String> notes(RolloutReader.Reading reading, List<Pod> pods) {
        List<String> notes = new ArrayList<>();
        if (first != null
                && first.generation() != reading.generation()
                && !first.revision().equals(reading.revision())) {
            notes.add("it was changed or rolled back meanwhile, so this is about revision " + reading.revision()
                    + " and not " + first.revision() + ".");
        }
        if (pods.stream().anyMatch(pod -> !pod.traits().ignore().isEmpty())) {
            notes.add("its pods are annotated " + Names.IGNORE + ", which can hide why they fail.");
        }
        return notes;
    }

    private WaitResult judgeNewest(
            RolloutReader.Reading reading, List<Pod> pods, Function<Pod, Instant> livenessFailedAt, FindingsView all) {
        Instant now = all.at();
        Rollout rollout = reading.rollout();
        List<Pod> newest = pods.stream()
                .filter(pod -> pod.deletion() == null && isNewest(pod.workload(), reading))
                .toList();
        Set<String> uids = newest.stream().map(Pod::uid).collect(Collectors.toSet());
        Set<String> others = pods.stream().map(Pod::uid).collect(Collectors.toSet());
        FindingsView own = all.only(finding -> holdsUpNewest(finding, reading, uids, others), newest.size());

        FindingsView hopeless = own.only(finding -> isHopeless(finding, now), newest.size());
        boolean done = rollout.phase() == Rollout.Phase.DONE;
        Settling settling = new Settling(stable, reading.liveness());
        boolean isBeingKilled =
                newest.stream().anyMatch(pod -> settling.mayStillFail(livenessFailedAt.apply(pod), now));
        boolean failed = (!done || isBeingKilled)
                && (rollout.phase() == Rollout.Phase.FAILED
                        || !hopeless.incidents().isEmpty());
        int restartsBefore = restarts;
        restarts = newest.stream().mapToInt(Pod::restarts).sum();
        boolean isStarting = rollout.phase() == Rollout.Phase.UNDER_WAY
                && restarts == 0
                && own.incidents().isEmpty();
        startingUntil = isStarting ? Times.NEVER : Times.earliest(startingUntil, now);
        doneSince = done ? Times.earliest(restarts == restartsBefore ? doneSince : now, now) : Times.NEVER;
        failedSince = failed ? Times.earliest(failedSince, now) : Times.NEVER;

        Subject subject = object.subject(reading.uid());
        Predicate<Pod> isSteady =
                pod -> hasSettled(pod, settling.needed(pod, Times.isKnown(livenessFailedAt.apply(pod))), now);
        boolean isJob = object.type() == ObjectRef.Type.JOB;
        if (done && (isJob || (!isBeingKilled && newest.stream().allMatch(isSteady)))) {
            boolean isUnprobed = newest.stream().anyMatch(pod -> pod.isReady() && settling.isYetToBeProbed(pod, now));
            String state = rollout.state() + (isUnprobed ? "; a liveness probe may not have run yet" : "");
            return new WaitResult(subject, WaitResult.Outcome.DONE, state, own.only(finding -> false, newest.size()));
        }
        if (failed && !now.isBefore(failedSince.plus(CONFIRM))) {
            return rollout.phase() == Rollout.Phase.FAILED
                    ? new WaitResult(subject, WaitResult.Outcome.FAILED, rollout.state(), own)
                    : new WaitResult(
                            subject, WaitResult.Outcome.FAILED, rollout.state() + "; waiting will not help", hopeless);
        }
        String whyNotYet = isBeingKilled ? "; but a liveness probe is failing" : "; watching whether its pods stay up";
        // With nothing wrong at the newest revision, an older pod may be what it waits for.
        return new WaitResult(
                subject,
                WaitResult.Outcome.TIMED_OUT,
                rollout.state() + (done ? whyNotYet : ""),
                own.incidents().isEmpty() && !done
                        ? all.only(finding -> others.contains(finding.subject().uid()), pods.size())
                        : own);
    }

    private boolean isHopeless(Finding finding, Instant now) {
        boolean triedTooSoon = finding.fact(MayNeedOthers.class)
                .filter(crash -> crash.triedAt().isBefore(othersStartingUntil))
                .isPresent();
        return !triedTooSoon
                && finding.fact(WaitDeadline.class)
                        .filter(deadline -> deadline.isOver(now, beganAt))
                        .isPresent();
    }

    private boolean holdsUpNewest(
            Finding finding, RolloutReader.Reading reading, Set<String> newestPods, Set<String> allPods) {
        Subject subject = finding.subject();
        // A Deployment whose ReplicaSet is refused never observes its own change.
        if (object.type() == ObjectRef.Type.DEPLOYMENT && subject.uid().equals(reading.uid())) {
            return true;
        }
        if (!reading.rollout().observed()) {
            return false;
        }
        if (subject.kind().equals(ResourceKind.POD.kind())) {
            return (finding.fact(BlocksRollout.class).isPresent() ? allPods : newestPods).contains(subject.uid());
        }
        return Stream.ofNullable(finding.suspects().workload())
                .anyMatch(workload -> object.owns(workload) && isNewest(workload, reading));
    }

    /** A failure to create pods names its controller in place of a revision. */
    private boolean isNewest(Workload workload, RolloutReader.Reading reading) {
        return switch (object.type()) {
            case DEPLOYMENT -> workload.controllerName().equals(reading.revision());
            case STATEFUL_SET, DAEMON_SET ->
                workload.revision().equals(reading.revision())
                        || workload.revision().equals(object.name());
            default -> true;
        };
    }

    /** A node's clock may be ahead, so having seen it so for long enough counts too. */
    private boolean hasSettled(Pod pod, Duration needed, Instant now) {
        Instant since = pod.containers().stream()
                .map(container -> container.detail().runningSince())
                .reduce(pod.status().readinessChangedAt(), Times::latest);
        return pod.phase().isTerminal()
                || (pod.isReady()
                        && !now.isBefore(Times.earliest(since, doneSince).plus(needed)));
    }
}
