package io.podstall.features.running;

import static java.util.stream.Collectors.joining;

import io.podstall.core.detect.HadBeenReady;
import io.podstall.core.detect.PodEvents;
import io.podstall.core.detect.PodView;
import io.podstall.core.detect.Probe;
import io.podstall.core.detect.Restarts;
import io.podstall.core.detect.Suspicion;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Harmless;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A pod whose containers all run, and that is not Ready: either not yet, or no longer. */
record Unready(Duration tolerance, Duration lostAfter, Replicas replicas) {
    /** After its probes' allowance, time for one to pass and for the status to say so. */
    private static final Duration PROBE_ROUND = Duration.ofMinutes(1);

    private static final Pattern SEALED = Pattern.compile("Sealed\\s+true");

    /** What is known beyond the pod's own status. By default, nothing is. */
    interface Replicas {
        /** When it stopped being Ready. Unknown if it is not known ever to have been. */
        default Instant lostAt(Pod pod) {
            return Times.UNKNOWN;
        }

        default ReadinessLoss lossAround(Pod pod) {
            return ReadinessLoss.NONE;
        }

        default boolean hasReadySibling(Pod pod) {
            return false;
        }

        /** Until when the pod could be taken for a standby; {@link Times#NEVER} if it still can. */
        default Instant standbyUntil(Pod pod) {
            return Times.UNKNOWN;
        }
    }

    /** A Job serves nothing, and a container that is down is another kind's business. */
    static boolean runsUnready(Pod pod) {
        return pod.phase() == Phase.RUNNING
                && pod.deletion() == null
                && pod.status().conditions().ready() == Truth.FALSE
                && !pod.workload().isJob()
                && pod.containers().stream()
                        .allMatch(container -> container.isRunning()
                                || (container.init() && !container.detail().sidecar()));
    }

    static List<Container> unreadyIn(Pod pod) {
        return pod.containers().stream()
                .filter(container -> container.detail().unready())
                .toList();
    }

    /** False if only the node controller has marked it, or nothing says who. */
    static boolean failsItsChecks(Pod pod) {
        return !unreadyIn(pod).isEmpty()
                || !pod.status().conditions().unreadyBecause().isEmpty();
    }

    Optional<Suspicion> inspect(PodView view) {
        Pod pod = view.pod();
        if (!runsUnready(pod)) {
            return Optional.empty();
        }
        if (probeFailure(view)
                .filter(event -> SEALED.matcher(event.message()).find())
                .isPresent()) {
            return Optional.of(excused(view, "it is a Vault that waits to be unsealed"));
        }
        Instant lostAt = replicas.lostAt(pod);
        return Optional.of(Times.isKnown(lostAt) ? noLongerReady(view, lostAt) : notYetReady(view));
    }

    private Suspicion noLongerReady(PodView view, Instant lostAt) {
        Pod pod = view.pod();
        ReadinessLoss loss = replicas.lossAround(pod);
        if (loss.handedOver().contains(pod.uid())) {
            return excused(view, "another pod became Ready in its place, as when a leader hands over");
        }
        Instant counted = Times.latest(lostAt, lastStart(pod), view.nodeReadySince(), loss.settledAt());
        Instant ofMost = loss.isOfMost() && !isStartingAfresh(pod, lostAt)
                ? Times.latest(counted, loss.ofMostSince()).plus(lostAfter)
                : Times.NEVER;
        Finding finding = finding(
                view,
                StallCause.READINESS_LOST,
                lostAt,
                Evidence.seen("it was Ready until " + Times.format(lostAt) + loss.describe()));
        return new Suspicion(
                narrowed(finding, view, true).with(Stalled.STEADY, new HadBeenReady()),
                Times.latest(Times.earliest(ofMost, counted.plus(tolerance)), warmAt(pod)));
    }

    /** After its node's reboot it gets the time that a new pod gets. So does one that keeps restarting, which is a crash loop's business. */
    private static boolean isStartingAfresh(Pod pod, Instant lostAt) {
        return unreadyIn(pod).stream().anyMatch(container -> {
            Terminated before = container.previous();
            return before != null
                    && (before.startedAt().isAfter(lostAt)
                            || (Restarts.endedWithItsNode(before, pod)
                                    && lostAt.isBefore(
                                            container.detail().runningSince().plus(PROBE_ROUND))));
        });
    }

