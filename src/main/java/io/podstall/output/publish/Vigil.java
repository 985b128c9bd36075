package io.podstall.output.publish;

import java.util.List;

/** @deprecated The released name of {@link ReadinessTracker}. */
@Deprecated
public final class Vigil {
    private final ReadinessTracker tracker = new ReadinessTracker(System::nanoTime);

    public Readiness readiness() {
        return tracker.readiness();
    }

    public void blind(List<NotSyncedReason> reasons) {
        tracker.notReady(reasons);
    }

    public void sighted() {
        tracker.ready();
    }
}
