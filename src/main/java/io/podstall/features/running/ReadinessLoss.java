package io.podstall.features.running;

import io.podstall.model.objects.Pod;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * How much of its readiness one workload has lost.
 *
 * @param lost the pods that had been Ready and are not, other than those that handed over
 * @param handedOver the UIDs of the pods in whose place another became Ready
 * @param ofMostSince since when half or more have been lost; {@link Times#NEVER} if fewer are
 * @param settledAt the last change that may have begun a handover which has yet to end
 */
record ReadinessLoss(int lost, int ready, Set<String> handedOver, Instant ofMostSince, Instant settledAt) {
    static final ReadinessLoss NONE = new ReadinessLoss(0, 0, Set.of(), Times.NEVER, Times.UNKNOWN);

    /** Probes notice the same change up to this far apart. */
    private static final Duration TOGETHER = Duration.ofMinutes(1);

    private static final Duration HANDOVER = Duration.ofMinutes(2);
    private static final Duration LONGER_THAN_A_START = Duration.ofMinutes(5);

    /** A quorum has seven members at most, and nothing else that elects a leader needs as many. */
    static final int MAX_STANDBYS = 6;

    /**
     * One pod that is Ready, or had been.
     *
     * @param lostAt when it last stopped being Ready, if that is known
     */
    record Replica(Pod pod, Instant lostAt, boolean wasSeenToHandOver) {
        private Instant readySince() {
            return pod.status().readinessChangedAt();
        }

        /** It went down with the other and stayed down for a while, so it is Ready in its own place. */
        private boolean recoveredBeside(Replica other) {
            return areClose(lostAt, other.lostAt)
                    && readySince().isAfter(Times.latest(lostAt, other.lostAt).plus(TOGETHER.dividedBy(2)));
        }

        /** An heir became Ready just then. The only Ready pod may also be a later heir, if anything shows that this workload has leaders. */
        private boolean tookOverFrom(Replica other, boolean isOnlyReadyPod) {
            boolean justThen = readySince().isBefore(other.lostAt.plus(HANDOVER))
                    && (isOnlyReadyPod || pod.createdAt().isBefore(other.lostAt));
            boolean later = isOnlyReadyPod && (other.wasSeenToHandOver || stoodBy());
            return readySince().isAfter(other.lostAt.minus(TOGETHER)) && (justThen || later) && !recoveredBeside(other);
        }

        private boolean stoodBy() {
            return readySince().isAfter(pod.beganAt().plus(LONGER_THAN_A_START));
        }
    }

    /** The pods are those of every revision. */
    static ReadinessLoss of(List<Pod> pods, Function<Pod, Replica> replicaOf) {
        List<Replica> all = pods.stream()
                .filter(pod -> pod.deletion() == null)
                .map(replicaOf)
                .toList();
        List<Replica> ready =
                all.stream().filter(replica -> replica.pod().isReady()).toList();
        List<Replica> unready = all.stream()
                .filter(replica -> !replica.pod().isReady() && Times.isKnown(replica.lostAt()))
                .toList();
        if (unready.isEmpty()) {
            return NONE;
        }
        boolean mayElect = unready.size() <= MAX_STANDBYS
                && !unready.get(0).pod().workload().isDaemonSet();
        Set<String> handedOver = unready.stream()
                .filter(replica -> mayElect && hasHeir(replica, unready, ready))
                .map(replica -> replica.pod().uid())
                .collect(Collectors.toUnmodifiableSet());
        List<Instant> losses = unready.stream()
                .filter(replica -> !handedOver.contains(replica.pod().uid()))
                .map(Replica::lostAt)
                .sorted()
                .toList();
        boolean ledInTurn = mayElect && unready.stream().allMatch(replica -> lostTogether(replica, unready) == 1);
        int half = (losses.size() + ready.size() + 1) / 2;
        return new ReadinessLoss(
                losses.size(),
                ready.size(),
                handedOver,
                losses.size() >= half ? losses.get(half - 1) : Times.NEVER,
                ledInTurn && ready.isEmpty() ? lastChangeOf(pods) : Times.UNKNOWN);
    }

    /** Pods that stopped being Ready together had been Ready together, and one heir stands in for only one of them. */
    private static boolean hasHeir(Replica former, List<Replica> unready, List<Replica> ready) {
        return ready.stream()
                        .filter(heir -> heir.tookOverFrom(former, ready.size() == 1))
                        .count()
                >= lostTogether(former, unready);
    }

    private static long lostTogether(Replica one, List<Replica> unready) {
        return unready.stream()
                .filter(other -> areClose(other.lostAt(), one.lostAt()))
                .count();
    }

    private static boolean areClose(Instant one, Instant other) {
        return Duration.between(one, other).abs().compareTo(TOGETHER) <= 0;
    }

    private static Instant lastChangeOf(List<Pod> pods) {
        return pods.stream()
                .map(pod -> Times.latest(
                        pod.createdAt(),
                        pod.status().readinessChangedAt(),
                        pod.deletion() == null ? Times.UNKNOWN : pod.deletion().requestedAt()))
                .reduce(Times.UNKNOWN, Times::latest);
    }

    boolean isOfMost() {
        return !ofMostSince.equals(Times.NEVER);
    }

    /** Continues a sentence about one of the pods. */
    String describe() {
        return lost == 0 || lost + ready == 1
                ? ""
                : "; of its workload's " + (lost + ready) + " pods that had been Ready, " + lost
                        + (lost == 1 ? " is" : " are") + " not";
    }
}
