package dev.pawl.flink.kit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

/** An exactly-once sink: a restore rolls its records back to the snapshot's. */
public final class Results extends Shared {
    private final String name;
    private final List<String> records = new ArrayList<>();
    private final List<String> trace = new ArrayList<>();
    private final AtomicInteger barriers = new AtomicInteger();
    private volatile boolean failingSnapshots;

    public Results(String name) {
        this.name = name;
    }

    public void collect(DataStream<String> stream) {
        stream.transform(name, Types.VOID, new Sink(this)).uid(name).setParallelism(1);
    }

    public synchronized List<String> records() {
        return List.copyOf(records);
    }

    /** Returns what has come since the last restore: "record@timestamp", "watermark 5", "end", "idle" or "active". */
    public synchronized List<String> trace() {
        return List.copyOf(trace);
    }

    /** Returns how many checkpoint and savepoint barriers have come. */
    public int barriers() {
        return barriers.get();
    }

    /** While set, snapshots fail in their asynchronous part, which aborts them and does not fail the task. */
    public void failSnapshots(boolean failing) {
        failingSnapshots = failing;
    }

    private synchronized void restore(Iterable<String> kept) {
        trace.clear();
        records.clear();
        kept.forEach(records::add);
    }

    private synchronized void add(StreamRecord<String> record) {
        records.add(record.getValue());
        note(record.getValue() + (record.hasTimestamp() ? "@" + record.getTimestamp() : ""));
    }

    private synchronized void note(String event) {
        trace.add(event);
    }

    private static final class Sink extends AbstractStreamOperator<Void>
            implements OneInputStreamOperator<String, Void> {
        private final Results results;
        private transient ListState<String> state;

        Sink(Results results) {
            this.results = results;
        }

        @Override
        public void initializeState(StateInitializationContext context) throws Exception {
            state = context.getOperatorStateStore().getListState(new ListStateDescriptor<>("records", Types.STRING));
            results.restore(state.get());
        }

        @Override
        public void snapshotState(StateSnapshotContext context) {
            results.barriers.incrementAndGet();
        }

        @Override
        public OperatorSnapshotFutures snapshotState(
                long checkpoint, long timestamp, CheckpointOptions options, CheckpointStreamFactory factory)
                throws Exception {
            OperatorSnapshotFutures snapshot = super.snapshotState(checkpoint, timestamp, options, factory);
            if (results.failingSnapshots) {
                snapshot.setOperatorStateRawFuture(new FutureTask<>(() -> {
                    throw new IOException("The test fails the snapshot");
                }));
            }
            return snapshot;
        }

        @Override
        public void processElement(StreamRecord<String> record) throws Exception {
            state.add(record.getValue());
            results.add(record);
        }

        @Override
        public void processWatermark(Watermark mark) {
            results.note(mark.getTimestamp() == Long.MAX_VALUE ? "end" : "watermark " + mark.getTimestamp());
        }

        @Override
        public void processWatermarkStatus(WatermarkStatus status) {
            if (status.isIdle() || status.equals(WatermarkStatus.ACTIVE)) {
                results.note(status.isIdle() ? "idle" : "active");
            }
        }
    }
}
