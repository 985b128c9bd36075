package io.podstall.features.scheduling;

import io.podstall.core.detect.Detector;
import io.podstall.core.detect.PodView;
import io.podstall.core.detect.Suspicion;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.EarlyWarning;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Harmless;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.Sharing;
import io.podstall.model.findings.StaysOpen;
import io.podstall.model.findings.Subcause;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Placement;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Scheduling;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A pod that has waited for a node for long, and that nothing is meant to hold back. */
record Unschedulable(Duration tolerance, Surroundings around) implements Detector {
    static final String FAILED = "FailedScheduling";

    /** How long both common autoscalers wait for a node that they have asked for. */
    private static final Duration NODE_PROVISIONING = Duration.ofMinutes(15);

    /** A node that is briefly away changes what the scheduler says of every pod. */
    private static final StaysOpen STEADY = new StaysOpen(Duration.ofMinutes(5), Duration.ZERO);

    private static final EarlyWarning WAITING = new EarlyWarning("is not scheduled to a node yet");

    private static final String GROUP_ADVICE =
            "The scheduler tries none of a group's pods until the group exists and has enough of them. Compare its minCount with the pods that were created.";

    private static final String LABELS_OR_TAINTS =
            "Either no node has the labels that it asks for, or those that do are tainted or cordoned. Compare its nodeSelector and node affinity with the closed nodes' labels. If they match, add a toleration or uncordon; if not, correct the pod or label a node.";

    static boolean awaitsNode(Pod pod) {
        return pod.status().conditions().scheduling() != null && pod.deletion() == null && !pod.isScheduled();
    }

    @Override
    public Optional<Suspicion> inspect(PodView view) {
        Scheduling scheduling = view.pod().status().conditions().scheduling();
        if (scheduling == null || !awaitsNode(view.pod())) {
            return Optional.empty();
        }
        Pod pod = view.pod();
        Optional<Event> refusal =
                view.events().latest(event -> event.reason().equals(FAILED) && !Autoscaler.wrote(event));
        // The condition stays as it was created until a scheduler has tried the pod.
        boolean gated = scheduling.reason().equals("SchedulingGated");
        SchedulerMessage said = SchedulerMessage.of(
                gated || scheduling.message().isEmpty()
                        ? refusal.map(Event::message).orElse("")
                        : scheduling.message());
        boolean tried = !said.reasons.isEmpty()
                || scheduling.isBinding()
                || (!gated && !scheduling.reason().isEmpty());
        List<Event> claims = around.claimEvents(pod);
        Autoscaler autoscaler = new Autoscaler(view.events());
        ScheduleCause cause = cause(pod, scheduling, said, tried, claims, autoscaler);

        Instant since = Times.latest(pod.createdAt(), view.history().releasedAt(), firstTry(view, scheduling, refusal));
        List<Evidence> evidence = evidence(pod, scheduling, said, tried, claims);
        autoscaler.lastWord().map(Evidence::seen).ifPresent(evidence::add);
        if (cause == ScheduleCause.TAINT_NOT_TOLERATED) {
            evidence.addAll(around.fitOf(scheduling.placement()).unready());
        }
        if (!scheduling.gates().isEmpty()
                || (gated && !tried && !Times.isKnown(view.history().releasedAt()))) {
            return Optional.of(new Suspicion(heldByGate(pod, scheduling, since), Times.NEVER));
        }
        Optional<String> excuse = excuse(pod, scheduling, said, cause);
        if (excuse.isPresent()) {
            evidence.add(Evidence.inferred(excuse.get()));
            // A queue can wait for ever for what no node has, so whoever asks about the pod is told.
            Harmless harmless = new Harmless(said.isQueued && lacksRoom(cause) ? Times.UNKNOWN : Times.NEVER);
            return Optional.of(
                    new Suspicion(finding(pod, cause, since, evidence).with(harmless), Times.NEVER));
        }
        Instant due = Times.isKnown(since) ? due(pod, scheduling, cause, since, autoscaler) : Times.NEVER;
        Finding broad = finding(pod, cause, since, evidence).with(STEADY);
        boolean couldBeEither = said.leavesWorkersUncompared
                && around.fitOf(scheduling.placement()).selects() == Truth.UNKNOWN;
        Finding finding = couldBeEither
                ? broad.withAdvice(LABELS_OR_TAINTS)
                : subcause(pod, scheduling.placement(), said, cause)
                        .map(broad::narrowedTo)
                        .orElse(broad);
        boolean awaitsGroup =
                cause == ScheduleCause.NOT_ATTEMPTED && !scheduling.podGroup().isEmpty();
        return Optional.of(new Suspicion(awaitsGroup ? finding.withAdvice(GROUP_ADVICE) : finding, due));
    }

