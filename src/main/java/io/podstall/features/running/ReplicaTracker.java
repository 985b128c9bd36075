package io.podstall.features.running;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Siblings;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows which pods have been Ready, which their status shows only roughly. */
final class ReplicaTracker implements Unready.Replicas {
    /** A kubelet that restarts reports a standby as Ready for less than this. */
    private static final Duration BLIP = Duration.ofSeconds(30);

    /** By then, a kubelet that restarted has probed every pod again. */
    private static final Duration REPROBED = Duration.ofMinutes(2);

    /** The time of a pod's first Ready condition can be a little later than that of its container's start. */
    private static final Duration FIRST_REPORT = Duration.ofSeconds(2);

    private static final int MAX_NODES = 10_000;

    private final Siblings<ReadinessLoss> losses;
    private final Siblings<Instant> standbys;

    /** By UID, when each pod was last seen to stop being Ready. Unknown for one that stood by from its start. */
    private final Map<String, Instant> watched = new HashMap<>();

    private final Cache<String, Instant> kubeletStarts =
            Caffeine.newBuilder().maximumSize(MAX_NODES).executor(Runnable::run).build();

    ReplicaTracker(ModuleContext context) {
        losses = Siblings.ofWorkload(context, pods -> ReadinessLoss.of(pods, this::lastLostAt), Unready::runsUnready);
        standbys = Siblings.ofRevision(context, ReplicaTracker::standbyUntil, Unready::runsUnready);
        context.cluster.pods.onChange(this::podChanged);
        context.onEvent(event -> {
            if (isKubeletStart(event)) {
                kubeletStarts.asMap().merge(event.about().name(), event.lastSeen(), Times::latest);
            }
        });
    }

    static boolean isKubeletStart(Event event) {
        return event.reason().equals("Starting") && event.message().startsWith("Starting kubelet");
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod after) {
        if (before == null) {
            return;
        }
        if (after == null || after.deletion() != null || after.phase().isTerminal()) {
            watched.remove(before.uid());
        } else if (before.isReady() != after.isReady()) {
            readinessChanged(before, after.status().readinessChangedAt());
        }
    }

    private void readinessChanged(Pod before, Instant at) {
        boolean lasted = Times.hasElapsed(BLIP, before.status().readinessChangedAt(), at);
        if (before.isReady() && (lasted || !watched.containsKey(before.uid()))) {
            watched.put(before.uid(), at);
        } else if (!before.isReady() && lasted && Unready.runsUnready(before)) {
            watched.putIfAbsent(before.uid(), lostAt(before));
        }
    }

    private Instant lastLostAt(Pod pod) {
        return pod.isReady() ? watched.getOrDefault(pod.uid(), Times.UNKNOWN) : lostAt(pod);
    }

    @Override
    public Instant lostAt(Pod pod) {
        if (!Unready.runsUnready(pod) || !Unready.failsItsChecks(pod)) {
            return Times.UNKNOWN;
        }
        Instant seen = watched.get(pod.uid());
        Instant lostAt = requireNonNullElse(seen, pod.status().readinessChangedAt());
        // Whatever has been restarted twice since is a crash loop's business.
        boolean wasReady = lostAt.isAfter(startOfLastRun(pod).plus(seen == null ? FIRST_REPORT : Duration.ZERO));
        return wasReady && (seen != null || !followsKubeletStart(pod, lostAt)) ? lostAt : Times.UNKNOWN;
    }

    /** When the run began in which it can last have been Ready: the present one, or the one before. */
    private static Instant startOfLastRun(Pod pod) {
        return Unready.unreadyIn(pod).stream()
                .map(container -> container.previous() == null
                                || !Times.isKnown(container.previous().startedAt())
                        ? container.detail().runningSince()
                        : container.previous().startedAt())
                .reduce(pod.beganAt(), Times::latest);
    }

    /** A kubelet that restarts gives the Ready condition of a standby a new time. */
    private boolean followsKubeletStart(Pod pod, Instant changedAt) {
        Instant started = kubeletStarts.getIfPresent(requireNonNullElse(pod.node(), ""));
        return started != null
                && pod.beganAt().isBefore(started)
                && !changedAt.isBefore(started)
                && changedAt.isBefore(started.plus(REPROBED));
    }

    @Override
    public ReadinessLoss lossAround(Pod pod) {
        return losses.of(pod);
    }

    @Override
    public Instant standbyUntil(Pod pod) {
        return standbys.of(pod);
    }

    /** Pods stand by beside one that serves. Where several serve, and most do, the others are meant to as well. */
    private static Instant standbyUntil(List<Pod> revision) {
        List<Instant> readySince = revision.stream()
                .filter(Pod::isReady)
                .map(pod -> pod.status().readinessChangedAt())
                .sorted()
                .toList();
        if (readySince.isEmpty()) {
            return revision.stream()
                    .map(pod -> pod.status().readinessChangedAt())
                    .reduce(Times.UNKNOWN, Times::latest);
        }
        int unready =
                (int) Math.max(1, revision.stream().filter(Unready::runsUnready).count());
        return readySince.size() > unready ? readySince.get(unready) : Times.NEVER;
    }
}
