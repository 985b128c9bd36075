package io.podstall.app.service;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static io.podstall.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.objects.Change;
import io.podstall.model.objects.ResourceKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChangeQueueTest {
    @Test
    void everyChangeWakesTheLoopSoonAndAFullBatchAtOnce() {
        List<String> wakes = new ArrayList<>();
        ChangeQueue changes = new ChangeQueue(() -> T0, () -> wakes.add("now"), () -> wakes.add("soon"));
        IntStream.range(0, ChangeQueue.BATCH).forEach(i -> changes.accept(new Change.ListEnds(ResourceKind.NODE)));

        assertThat(wakes).hasSize(ChangeQueue.BATCH).endsWith("soon", "now").containsOnlyOnce("now");
    }

    @Test
    void whatWaitedBehindAFullQueueIsDatedFromWhenItFilled() throws InterruptedException {
        AtomicReference<Instant> now = new AtomicReference<>(T0);
        ChangeQueue changes = new ChangeQueue(now::get, () -> {}, () -> {});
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
