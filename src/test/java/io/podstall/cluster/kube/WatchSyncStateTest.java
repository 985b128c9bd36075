package io.podstall.cluster.kube;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class WatchSyncStateTest {
    private long millis;
    private final WatchSyncState syncState = new WatchSyncState("pods", () -> TimeUnit.MILLISECONDS.toNanos(millis));

    @Test
    void aResumedWatchIsBlindUntilItsReplayPauses() {
        syncState.lost("cut");
        syncState.watchBegan();
        millis += 200;
        syncState.delivering();
        millis += 1000;
        assertThat(syncState.notSynced()).isEqualTo("still catching up on pods");
        syncState.delivered();
        millis += WatchSyncState.PAUSE.toMillis();
        assertThat(syncState.notSynced()).isNull();
    }

    @Test
    void aRoutineRenewalStaysSyncedUnlessItDrags() {
        syncState.listing();
        syncState.watchBegan();
        syncState.watchEnded();
        millis += 100;
        assertThat(syncState.notSynced()).isNull();
        millis += WatchSyncState.BRIEF.toMillis();
        assertThat(syncState.notSynced()).isNotNull();
    }
}
