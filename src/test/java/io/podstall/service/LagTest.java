package io.podstall.service;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static io.podstall.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.Change;
import io.podstall.model.ResourceKind;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LagTest {
    private long second;
    private final Lag lag = new Lag(() -> TimeUnit.SECONDS.toNanos(second));

    private boolean isReadyAt(long now, long judgedUntil) {
        second = now;
        lag.judgedUntil(at(judgedUntil), at(now));
        return lag.isCaughtUp();
    }

    @Test
    void itIsReadyOnceWhatWasWaitingIsJudgedThoughMoreKeepsComing() {
        assertThat(isReadyAt(5, 0)).isFalse();
        assertThat(isReadyAt(7, 4)).isFalse();
        assertThat(isReadyAt(8, 5)).isTrue();
        assertThat(lag.get()).hasSeconds(3);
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
        assertThat(lag.isOverLimit()).isTrue();
    }

    @Test
    void whatWaitedBehindAFullQueueIsDatedFromWhenItFilled() throws InterruptedException {
        AtomicReference<Instant> now = new AtomicReference<>(T0);
        ChangeQueue changes = new ChangeQueue(now::get, () -> {});
        Change change = new Change.ListEnds(ResourceKind.NODE);
        Thread reader =
                new Thread(() -> IntStream.range(0, ChangeQueue.CAPACITY + 2).forEach(i -> changes.accept(change)));
        reader.start();
        until(() -> reader.getState() == Thread.State.WAITING);
        now.set(at(60));
        changes.poll();
        changes.poll();
        reader.join();

        assertThat(Stream.generate(changes::poll).takeWhile(Objects::nonNull).map(ChangeQueue.Received::at))
                .hasSize(ChangeQueue.CAPACITY)
                .containsOnly(T0);
        changes.accept(change);
        assertThat(changes.poll().at()).isEqualTo(at(60));
    }
}
