package io.podstall.output.publish;

import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides whether the process is ready, and logs each change once. The agent reports that outright. The engine reports
 * its progress on each turn, and is ready once it is current and has caught up. One thread writes; any may read.
 */
public final class ReadinessTracker {
    private static final Logger LOG = LoggerFactory.getLogger(ReadinessTracker.class);
    private static final int MAX_REMEMBERED = 16;
    private static final Duration MAX_LAG = Duration.ofSeconds(10);
    private static final String BEHIND =
            "podstall is more than " + Times.format(MAX_LAG) + " behind the cluster's changes";

    private final LongSupplier nanoClock;
    private final Set<String> faultsLogged = new HashSet<>();
    private volatile Readiness readiness = new Readiness(false, List.of("starting"));

    /** On the monotonic clock, so that the lag grows by itself should the event loop stop. */
    private volatile long concludedAt;

    private boolean current;
    private boolean caughtUp;
    private Instant goal = Times.NEVER;

    public ReadinessTracker(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
        this.concludedAt = nanoClock.getAsLong();
    }

    /** As last reported. */
    public Readiness readiness() {
        return readiness;
    }

    /** Also notices an event loop that has stopped, and so cannot report it. */
    public Readiness readinessUnlessFrozen(long publishDueNanos) {
        Readiness last = readiness;
        boolean frozen = isLagging() || nanoClock.getAsLong() - publishDueNanos > MAX_LAG.toNanos();
        return last.isReady() && frozen ? new Readiness(true, List.of(BEHIND)) : last;
    }

    /** How old the engine's conclusions are. */
    public Duration lag() {
        return Duration.ofNanos(nanoClock.getAsLong() - concludedAt);
    }

    private boolean isLagging() {
        return lag().compareTo(MAX_LAG) > 0;
    }

    /** Returns whether the engine is current, which it becomes once all that a synced source delivered is applied. */
    public boolean updateCurrent(boolean sourceSynced, boolean allApplied) {
        current = sourceSynced && (current || allApplied);
        if (!current) {
            caughtUp = false;
            goal = Times.NEVER;
        }
        return current;
    }

    /** Only while current. Returns whether the next {@link #report} will turn it ready. */
    public boolean updateProgress(Instant judged, Instant now) {
        concludedAt = nanoClock.getAsLong()
                - Duration.between(Times.earliest(judged, now), now).toNanos();
        // Under load the work is never all done. It is enough to have done what was waiting when the trouble ended.
        goal = isLagging() ? now : Times.earliest(goal, now);
        caughtUp = !isLagging() && (caughtUp || !judged.isBefore(goal));
        return caughtUp && !readiness.isReady();
    }

    /** Ends a turn of the engine. */
    public void report(List<NotSyncedReason> ofSource) {
        if (!ofSource.isEmpty()) {
            notReady(ofSource);
        } else if (caughtUp) {
            ready();
        } else if (readiness.isReady() || readiness.notSynced().contains(BEHIND)) {
            notReady(List.of(new NotSyncedReason(BEHIND, true)));
        } else {
            notReady(List.of(new NotSyncedReason("still judging what was listed or replayed", false)));
        }
    }

    public void notReady(List<NotSyncedReason> reasons) {
        for (NotSyncedReason notSynced : reasons) {
            if (notSynced.fault() && faultsLogged.size() < MAX_REMEMBERED && faultsLogged.add(notSynced.reason())) {
                LOG.warn("not ready, and trying again: {}", notSynced.reason());
            }
        }
        readiness = new Readiness(
                readiness.everReady(),
                reasons.stream().map(NotSyncedReason::reason).distinct().toList());
    }

    public void ready() {
        if (readiness.isReady()) {
            return;
        }
        if (!readiness.everReady() || !faultsLogged.isEmpty()) {
            LOG.info("ready: in step with the cluster");
        }
        faultsLogged.clear();
        readiness = new Readiness(true, List.of());
    }
}
