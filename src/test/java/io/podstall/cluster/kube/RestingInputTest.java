package io.podstall.cluster.kube;

import static io.podstall.cluster.kube.RestingInput.BURST;
import static io.podstall.cluster.kube.RestingInput.REST;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A socket whose server sends at a steady rate for as long as there is room, on a clock of its own. */
class RestingInputTest {
    private static final int CAPACITY = 1 << 20;
    private static final long MILLISECOND = Duration.ofMillis(1).toNanos();

    private final List<Duration> rests = new ArrayList<>();
    private long now;
    private int bytesPerMillisecond;
    private int waiting;
    private long heldBackMillis;

    private final InputStream socket = new InputStream() {
        @Override
        public int read() {
            throw new UnsupportedOperationException();
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            if (waiting == 0) {
                pass(MILLISECOND);
            }
            int count = Math.min(length, waiting);
            waiting -= count;
            return count;
        }

        @Override
        public int available() {
            return waiting;
        }
    };

    private final RestingInput input = new RestingInput(socket, () -> CAPACITY, this::rest, () -> now);

    private void rest(long nanos) {
        rests.add(Duration.ofNanos(nanos));
        pass(nanos);
    }

    private void pass(long nanos) {
        for (long end = now + nanos; now < end; now += MILLISECOND) {
            heldBackMillis += waiting + bytesPerMillisecond > CAPACITY ? 1 : 0;
            waiting = Math.min(CAPACITY, waiting + bytesPerMillisecond);
        }
    }

    private void readFor(Duration duration) throws IOException {
        byte[] buffer = new byte[32 << 10];
        for (long end = now + duration.toNanos(); now < end; ) {
            assertThat(input.read(buffer, 0, buffer.length)).isPositive();
        }
    }

    @Test
    void aTrickleIsReadInBatchesWithOneRestBetweenThem() throws IOException {
        bytesPerMillisecond = 600;
        readFor(REST.multipliedBy(20));

        assertThat(rests).hasSize(20).containsOnly(REST);
        assertThat(heldBackMillis).isZero();
    }

    @Test
    void timeSpentOnABatchCountsAsRest() throws IOException {
        bytesPerMillisecond = 600;
        readFor(Duration.ofMillis(1));
        pass(40 * MILLISECOND);
        readFor(Duration.ofMillis(1));

        assertThat(rests).containsExactly(REST.minusMillis(40));
    }

    @Test
    void aFloodIsHeldBackForLittleOfTheTimeAndTheRestsComeBackAfterIt() throws IOException {
        bytesPerMillisecond = 100_000;
        readFor(Duration.ofSeconds(20));
        assertThat(heldBackMillis).isLessThan(20_000 / 7);

        bytesPerMillisecond = 600;
        readFor(BURST.plus(REST));
        rests.clear();
        readFor(REST.multipliedBy(10));
        assertThat(rests).hasSizeBetween(10, 11);
    }

    @Test
    void whatABufferHoldsIsHandedOnWithoutAnotherRest() throws IOException {
        bytesPerMillisecond = 600;
        InputStream buffered = new BufferedInputStream(input, 32 << 10);
        assertThat(buffered.read(new byte[100])).isEqualTo(100);
        pass(MILLISECOND);

        assertThat(buffered.read(new byte[8192])).isEqualTo(500);
        assertThat(rests).isEmpty();
    }
}
