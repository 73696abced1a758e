// Written by ./dev messages from the Rust types of these names, which have the comments.
package dev.pawl.internal.wire;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

@SuppressWarnings({"doclint", "missing-explicit-ctor"})
public final class LogMessages {
    private LogMessages() {}

    public abstract static class FileOperation implements Message {
        public enum Tag {
            LIST_DIRECTORY,
            READ,
            MEASURE,
            WRITE,
            WRITE_SEGMENT,
            APPEND_SEGMENT,
            SYNC,
            DELETE,
            IMPORT
        }

        public final Tag tag;

        private FileOperation(Tag tag) {
            this.tag = tag;
        }

        public static FileOperation read(WireReader in) {
            switch (in.u32()) {
                case 0:
                    return new ListDirectory(in.text());
                case 1:
                    return new Read(in.text());
                case 2:
                    return new Measure(in.text());
                case 3:
                    return new Write(in.text(), in.bytes());
                case 4:
                    return new WriteSegment(in.text());
                case 5:
                    return new AppendSegment(in.text(), in.u64(), in.bytes());
                case 6:
                    return new Sync(in.text());
                case 7:
                    return new Delete(in.text(), in.flag());
                case 8:
                    return new Import(in.list(same0 -> LogMessages.SegmentImport.read(in)));
                default:
                    throw new IllegalArgumentException("No FileOperation has this number");
            }
        }

        public static final class ListDirectory extends FileOperation {
            public final String directory;

            public ListDirectory(String directory) {
                super(Tag.LIST_DIRECTORY);
                this.directory = directory;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(0);
                out.text(this.directory);
                return out;
            }
        }

        public static final class Read extends FileOperation {
            public final String path;

            public Read(String path) {
                super(Tag.READ);
                this.path = path;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(1);
                out.text(this.path);
                return out;
            }
        }

        public static final class Measure extends FileOperation {
            public final String path;

            public Measure(String path) {
                super(Tag.MEASURE);
                this.path = path;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(2);
                out.text(this.path);
                return out;
            }
        }

        public static final class Write extends FileOperation {
            public final String path;
            public final byte[] bytes;

            public Write(String path, byte[] bytes) {
                super(Tag.WRITE);
                this.path = path;
                this.bytes = bytes;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(3);
                out.text(this.path);
                out.bytes(this.bytes);
                return out;
            }
        }

        public static final class WriteSegment extends FileOperation {
            public final String path;

            public WriteSegment(String path) {
                super(Tag.WRITE_SEGMENT);
                this.path = path;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(4);
                out.text(this.path);
                return out;
            }
        }

        public static final class AppendSegment extends FileOperation {
            public final String path;
            public final long offset;
            public final byte[] header;

            public AppendSegment(String path, long offset, byte[] header) {
                super(Tag.APPEND_SEGMENT);
                this.path = path;
                this.offset = offset;
                this.header = header;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(5);
                out.text(this.path);
                out.u64(this.offset);
                out.bytes(this.header);
                return out;
            }
        }

        public static final class Sync extends FileOperation {
            public final String path;

            public Sync(String path) {
                super(Tag.SYNC);
                this.path = path;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(6);
                out.text(this.path);
                return out;
            }
        }

        public static final class Delete extends FileOperation {
            public final String path;
            public final boolean recursive;

            public Delete(String path, boolean recursive) {
                super(Tag.DELETE);
                this.path = path;
                this.recursive = recursive;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(7);
                out.text(this.path);
                out.flag(this.recursive);
                return out;
            }
        }

        public static final class Import extends FileOperation {
            public final List<LogMessages.SegmentImport> segments;

            public Import(List<LogMessages.SegmentImport> segments) {
                super(Tag.IMPORT);
                this.segments = segments;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(8);
                out.list(this.segments, item0 -> item0.writeTo(out));
                return out;
            }
        }
    }

    public abstract static class FileResult implements Message {
        public enum Tag {
            DONE,
            NAMES,
            BYTES,
            LENGTH,
            UNDECODABLE
        }

        public final Tag tag;

        private FileResult(Tag tag) {
            this.tag = tag;
        }

        public static FileResult read(WireReader in) {
            switch (in.u32()) {
                case 0:
                    return new Done();
                case 1:
                    return new Names(in.list(same0 -> in.text()));
                case 2:
                    return new Bytes(in.bytes());
                case 3:
                    return new Length(in.u64());
                case 4:
                    return new Undecodable(in.text(), in.text());
                default:
                    throw new IllegalArgumentException("No FileResult has this number");
            }
        }

