package dev.pawl.flink.kit;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A replayable source of one partition, to which a test appends while the job runs. */
public final class Feed<T> extends Shared implements Source<T, Feed.Offset, Feed.Offset> {
    private final String name;
    private final Class<T> type;
    private final List<Consumer<ReaderOutput<T>>> events = new ArrayList<>();
    private CompletableFuture<Void> change = new CompletableFuture<>();
    private Boundedness boundedness = Boundedness.CONTINUOUS_UNBOUNDED;
    private boolean paused;
    private boolean ended;
    private boolean crashing;
    private int read;

    public Feed(String name, Class<T> type) {
        this.name = name;
        this.type = type;
    }

    public DataStream<T> in(StreamExecutionEnvironment env) {
        return env.fromSource(this, WatermarkStrategy.noWatermarks(), name, TypeInformation.of(type))
                .uid(name)
                .setParallelism(1);
    }

    public void add(T record) {
        change(() -> events.add(output -> output.collect(record)));
    }

    public void add(T record, long timestamp) {
        change(() -> events.add(output -> output.collect(record, timestamp)));
    }

    public void watermark(long time) {
        change(() -> events.add(output -> output.emitWatermark(new Watermark(time))));
    }

    public void idle() {
        change(() -> events.add(ReaderOutput::markIdle));
    }

    public void active() {
        change(() -> events.add(ReaderOutput::markActive));
    }

    public void end() {
        change(() -> ended = true);
    }

    /** Ends, and says so before the job starts. */
    public void bound() {
        boundedness = Boundedness.BOUNDED;
        end();
    }

    /** Emits nothing, replays included, until {@link #resume}. */
    public void pause() {
        change(() -> paused = true);
    }

    public void resume() {
        change(() -> paused = false);
    }

    /** Tells whether the current reader has emitted everything. */
    public synchronized boolean isRead() {
        return read == events.size();
    }

    /** Makes the reader throw, once. */
    public void crash() {
        change(() -> crashing = true);
    }

    @Override
    public Boundedness getBoundedness() {
        return boundedness;
    }

    @Override
    public SourceReader<T, Offset> createReader(SourceReaderContext context) {
        change(() -> read = 0);
        return new Reader();
    }

    @Override
    public SplitEnumerator<Offset, Offset> createEnumerator(SplitEnumeratorContext<Offset> context) {
        return new NothingToAssign();
    }

    @Override
    public SplitEnumerator<Offset, Offset> restoreEnumerator(SplitEnumeratorContext<Offset> context, Offset state) {
        return new NothingToAssign();
    }

    @Override
    public SimpleVersionedSerializer<Offset> getSplitSerializer() {
        return new OffsetSerializer();
    }

    @Override
    public SimpleVersionedSerializer<Offset> getEnumeratorCheckpointSerializer() {
        return new OffsetSerializer();
    }

    private void change(Runnable work) {
        CompletableFuture<Void> awaited;
        synchronized (this) {
            work.run();
            awaited = change;
            change = new CompletableFuture<>();
        }
        awaited.complete(null);
    }

    /** How many events have been read. */
    public static final class Offset implements SourceSplit {
        private final int next;

        Offset(int next) {
            this.next = next;
        }

        @Override
        public String splitId() {
            return "only";
        }
    }

    private final class Reader implements SourceReader<T, Offset> {
        private int next;
        private CompletableFuture<Void> available = CompletableFuture.completedFuture(null);

        @Override
        public InputStatus pollNext(ReaderOutput<T> output) {
            Consumer<ReaderOutput<T>> event;
            synchronized (Feed.this) {
                if (crashing) {
                    crashing = false;
                    throw new IllegalStateException("The test crashes the job");
                }
                if (paused || next >= events.size()) {
                    read = next;
                    available = change;
                    return ended && !paused ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
                }
                event = events.get(next++);
            }
            event.accept(output);
            return InputStatus.MORE_AVAILABLE;
        }

        @Override
        public CompletableFuture<Void> isAvailable() {
            return available;
        }

        @Override
        public List<Offset> snapshotState(long checkpoint) {
            return List.of(new Offset(next));
        }

        @Override
        public void addSplits(List<Offset> restored) {
            next = restored.get(0).next;
        }

        @Override
        public void start() {}

        @Override
        public void notifyNoMoreSplits() {}

        @Override
        public void close() {}
    }

    private static final class NothingToAssign implements SplitEnumerator<Offset, Offset> {
        @Override
        public Offset snapshotState(long checkpoint) {
            return new Offset(0);
        }

        @Override
        public void start() {}

        @Override
        public void handleSplitRequest(int subtask, String host) {}

        @Override
        public void addSplitsBack(List<Offset> splits, int subtask) {}

        @Override
        public void addReader(int subtask) {}

        @Override
        public void close() {}
    }

    private static final class OffsetSerializer implements SimpleVersionedSerializer<Offset> {
        @Override
        public int getVersion() {
            return 1;
        }

        @Override
        public byte[] serialize(Offset offset) {
            return ByteBuffer.allocate(Integer.BYTES).putInt(offset.next).array();
        }

        @Override
        public Offset deserialize(int version, byte[] bytes) {
            return new Offset(ByteBuffer.wrap(bytes).getInt());
        }
    }
}
