package io.podstall.app.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class WrittenEventTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    @Test
    void isWrittenAgainSoonAfterItsAdviceChanges() {
        assertThat(secondsOfWrites(60, second -> second < 20 ? "search the log" : "shipper holds it"))
                .containsExactly(20);
    }

    @Test
    void isRenewedBeforeItExpires() {
        assertThat(secondsOfWrites(4000, second -> "search the log")).containsExactly(1800, 3600);
    }

    @Test
    void isWrittenEverMoreRarelyWhileItsAdviceKeepsChanging() {
        assertThat(secondsOfWrites(7000, second -> "PID " + second + " holds it"))
                .containsExactly(5, 15, 35, 75, 155, 315, 635, 1275, 2555, 4355, 6155);
    }

    private static List<Integer> secondsOfWrites(int until, IntFunction<String> advice) {
        List<Integer> writes = new ArrayList<>();
        WrittenEvent event = WrittenEvent.first(advice.apply(0), START);
        for (int second = 1; second < until; second++) {
            Instant now = START.plusSeconds(second);
            if (event.isDue(advice.apply(second), now)) {
                event = event.next(advice.apply(second), now);
                writes.add(second);
            }
        }
        return writes;
    }
}
