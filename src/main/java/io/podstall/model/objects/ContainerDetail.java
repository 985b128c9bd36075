package io.podstall.model.objects;

import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;

/**
 * What else is kept of a container that waits, has lately crashed, or runs and is not ready. Of the others only the restarts are.
 *
 * @param sidecar it is an init container that runs beside the others
 * @param unready it runs, and its status says that it is not ready
 */
public record ContainerDetail(
        boolean sidecar,
        boolean unready,
        int restarts,
        Instant runningSince,
        Probes probes,
        boolean hasPostStartHook,
        MemoryLimit memoryLimit) {
    public static final ContainerDetail NONE =
            new ContainerDetail(false, false, 0, Times.UNKNOWN, Probes.NONE, false, MemoryLimit.NONE);

    /** After a run of this length, only a container that has often been restarted can be in a loop. */
    public static final Duration LONG_RUN = Duration.ofHours(1);

    /** After a run of this length, however it ended, a container is in no loop. */
    public static final Duration LONGEST_LOOP = Duration.ofHours(12);

    public static ContainerDetail restarted(boolean sidecar, int restarts) {
        return new ContainerDetail(sidecar, false, restarts, Times.UNKNOWN, Probes.NONE, false, MemoryLimit.NONE);
    }
}
