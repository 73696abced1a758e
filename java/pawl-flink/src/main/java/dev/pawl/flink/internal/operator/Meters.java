package dev.pawl.flink.internal.operator;

import dev.pawl.PawlException;
import dev.pawl.internal.engine.Engine;
import dev.pawl.internal.engine.Stats;
import java.util.function.IntSupplier;
import java.util.function.ToLongFunction;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Histogram;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.metrics.DescriptiveStatisticsHistogram;

/** The operator's metrics, in the group {@code pawl}. */
final class Meters {
    private static final int LATENCY_SAMPLES = 1_024;

    final Counter droppedRepeats;
    final Counter droppedReplays;
    final Counter unmatchedReplays;
    final Counter droppedSignals;
    final Counter failed;
    final Histogram commitLatency;

    private final MetricGroup group;

    Meters(MetricGroup operator) {
        group = operator.addGroup("pawl");
        droppedRepeats = group.counter("droppedRepeats");
        droppedReplays = group.counter("droppedReplays");
        unmatchedReplays = group.counter("unmatchedReplays");
        droppedSignals = group.counter("droppedSignals");
        failed = group.counter("failed");
        commitLatency = group.histogram("commitLatencyMicros", new DescriptiveStatisticsHistogram(LATENCY_SAMPLES));
    }

    void watch(Engine engine, IntSupplier held, IntSupplier waiting) {
        group.gauge("inFlight", (Gauge<Integer>) held::getAsInt);
        group.gauge("waiting", (Gauge<Integer>) waiting::getAsInt);
        watch(engine, "callsInFlight", Stats::inFlight);
        watch(engine, "started", Stats::started);
        watch(engine, "replayed", Stats::replayed);
        watch(engine, "reconciled", Stats::reconciled);
        watch(engine, "unknown", Stats::unknown);
        watch(engine, "orphaned", Stats::orphaned);
        watch(engine, "commits", Stats::syncs);
        watch(engine, "journalBytes", Stats::journalBytes);
    }

    private void watch(Engine engine, String name, ToLongFunction<Stats> figure) {
        group.gauge(name, new Gauge<Long>() {
            private volatile long last;

            @Override
            public Long getValue() {
                try {
                    last = figure.applyAsLong(engine.stats());
                    return last;
                } catch (PawlException stopped) {
                    return last;
                }
            }
        });
    }
}
