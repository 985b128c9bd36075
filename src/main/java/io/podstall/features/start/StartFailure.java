package io.podstall.features.start;

import io.podstall.core.detect.AboutVolume;
import io.podstall.core.detect.Classifier;
import io.podstall.core.detect.Detector;
import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.PodView;
import io.podstall.core.detect.StartCause;
import io.podstall.core.detect.StartFacts;
import io.podstall.core.detect.StartStage;
import io.podstall.core.detect.Suspicion;
import io.podstall.core.engine.Overrides;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.EarlyWarning;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.Quiet;
import io.podstall.model.findings.StaysOpen;
import io.podstall.model.findings.Suspects;
import io.podstall.model.findings.WaitDeadline;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scheduled pod with a container that cannot be started. */
public record StartFailure(
        Duration permanentAfter, Duration transientAfter, Duration unexplainedAfter, Classifier classifier)
        implements Detector {
    public static StartFailure of(Overrides.Thresholds thresholds, Classifier classifier) {
        return new StartFailure(
                thresholds.get(StartModule.PERMANENT_AFTER),
                thresholds.get(StartModule.TRANSIENT_AFTER),
                thresholds.get(StartModule.UNEXPLAINED_AFTER),
                classifier);
    }

    private static final EarlyWarning FAILING = new EarlyWarning("is failing to start");
    private static final NextCommand SHOW_IMAGES =
            new NextCommand("{kubectl} get pod {pod} -o jsonpath='{.spec..image} {.spec.imagePullSecrets}'");
    private static final Set<String> TRIED_AT_EVERY_SYNC =
            Set.of("ErrImageNeverPull", "InvalidImageName", "CreateContainerConfigError", "CreateContainerError");
    private static final Duration ONE_SYNC = Duration.ofSeconds(20);
    private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(6);
    private static final String MULTI_ATTACH = "VolumeMultiAttach";

    static boolean hasNothingToStart(Pod pod) {
        for (Container container : pod.containers()) {
            if (awaitsStart(container, pod)) {
                return false;
            }
        }
        return true;
    }

    /** It has never run, or is due to run again. */
    static boolean awaitsStart(Container container, Pod pod) {
        if (container.isRunning() || pod.phase() == Phase.SUCCEEDED) {
            return false;
        }
        if (container.state() instanceof Terminated ended && ended.ran()) {
            boolean initDone = container.init() && ended.exitCode() == 0;
            return !initDone && !pod.phase().isTerminal() && container.mayRestartAfter(ended);
        }
        return true;
    }

    @Override
    public Optional<Suspicion> inspect(PodView view) {
        Pod pod = view.pod();
        // What a lost node last said of its pods is stale.
        boolean nodeLost = view.nodeIsGone() || view.nodeReady() == Truth.UNKNOWN;
        if (!pod.isScheduled()
                || pod.deletion() != null
                || hasNothingToStart(pod)
                || wasEndedByNode(pod)
                || (nodeLost && !pod.phase().isTerminal())) {
            return Optional.empty();
        }
        List<Obstacle> obstacles = Obstacles.of(view, classifier);
        if (obstacles.isEmpty()) {
            return UnexplainedStart.inspect(view, unexplainedAfter);
        }
        return obstacles.stream()
                .flatMap(obstacle -> suspect(view, obstacle).stream())
                .min(Comparator.comparing(Suspicion::due));
    }

    /** As by an eviction or a shutdown. A pod that ran out its own deadline may have done so for want of a start. */
    private static boolean wasEndedByNode(Pod pod) {
        String reason = pod.status().reason();
        return pod.phase() == Phase.FAILED && !reason.isEmpty() && !reason.equals("DeadlineExceeded");
    }

    private Optional<Suspicion> suspect(PodView view, Obstacle obstacle) {
        Pod pod = view.pod();
        StartError best = obstacle.best();
        StartCause cause = best.match().cause();
        Instant stageSince = obstacle.since(failure -> true).orElseGet(() -> statusSince(view, obstacle));
        Instant causeSince = obstacle.since(failure -> failure.match().cause().equals(cause))
                .orElseGet(() -> Times.latest(stageSince, view.history().failingSince()));
        Instant due = cause.permanent()
                ? causeSince.plus(permanentAfter)
                : stageSince.plus(best.match().isKnown() ? transientAfter : unexplainedAfter);
        Finding finding = finding(view, obstacle, best, stageSince);
        if (!pod.phase().isTerminal()) {
            return Optional.of(new Suspicion(finding, due));
        }

        Instant finished = finishedAt(view, obstacle);
        Container container = obstacle.container();
        if (container != null && container.state() instanceof Terminated ended && ended.isStartError()) {
            // There will be no other attempt, so every cause is final.
            due = Times.earliest(due, finished.plus(permanentAfter));
        } else if (due.isAfter(finished) && !cause.permanent()) {
            return Optional.empty();
        }
        return Optional.of(new Suspicion(finding.with(new Quiet(finished)), due, finished.plus(Suspicion.LINGER)));
    }

    /** With no Event to date it, a failure is no older than the pod's last step. */
    private static Instant statusSince(PodView view, Obstacle obstacle) {
        return Times.latest(
                UnexplainedStart.lastStatusStep(view.pod()),
                obstacle.notBefore(),
                view.history().failingSince());
    }

    private static Instant finishedAt(PodView view, Obstacle obstacle) {
        Pod pod = view.pod();
        Instant reported = Times.orElse(
                pod.lastContainerFinishedAt(), Times.orElse(view.history().finishedAt(), pod.lastChangeAt()));
        return Times.latest(reported, obstacle.lastSeen());
    }

    private Finding finding(PodView view, Obstacle obstacle, StartError best, Instant since) {
        Pod pod = view.pod();
        StartCause cause = best.match().cause();
        Container container = obstacle.container();
        Map<String, String> details = new TreeMap<>(
                Map.of("stage", obstacle.stage().toString(), "nature", cause.permanent() ? "permanent" : "transient"));
        String image = obstacle.image();
        if (container != null && image != null) {
            details.put("container", container.name());
            details.put("image", image);
        }
        Optional<String> volume =
                obstacle.stage() == StartStage.VOLUMES ? KubeletEvents.volumeIn(best.message()) : Optional.empty();
        volume.ifPresent(name -> details.put("volume", name));
        // An image that fails before any container's is the sandbox's, which the node's configuration names.
        Blame.Kind blame = container == null && cause.blame() == Blame.Kind.IMAGE ? Blame.Kind.NODE : cause.blame();
        // A StatefulSet's pods each have a volume of their own, so a peer that runs proves nothing of this one's.
        boolean ownVolume =
                obstacle.stage() == StartStage.VOLUMES && pod.workload().kind().startsWith("StatefulSet");
        Suspects suspects = new Suspects(blame, !cause.sameOnEveryNode() && !ownVolume, pod.workload(), image);
        boolean inDriver =
                obstacle.stage() == StartStage.VOLUMES || best.reason().equals(KubeletEvents.DEVICES_FAILED);
        NextCommand usual = obstacle.stage() == StartStage.IMAGE ? SHOW_IMAGES : NextCommand.DESCRIBE_POD;
        NextCommand next = cause.command().isEmpty() ? usual : new NextCommand(cause.command());
        Finding finding = Finding.of(
                        StartModule.KIND,
                        cause,
                        pod.subject(),
                        pod.node(),
                        since,
                        evidence(best, obstacle),
                        Collections.unmodifiableMap(details),
                        suspects)
                .with(
                        new StartFacts(obstacle.stage(), cause.permanent(), inDriver, cause.nodeIs()),
                        next,
                        FAILING,
                        SharedCauses.of(obstacle, best));
        if (cause.permanent()) {
            finding = finding.with(deadline(view, obstacle, since));
        } else if (cause.sameOnEveryNode() && cause.blame() == Blame.Kind.WORKLOAD) {
            finding = finding.with(WaitDeadline.forAMissingObject(since, obstacle.lastSeen()));
        }
        // A cause that alternates with another must not start the wait anew each time.
        Finding steady = best.match().isKnown() ? finding.with(StaysOpen.WHILE_SUSPECTED) : finding;
        return volume.map(name -> steady.with(new AboutVolume(name, cause.name().equals(MULTI_ATTACH))))
                .orElse(steady);
    }

    /** An image can be pushed, or a path made, at any time. A report that the kubelet is backing off is no new try. */
    private static WaitDeadline deadline(PodView view, Obstacle obstacle, Instant since) {
        Instant lastTry = obstacle.failures().stream()
                .filter(failure -> !failure.isBackOff())
                .map(StartError::lastSeen)
                .reduce(view.history().pullFailedAt(), Times::latest);
        boolean backsOff =
                obstacle.failures().stream().noneMatch(failure -> TRIED_AT_EVERY_SYNC.contains(failure.reason()));
        return new WaitDeadline(
                since.plus(StartModule.PERMANENT_AFTER.fallback()),
                view.pod().phase().isTerminal() ? Times.NEVER : lastTry,
                backsOff ? LONGEST_BACK_OFF : ONE_SYNC);
    }

    /** A later failure that says less may still be the one that counts now. */
    private static List<Evidence> evidence(StartError best, Obstacle obstacle) {
        Stream<Evidence> later = obstacle.failures().stream()
                .filter(failure -> best.event() != null
                        && !failure.isSymptom()
                        && !failure.lastSeen().isBefore(best.lastSeen())
                        && !failure.match().cause().equals(best.match().cause()))
                .max(Comparator.comparing(StartError::lastSeen))
                .map(failure -> seen(failure, obstacle.container()))
                .stream();
        return Stream.of(Stream.of(seen(best, obstacle.container())), later, Stream.of(inferred(best, obstacle)))
                .flatMap(lines -> lines)
                .toList();
    }

    private static Evidence seen(StartError failure, @Nullable Container container) {
        if (failure.event() != null) {
            return Evidence.seen(failure.event());
        }
        String name = container == null ? "" : container.name();
        return Evidence.seen(
                ("container " + name).strip() + " reports " + failure.reason() + Evidence.detail(failure.message()));
    }

    private static Evidence inferred(StartError failure, Obstacle obstacle) {
        String volume = obstacle.volumeImage() == null ? "" : " for the image volume " + obstacle.volumeImage();
        return Evidence.inferred(
                "the start fails at the " + failure.stage() + " stage" + volume + ", " + outlook(failure));
    }

    private static String outlook(StartError failure) {
        if (failure.match().isKnown()) {
            return failure.match().cause().permanent() ? "and waiting will not help" : "though this can pass";
        }
        return failure.isSymptom() ? "and nothing seen says why" : "for a reason that the catalogue does not know";
    }
}
