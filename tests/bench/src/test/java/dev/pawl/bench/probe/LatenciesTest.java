package dev.pawl.bench.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;

class LatenciesTest {
    private final Latencies latencies = new Latencies();

    @Test
    void percentilesAreExactToOnePercent() {
        for (long millis = 1; millis <= 1_000; millis++) {
            latencies.add(millis * 1_000_000);
        }
        assertThat(latencies.percentileMillis(50)).isCloseTo(500, withinPercentage(1));
        assertThat(latencies.percentileMillis(99)).isCloseTo(990, withinPercentage(1));
    }

    @Test
    void extremeValuesHaveBuckets() {
        latencies.add(0);
        latencies.add(Long.MAX_VALUE);
        assertThat(latencies.percentileMillis(50)).isLessThan(0.001);
        assertThat(latencies.percentileMillis(99)).isCloseTo(Long.MAX_VALUE / 1e6, withinPercentage(1));
    }
}