        public static final class Done extends FileResult {
            public Done() {
                super(Tag.DONE);
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(0);
                return out;
            }
        }

        public static final class Names extends FileResult {
            public final List<String> names;

            public Names(List<String> names) {
                super(Tag.NAMES);
                this.names = names;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(1);
                out.list(this.names, item0 -> out.text(item0));
                return out;
            }
        }

        public static final class Bytes extends FileResult {
            public final byte[] bytes;

            public Bytes(byte[] bytes) {
                super(Tag.BYTES);
                this.bytes = bytes;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(2);
                out.bytes(this.bytes);
                return out;
            }
        }

        public static final class Length extends FileResult {
            public final long length;

            public Length(long length) {
                super(Tag.LENGTH);
                this.length = length;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(3);
                out.u64(this.length);
                return out;
            }
        }

        public static final class Undecodable extends FileResult {
            public final String path;
            public final String reason;

            public Undecodable(String path, String reason) {
                super(Tag.UNDECODABLE);
                this.path = path;
                this.reason = reason;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(4);
                out.text(this.path);
                out.text(this.reason);
                return out;
            }
        }
    }

    public abstract static class LogAnswer implements Message {
        public enum Tag {
            PERFORM,
            REFUSED,
            FOUND,
            BEGUN,
            TAKEN_OVER,
            COMMITTED,
            SEGMENTS,
            DONE
        }

        public final Tag tag;

        private LogAnswer(Tag tag) {
            this.tag = tag;
        }

        public static LogAnswer read(WireReader in) {
            switch (in.u32()) {
                case 0:
                    return new Perform(in.list(same0 -> LogMessages.FileOperation.read(in)));
                case 1:
                    return new Refused(in.text());
                case 2:
                    return new Found(in.flag());
                case 3:
                    return new Begun(in.text(), in.u64(), in.flag());
                case 4:
                    return new TakenOver(in.list(same0 -> in.text()));
                case 5:
                    return new Committed(in.flag() ? LogMessages.Series.read(in) : null);
                case 6:
                    return new Segments(in.list(same0 -> in.bytes()));
                case 7:
                    return new Done();
                default:
                    throw new IllegalArgumentException("No LogAnswer has this number");
            }
        }

        public static final class Perform extends LogAnswer {
            public final List<LogMessages.FileOperation> operations;

            public Perform(List<LogMessages.FileOperation> operations) {
                super(Tag.PERFORM);
                this.operations = operations;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(0);
                out.list(this.operations, item0 -> item0.writeTo(out));
                return out;
            }
        }

        public static final class Refused extends LogAnswer {
            public final String message;

            public Refused(String message) {
                super(Tag.REFUSED);
                this.message = message;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(1);
                out.text(this.message);
                return out;
            }
        }

        public static final class Found extends LogAnswer {
            public final boolean exists;

            public Found(boolean exists) {
                super(Tag.FOUND);
                this.exists = exists;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(2);
                out.flag(this.exists);
                return out;
            }
        }

        public static final class Begun extends LogAnswer {
            public final String writer;
            public final long epoch;
            public final boolean createdLog;

            public Begun(String writer, long epoch, boolean createdLog) {
                super(Tag.BEGUN);
                this.writer = writer;
                this.epoch = epoch;
                this.createdLog = createdLog;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(3);
                out.text(this.writer);
                out.u64(this.epoch);
                out.flag(this.createdLog);
                return out;
            }
        }

        public static final class TakenOver extends LogAnswer {
            public final List<String> unfinishedSegments;

            public TakenOver(List<String> unfinishedSegments) {
                super(Tag.TAKEN_OVER);
                this.unfinishedSegments = unfinishedSegments;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(4);
                out.list(this.unfinishedSegments, item0 -> out.text(item0));
                return out;
            }
        }

        public static final class Committed extends LogAnswer {
            public final LogMessages.@Nullable Series series;

            public Committed(LogMessages.@Nullable Series series) {
                super(Tag.COMMITTED);
                this.series = series;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(5);
                out.flag(this.series != null);
                if (this.series != null) this.series.writeTo(out);
                return out;
            }
        }

        public static final class Segments extends LogAnswer {
            public final List<byte[]> segments;