    /** It is meant to wait, so it never becomes a finding. Nothing tells for how long, so whoever asks about it is told. */
    private static Finding heldByGate(Pod pod, Scheduling scheduling, Instant since) {
        String gate = ("scheduling gate " + String.join(", ", scheduling.gates())).strip();
        List<Evidence> evidence = List.of(
                Evidence.seen(scheduling.gates().isEmpty() ? "it has a " + gate : "it has the " + gate),
                Evidence.inferred("no scheduler tries it until that is removed"));
        return finding(pod, ScheduleCause.GATED, since, evidence).with(new EarlyWarning("is held by its " + gate));
    }

    private ScheduleCause cause(
            Pod pod,
            Scheduling scheduling,
            SchedulerMessage said,
            boolean tried,
            List<Event> claims,
            Autoscaler autoscaler) {
        ScheduleCause cause =
                said.cause(() -> around.fitOf(scheduling.placement()).selects());
        if (cause != ScheduleCause.UNKNOWN) {
            return cause;
        }
        // While the scheduler waits for a volume to be made, it writes nothing.
        if (said.reasons.isEmpty()
                && (!claims.isEmpty()
                        || (scheduling.isBinding() && !pod.traits().claims().isEmpty()))) {
            return ScheduleCause.CLAIM_UNBOUND;
        }
        return autoscaler
                .lastWord()
                .map(event -> ScheduleCause.of(event.message()))
                .orElse(tried ? ScheduleCause.UNKNOWN : ScheduleCause.NOT_ATTEMPTED);
    }

    private Optional<Subcause> subcause(Pod pod, Placement placement, SchedulerMessage said, ScheduleCause cause) {
        return switch (cause) {
            case CLAIM_UNBOUND -> Storage.missingClaimIn(said.reasons).or(() -> around.whyUnbound(pod));
            case INSUFFICIENT_RESOURCE ->
                around.roomFor(placement).subcause(said.nodesShort, pod.traits().requests());
            case NODE_SELECTOR_MISMATCH -> around.fitOf(placement).byLabels();
            case TAINT_NOT_TOLERATED -> around.fitOf(placement).byTaints().or(() -> TaintMismatch.in(said.reasons));
            default -> Optional.empty();
        };
    }

    /** A pod that was released from a gate keeps the times of its creation, so only the scheduler's work dates its wait. */
    private static Instant firstTry(PodView view, Scheduling scheduling, Optional<Event> refusal) {
        // A gated pod has its condition from the start. One that got it later was never gated.
        if (view.pod().status().scheduledAt().isAfter(view.pod().createdAt().plusSeconds(1))) {
            return Times.UNKNOWN;
        }
        return Stream.of(
                        view.history().firstTriedAt(),
                        scheduling.writtenAt(),
                        refusal.map(Event::firstSeen).orElse(Times.UNKNOWN))
                .filter(Times::isKnown)
                .min(Comparator.naturalOrder())
                .orElse(Times.UNKNOWN);
    }

    /** Why the pod is meant to wait, if it is. */
    private Optional<String> excuse(Pod pod, Scheduling scheduling, SchedulerMessage said, ScheduleCause cause) {

        if (said.isQueued) {
            return Optional.of("it is meant to wait in its scheduler's queue");
        }
        if (lacksRoom(cause) && scheduling.priority() < 0) {
            return Optional.of("with a priority below 0, it is meant to run only on room that no other pod wants");
        }
        return backlogUntil(pod, cause).equals(Times.NEVER)
                ? Optional.of("other pods of its Job run, so it is waiting for its turn")
                : Optional.empty();
    }

    /** When the nodes that were full go away for a moment, the scheduler speaks only of their taints. */
    private static boolean lacksRoom(ScheduleCause cause) {
        return cause == ScheduleCause.INSUFFICIENT_RESOURCE || cause == ScheduleCause.TAINT_NOT_TOLERATED;
    }

    private Instant backlogUntil(Pod pod, ScheduleCause cause) {
        return lacksRoom(cause) && pod.workload().isJob() ? around.siblingsRanUntil(pod) : Times.UNKNOWN;
    }

    private Instant due(Pod pod, Scheduling scheduling, ScheduleCause cause, Instant since, Autoscaler autoscaler) {
        boolean preempting = scheduling.isPreempting() && cause != ScheduleCause.CLAIM_UNBOUND;
        Instant due = Times.latest(
                        since,
                        backlogUntil(pod, cause),
                        preempting ? around.vacatedAt(scheduling.nominatedNode()) : Times.UNKNOWN)
                .plus(tolerance);
        return preempting || autoscaler.promisesANode(around.siblingIsPromisedANode(pod))
                ? Times.latest(due, since.plus(NODE_PROVISIONING))
                : due;
    }

