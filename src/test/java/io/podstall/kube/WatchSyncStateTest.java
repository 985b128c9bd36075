package io.podstall.kube;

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
        assertThat(syncState.blindness()).isEqualTo("still catching up on pods");
        syncState.delivered();
        millis += WatchSyncState.PAUSE.toMillis();
        assertThat(syncState.blindness()).isNull();
    }

    @Test
    void aRoutineRenewalIsNoBlindnessUnlessItDrags() {
        syncState.listing();
        syncState.watchBegan();
        syncState.watchEnded();
        millis += 100;
        assertThat(syncState.blindness()).isNull();
        millis += WatchSyncState.BRIEF.toMillis();
        assertThat(syncState.blindness()).isNotNull();
    }
}