            public Segments(List<byte[]> segments) {
                super(Tag.SEGMENTS);
                this.segments = segments;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(6);
                out.list(this.segments, item0 -> out.bytes(item0));
                return out;
            }
        }

        public static final class Done extends LogAnswer {
            public Done() {
                super(Tag.DONE);
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(7);
                return out;
            }
        }
    }

    public static final class LogCut implements Message {
        public final String log;
        public final String writer;
        public final long position;
        public final boolean savepoint;

        public LogCut(String log, String writer, long position, boolean savepoint) {
            this.log = log;
            this.writer = writer;
            this.position = position;
            this.savepoint = savepoint;
        }

        @Override
        public WireWriter writeTo(WireWriter out) {
            out.text(this.log);
            out.text(this.writer);
            out.u64(this.position);
            out.flag(this.savepoint);
            return out;
        }

        public static LogCut read(WireReader in) {
            return new LogCut(in.text(), in.text(), in.u64(), in.flag());
        }
    }

    public static final class LogRequest implements Message {
        public final String log;
        public final LogMessages.LogTask task;
        public final List<LogMessages.FileResult> results;

        public LogRequest(String log, LogMessages.LogTask task, List<LogMessages.FileResult> results) {
            this.log = log;
            this.task = task;
            this.results = results;
        }

        @Override
        public WireWriter writeTo(WireWriter out) {
            out.text(this.log);
            this.task.writeTo(out);
            out.list(this.results, item0 -> item0.writeTo(out));
            return out;
        }

        public static LogRequest read(WireReader in) {
            return new LogRequest(in.text(), LogMessages.LogTask.read(in), in.list(same0 -> LogMessages.FileResult.read(in)));
        }
    }

    public abstract static class LogTask implements Message {
        public enum Tag {
            FIND,
            INSPECT,
            BEGIN,
            TAKE_OVER,
            COMMIT,
            CHECK_FENCE,
            CLEAN_UP,
            SPLIT
        }

        public final Tag tag;

        private LogTask(Tag tag) {
            this.tag = tag;
        }

        public static LogTask read(WireReader in) {
            switch (in.u32()) {
                case 0:
                    return new Find();
                case 1:
                    return new Inspect(in.u32(), in.u32(), in.list(same0 -> LogMessages.LogCut.read(in)));
                case 2:
                    return new Begin(in.u32(), in.u32(), in.u64(), in.list(same0 -> LogMessages.LogCut.read(in)));
                case 3:
                    return new TakeOver(in.text(), in.list(same0 -> LogMessages.LogCut.read(in)));
                case 4:
                    return new Commit(in.text(), in.u64(), in.u64(), in.u64(), in.u32(), in.flag(), in.flag() ? LogMessages.Series.read(in) : null);
                case 5:
                    return new CheckFence(in.text());
                case 6:
                    return new CleanUp(in.text(), in.u64(), in.u64(), in.flag());
                case 7:
                    return new Split(in.bytes(), in.u64(), in.u64());
                default:
                    throw new IllegalArgumentException("No LogTask has this number");
            }
        }

        public static final class Find extends LogTask {
            public Find() {
                super(Tag.FIND);
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(0);
                return out;
            }
        }

        public static final class Inspect extends LogTask {
            public final int firstGroup;
            public final int lastGroup;
            public final List<LogMessages.LogCut> restored;

            public Inspect(int firstGroup, int lastGroup, List<LogMessages.LogCut> restored) {
                super(Tag.INSPECT);
                this.firstGroup = firstGroup;
                this.lastGroup = lastGroup;
                this.restored = restored;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(1);
                out.u32(this.firstGroup);
                out.u32(this.lastGroup);
                out.list(this.restored, item0 -> item0.writeTo(out));
                return out;
            }
        }

        public static final class Begin extends LogTask {
            public final int firstGroup;
            public final int lastGroup;
            public final long nonce;
            public final List<LogMessages.LogCut> restored;

            public Begin(int firstGroup, int lastGroup, long nonce, List<LogMessages.LogCut> restored) {
                super(Tag.BEGIN);
                this.firstGroup = firstGroup;
                this.lastGroup = lastGroup;
                this.nonce = nonce;
                this.restored = restored;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(2);
                out.u32(this.firstGroup);
                out.u32(this.lastGroup);
                out.u64(this.nonce);
                out.list(this.restored, item0 -> item0.writeTo(out));
                return out;
            }
        }