    /** Of its first run, if it has had no other. */
    static Instant startOfRunBefore(Container container) {
        Terminated before = container.previous();
        return Times.orElse(
                before == null ? Times.UNKNOWN : before.startedAt(),
                container.detail().runningSince());
    }

    private Suspicion notYetReady(PodView view) {
        Pod pod = view.pod();
        // Each pod of a DaemonSet serves its own node, so none stands by for another.
        Instant standbyUntil =
                pod.workload().isDaemonSet() || !failsItsChecks(pod) ? Times.UNKNOWN : replicas.standbyUntil(pod);
        if (standbyUntil.equals(Times.NEVER)) {
            return excused(view, "another pod of its revision is Ready, so it may be a standby");
        }
        Finding finding =
                finding(view, failsItsChecks(pod) ? StallCause.NOT_READY : StallCause.UNKNOWN, unreadySince(pod));
        Instant counted = Times.latest(finding.since(), standbyUntil, view.nodeReadySince());
        Instant due = Times.isKnown(counted) ? Times.latest(counted.plus(tolerance), warmAt(pod)) : Times.NEVER;
        return new Suspicion(
                narrowed(finding, view, replicas.hasReadySibling(pod)).with(Stalled.STEADY, new Harmless(warmAt(pod))),
                due);
    }

    private static Suspicion excused(PodView view, String why) {
        return new Suspicion(
                finding(view, StallCause.NOT_READY, unreadySince(view.pod()), Evidence.inferred(why)), Times.NEVER);
    }

    private static Instant unreadySince(Pod pod) {
        return Times.latest(pod.status().readinessChangedAt(), lastStart(pod));
    }

    private static Instant lastStart(Pod pod) {
        return unreadyIn(pod).stream()
                .map(container -> container.detail().runningSince())
                .reduce(Times.UNKNOWN, Times::latest);
    }

    /** When the delays that its probes specify are over. */
    private static Instant warmAt(Pod pod) {
        return unreadyIn(pod).stream()
                .map(Container::detail)
                .filter(detail -> Times.isKnown(detail.runningSince())
                        && !detail.probes().warmUp().isZero())
                .map(detail ->
                        detail.runningSince().plus(detail.probes().warmUp()).plus(PROBE_ROUND))
                .reduce(Times.UNKNOWN, Times::latest);
    }

    private static Optional<Event> probeFailure(PodView view) {
        List<Container> unready = unreadyIn(view.pod());
        return view.events()
                .latest(event -> (Probe.READINESS.failedIn(event) || Probe.STARTUP.failedIn(event))
                        && unready.stream().anyMatch(container -> PodEvents.concerns(event, container)));
    }

    private static Finding finding(PodView view, StallCause cause, Instant since, Evidence... more) {
        List<Container> unready = unreadyIn(view.pod());
        List<Evidence> evidence = new ArrayList<>();
        evidence.add(Evidence.seen(
                whatIsUnready(unready, view.pod().status().conditions().unreadyBecause())));
        probeFailure(view).map(Evidence::seen).ifPresent(evidence::add);
        evidence.addAll(List.of(more));
        return Stalled.finding(
                view.pod(), cause, unready.isEmpty() ? "" : unready.get(0).name(), since, List.copyOf(evidence));
    }

    private static Finding narrowed(Finding finding, PodView view, boolean hasPassed) {
        return probeFailure(view)
                .map(failure -> {
                    Container container = unreadyIn(view.pod()).stream()
                            .filter(one -> PodEvents.concerns(failure, one))
                            .findFirst()
                            .orElseThrow();
                    return FailingProbe.narrow(
                            finding, Probe.in(failure.message()).orElseThrow(), container, view, hasPassed);
                })
                .orElse(finding);
    }

    private static String whatIsUnready(List<Container> unready, String gates) {
        if (!unready.isEmpty()) {
            return "running, but not ready: "
                    + unready.stream().map(Containers::label).collect(joining(", "));
        }
        return gates.isEmpty()
                ? "its Ready condition is False, and nothing seen says why"
                : "its containers are ready, but " + gates;
    }
}
