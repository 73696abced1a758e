package dev.pawl.bench.embedded;

import dev.pawl.RuntimeStats;
import dev.pawl.bench.probe.Metric;
import dev.pawl.bench.probe.Reading;
import dev.pawl.internal.engine.Stats;

/** A runtime's syncs and JNI crossings. The latter are all that the benchmarks take from outside the public API. */
final class Costs {

    private final long syncs;
    private final long crossings;

    private Costs(long syncs, long crossings) {
        this.syncs = syncs;
        this.crossings = crossings;
    }

    static Costs of(RuntimeStats stats) {
        return new Costs(stats.syncs(), ((Stats) stats).crossings());
    }

    Costs since(Costs earlier) {
        return new Costs(syncs - earlier.syncs, crossings - earlier.crossings);
    }

    Reading addTo(Reading reading, long calls) {
        return reading.with(Metric.SYNCS_PER_CALL, (double) syncs / calls)
                .with(Metric.CROSSINGS_PER_CALL, (double) crossings / calls);
    }
}