        public static final class TakeOver extends LogTask {
            public final String writer;
            public final List<LogMessages.LogCut> restored;

            public TakeOver(String writer, List<LogMessages.LogCut> restored) {
                super(Tag.TAKE_OVER);
                this.writer = writer;
                this.restored = restored;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(3);
                out.text(this.writer);
                out.list(this.restored, item0 -> item0.writeTo(out));
                return out;
            }
        }

        public static final class Commit extends LogTask {
            public final String writer;
            public final long from;
            public final long to;
            public final long length;
            public final int retry;
            public final boolean canAppend;
            public final LogMessages.@Nullable Series series;

            public Commit(String writer, long from, long to, long length, int retry, boolean canAppend, LogMessages.@Nullable Series series) {
                super(Tag.COMMIT);
                this.writer = writer;
                this.from = from;
                this.to = to;
                this.length = length;
                this.retry = retry;
                this.canAppend = canAppend;
                this.series = series;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(4);
                out.text(this.writer);
                out.u64(this.from);
                out.u64(this.to);
                out.u64(this.length);
                out.u32(this.retry);
                out.flag(this.canAppend);
                out.flag(this.series != null);
                if (this.series != null) this.series.writeTo(out);
                return out;
            }
        }

        public static final class CheckFence extends LogTask {
            public final String writer;

            public CheckFence(String writer) {
                super(Tag.CHECK_FENCE);
                this.writer = writer;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(5);
                out.text(this.writer);
                return out;
            }
        }

        public static final class CleanUp extends LogTask {
            public final String writer;
            public final long position;
            public final long written;
            public final boolean firstTime;

            public CleanUp(String writer, long position, long written, boolean firstTime) {
                super(Tag.CLEAN_UP);
                this.writer = writer;
                this.position = position;
                this.written = written;
                this.firstTime = firstTime;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(6);
                out.text(this.writer);
                out.u64(this.position);
                out.u64(this.written);
                out.flag(this.firstTime);
                return out;
            }
        }

        public static final class Split extends LogTask {
            public final byte[] bytes;
            public final long from;
            public final long to;

            public Split(byte[] bytes, long from, long to) {
                super(Tag.SPLIT);
                this.bytes = bytes;
                this.from = from;
                this.to = to;
            }

            @Override
            public WireWriter writeTo(WireWriter out) {
                out.u32(7);
                out.bytes(this.bytes);
                out.u64(this.from);
                out.u64(this.to);
                return out;
            }
        }
    }

    public static final class SegmentImport implements Message {
        public final String path;
        public final LogMessages.@Nullable Span series;
        public final long from;
        public final int firstGroup;
        public final int lastGroup;

        public SegmentImport(String path, LogMessages.@Nullable Span series, long from, int firstGroup, int lastGroup) {
            this.path = path;
            this.series = series;
            this.from = from;
            this.firstGroup = firstGroup;
            this.lastGroup = lastGroup;
        }

        @Override
        public WireWriter writeTo(WireWriter out) {
            out.text(this.path);
            out.flag(this.series != null);
            if (this.series != null) this.series.writeTo(out);
            out.u64(this.from);
            out.u32(this.firstGroup);
            out.u32(this.lastGroup);
            return out;
        }

        public static SegmentImport read(WireReader in) {
            return new SegmentImport(in.text(), in.flag() ? LogMessages.Span.read(in) : null, in.u64(), in.u32(), in.u32());
        }
    }

    public static final class Series implements Message {
        public final long from;
        public final long to;
        public final long length;

        public Series(long from, long to, long length) {
            this.from = from;
            this.to = to;
            this.length = length;
        }

        @Override
        public WireWriter writeTo(WireWriter out) {
            out.u64(this.from);
            out.u64(this.to);
            out.u64(this.length);
            return out;
        }

        public static Series read(WireReader in) {
            return new Series(in.u64(), in.u64(), in.u64());
        }
    }

    public static final class Span implements Message {
        public final long from;
        public final long to;

        public Span(long from, long to) {
            this.from = from;
            this.to = to;
        }

        @Override
        public WireWriter writeTo(WireWriter out) {
            out.u64(this.from);
            out.u64(this.to);
            return out;
        }

        public static Span read(WireReader in) {
            return new Span(in.u64(), in.u64());
        }
    }
}
