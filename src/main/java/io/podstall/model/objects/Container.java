package io.podstall.model.objects;

import io.podstall.model.objects.ContainerState.Running;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.util.Times;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A container's spec joined with its status.
 *
 * @param restart the policy in force, from the container's own settings and its pod's
 * @param previous how its previous instance ended
 * @param startedSidecar it is a sidecar that has passed its startup probe, so no other container waits for it
 */
public record Container(
        String name,
        String image,
        boolean init,
        Restart restart,
        ContainerState state,
        @Nullable Terminated previous,
        boolean startedSidecar,
        ContainerDetail detail) {

    public enum Restart {
        ALWAYS,
        ON_FAILURE,
        /** No rule restarts it for how it has ended, but one may have before, and another container's still can. */
        ONLY_BY_RULE,
        NEVER
    }

    public boolean isRunning() {
        return state instanceof Running;
    }

    /** Its present instance runs, or ran. */
    public boolean hasStarted() {
        return isRunning() || (state instanceof Terminated ended && ended.ran());
    }

    public boolean mayRestartAfter(Terminated ended) {
        return restart == Restart.ALWAYS || (restart == Restart.ON_FAILURE && ended.exitCode() != 0);
    }

    public Instant finishedAt() {
        return state instanceof Terminated ended ? ended.finishedAt() : Times.UNKNOWN;
    }

    /** How it last ended, whether or not it has been restarted since. */
    public @Nullable Terminated lastRun() {
        return state instanceof Terminated ended ? ended : previous;
    }

    /** The newest time in its status. */
    Instant latestTime() {
        return Times.latest(
                finishedAt(), detail.runningSince(), previous == null ? Times.UNKNOWN : previous.finishedAt());
    }
}