    private static List<Evidence> evidence(
            Pod pod, Scheduling scheduling, SchedulerMessage said, boolean tried, List<Event> claims) {
        List<Evidence> evidence = new ArrayList<>();
        if (!said.reasons.isEmpty()) {
            evidence.add(said.evidence);
        } else if (scheduling.isBinding()) {
            evidence.add(
                    Evidence.seen("the scheduler has chosen " + scheduling.nominatedNode() + ", but has not bound it"));
        } else if (!tried && !scheduling.podGroup().isEmpty()) {
            evidence.add(Evidence.seen(
                    "it belongs to the pod group " + scheduling.podGroup() + ", and no scheduler has tried it"));
        } else if (tried) {
            evidence.add(Evidence.seen("it is Pending, and nothing seen says that it has a node or why it has none"));
        } else {
            evidence.add(Evidence.seen((scheduling.schedulerName().isEmpty()
                            ? "the scheduler"
                            : "its scheduler, " + scheduling.schedulerName() + ",")
                    + " has said nothing of it"));
            if (pod.traits().claimsDevices()) {
                evidence.add(
                        Evidence.inferred(
                                "the scheduler waits in silence for a ResourceClaim that does not exist, and the pod names one"));
            }
        }
        claims.forEach(
                event -> evidence.add(Evidence.seen(("claim " + event.about().name()).strip() + ", "
                        + Evidence.seen(event).text())));
        if (said.hasTaintsBesideLabels) {
            evidence.add(Evidence.inferred(
                    "the scheduler checks taints first, so it did not compare the labels of the tainted nodes"));
        }
        if (scheduling.isPreempting()) {
            evidence.add(Evidence.seen(
                    "it is nominated for " + scheduling.nominatedNode() + ", where room is being made for it"));
        }
        return evidence;
    }

    private static Finding finding(Pod pod, ScheduleCause cause, Instant since, List<Evidence> evidence) {
        NextCommand next = switch (cause) {
            case CLAIM_UNBOUND, CLAIM_IN_USE, VOLUME_NODE_CONFLICT -> new NextCommand("{kubectl} describe pvc");
            case DEVICE_UNAVAILABLE -> new NextCommand("{kubectl} get resourceclaims,deviceclasses");
            case GATED -> new NextCommand("{kubectl} get pod {pod} -o jsonpath='{.spec.schedulingGates}'");
            case INSUFFICIENT_RESOURCE, VOLUME_LIMIT_REACHED -> new NextCommand("kubectl describe nodes");
            case NODE_SELECTOR_MISMATCH -> new NextCommand("kubectl get nodes --show-labels");
            case TAINT_NOT_TOLERATED ->
                new NextCommand("kubectl get nodes -o custom-columns=NAME:.metadata.name,TAINTS:.spec.taints");
            case HOST_PORT_IN_USE, POD_AFFINITY_UNSATISFIED, FEATURE_MISSING, NOT_ATTEMPTED, UNKNOWN ->
                NextCommand.DESCRIBE_POD;
        };
        return Finding.of(
                        SchedulingModule.KIND,
                        cause,
                        pod.subject(),
                        null,
                        since,
                        List.copyOf(evidence),
                        Map.of(),
                        Suspects.of(Blame.Kind.WORKLOAD, pod))
                .with(WAITING, next, sharing(cause));
    }

    private static Sharing sharing(ScheduleCause cause) {
        return switch (cause) {
            case INSUFFICIENT_RESOURCE, TAINT_NOT_TOLERATED, NOT_ATTEMPTED, VOLUME_LIMIT_REACHED ->
                Sharing.of(LifecycleStep.SCHEDULING, Blame.Kind.CLUSTER);
            case CLAIM_UNBOUND -> Sharing.of(LifecycleStep.SCHEDULING, Blame.Kind.STORAGE_DRIVER);
            case CLAIM_IN_USE,
                    DEVICE_UNAVAILABLE,
                    FEATURE_MISSING,
                    GATED,
                    HOST_PORT_IN_USE,
                    POD_AFFINITY_UNSATISFIED,
                    VOLUME_NODE_CONFLICT,
                    NODE_SELECTOR_MISMATCH,
                    UNKNOWN -> Sharing.of(LifecycleStep.SCHEDULING);
        };
    }
}
