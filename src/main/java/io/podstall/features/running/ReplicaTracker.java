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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
    private final Siblings<Boolean> anyReady;

    /** By UID, when each pod was last seen to stop being Ready. Unknown for one that stood by from its start. */
    private final Map<String, Instant> watched = new HashMap<>();

    private final Set<String> formerLeaders = new HashSet<>();

    private final Cache<String, Instant> kubeletStarts =
            Caffeine.newBuilder().maximumSize(MAX_NODES).executor(Runnable::run).build();

    ReplicaTracker(ModuleContext context) {
        losses = Siblings.ofWorkload(context, pods -> ReadinessLoss.of(pods, this::replicaOf), Unready::runsUnready);
        standbys = Siblings.ofRevision(context, ReplicaTracker::standbyUntil, Unready::runsUnready);
        anyReady = Siblings.ofRevision(context, pods -> pods.stream().anyMatch(Pod::isReady), Unready::runsUnready);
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
            formerLeaders.remove(before.uid());
        } else if (before.isReady() != after.isReady()) {
            readinessChanged(before, after.status().readinessChangedAt());
        }
    }

    private void readinessChanged(Pod before, Instant at) {
        boolean lasted = Times.hasElapsed(BLIP, before.status().readinessChangedAt(), at);
        if (before.isReady() && (lasted || !watched.containsKey(before.uid()))) {
            watched.put(before.uid(), at);
            formerLeaders.remove(before.uid());
        } else if (!before.isReady() && lasted && Unready.runsUnready(before)) {
            watched.putIfAbsent(before.uid(), lostAt(before));
        }
    }

    private ReadinessLoss.Replica replicaOf(Pod pod) {
        Instant lostAt = pod.isReady() ? watched.getOrDefault(pod.uid(), Times.UNKNOWN) : lostAt(pod);
        return new ReadinessLoss.Replica(pod, lostAt, formerLeaders.contains(pod.uid()));
    }

    @Override
    public Instant lostAt(Pod pod) {
        if (!Unready.runsUnready(pod) || !Unready.failsItsChecks(pod)) {
            return Times.UNKNOWN;
        }
        Instant seen = watched.get(pod.uid());
        Instant lostAt = requireNonNullElse(seen, pod.status().readinessChangedAt());
        boolean wasReady = lostAt.isAfter(firstStart(pod).plus(seen == null ? FIRST_REPORT : Duration.ZERO));

        return wasReady && (seen != null || !followsKubeletStart(pod, lostAt)) ? lostAt : Times.UNKNOWN;
    }

    /** At the earliest. The status shows only the last two runs. */
    private static Instant firstStart(Pod pod) {
        return Unready.unreadyIn(pod).stream()
                .filter(container -> container.detail().restarts() < 2)
                .map(Unready::startOfRunBefore)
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
        ReadinessLoss loss = losses.of(pod);
        if (loss.handedOver().contains(pod.uid())) {
            formerLeaders.add(pod.uid());
        }
        return loss;
    }

    @Override
    public boolean hasReadySibling(Pod pod) {
        return anyReady.of(pod);
    }

    @Override
    public Instant standbyUntil(Pod pod) {
        return standbys.of(pod);
    }

    /** A few pods stand by beside one that serves. Where several serve, the others are meant to as well. */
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
        if (revision.stream().filter(Unready::runsUnready).count() > ReadinessLoss.MAX_STANDBYS) {
            return Times.UNKNOWN;
        }
        return readySince.size() > 1 ? readySince.get(1) : Times.NEVER;
    }
}
