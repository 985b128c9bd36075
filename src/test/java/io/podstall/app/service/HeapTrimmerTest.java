package io.podstall.app.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.MemoryUsage;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeapTrimmerTest {
    private static MemoryUsage using(long used) {
        return new MemoryUsage(40, used, 1000, 16_000);
    }

    @ParameterizedTest
    @CsvSource({"0,40,false", "0,41,true", "10,39,false", "100,100,false", "100,150,false", "100,151,true"})
    void theHeapMayFillItsInitialSizeOrOutgrowWhatWasAliveByHalf(long alive, long used, boolean overgrown) {
        assertThat(HeapTrimmer.isOvergrown(using(used), using(alive))).isEqualTo(overgrown);
    }
}
