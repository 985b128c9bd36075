package io.podstall.output.publish;

import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ReadinessTrackerTest {
    private long second;
    private final ReadinessTracker tracker = new ReadinessTracker(() -> TimeUnit.SECONDS.toNanos(second));

    private boolean isReadyAt(long now, long judgedUntil) {
        second = now;
        tracker.updateCurrent(true, true);
        tracker.updateProgress(at(judgedUntil), at(now));
        tracker.report(List.of());
        return tracker.readiness().isReady();
    }

    @Test
    void itIsReadyOnceWhatWasWaitingIsJudgedThoughMoreKeepsComing() {
        assertThat(isReadyAt(5, 0)).isFalse();
        assertThat(isReadyAt(7, 4)).isFalse();
        assertThat(isReadyAt(8, 5)).isTrue();
        assertThat(tracker.lag()).hasSeconds(3);
    }

    @Test
    void pastTheLimitItMustWorkOffTheBacklogAndNotJustDipUnder() {
        assertThat(List.of(isReadyAt(0, 0), isReadyAt(10, 0), isReadyAt(11, 0), isReadyAt(12, 3), isReadyAt(13, 11)))
                .containsExactly(true, true, false, false, true);
    }

    @Test
    void itGrowsByItselfOnceTheEventLoopStops() {
        isReadyAt(0, 0);
        second = 11;
        assertThat(tracker.readinessUnlessFrozen(TimeUnit.SECONDS.toNanos(second))
                        .notSynced())
                .singleElement()
                .asString()
                .contains("behind");
    }

    @Test
    void itIsCurrentOnlyOnceAllThatASyncedSourceDeliveredIsApplied() {
        assertThat(List.of(
                        tracker.updateCurrent(true, false),
                        tracker.updateCurrent(true, true),
                        tracker.updateCurrent(true, false),
                        tracker.updateCurrent(false, true)))
                .containsExactly(false, true, true, false);
    }
}
