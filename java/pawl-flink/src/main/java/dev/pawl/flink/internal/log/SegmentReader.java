package dev.pawl.flink.internal.log;

import dev.pawl.internal.suspend.Fibers;
import dev.pawl.internal.wire.LogMessages.FileResult;
import dev.pawl.internal.wire.LogMessages.LogAnswer;
import dev.pawl.internal.wire.LogMessages.LogTask;
import dev.pawl.internal.wire.LogMessages.SegmentImport;
import dev.pawl.internal.wire.LogMessages.Span;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Reads several segments at once, and hands them over in order. */
final class SegmentReader {
    /** An object store answers many requests at once as fast as one. */
    private static final int PARALLEL_READS = 8;

    private SegmentReader() {}

    static FileResult read(LogFiles files, List<SegmentImport> segments, Importer importer)
            throws IOException, InterruptedException {
        ExecutorService readers =
                Executors.newFixedThreadPool(PARALLEL_READS, work -> Fibers.daemon("pawl-restore", work));
        try {
            Deque<Future<byte[]>> reads = new ArrayDeque<>();
            Iterator<SegmentImport> unread = segments.iterator();
            for (SegmentImport segment : segments) {
                while (reads.size() < PARALLEL_READS && unread.hasNext()) {
                    String ahead = unread.next().path;
                    reads.add(readers.submit(() -> files.read(ahead)));
                }
                try {
                    for (byte[] commit : split(reads.remove().get(), segment.series)) {
                        importer.apply(commit, segment.from, segment.firstGroup, segment.lastGroup);
                    }
                } catch (IllegalArgumentException e) {
                    return new FileResult.Undecodable(segment.path, String.valueOf(e.getMessage()));
                } catch (ExecutionException e) {
                    throw new IOException(
                            "The file " + segment.path + " in " + files + " cannot be read", e.getCause());
                }
            }
            return new FileResult.Done();
        } finally {
            readers.shutdownNow();
        }
    }

    private static List<byte[]> split(byte[] file, @Nullable Span series) {
        return series == null
                ? List.of(file)
                : ((LogAnswer.Segments) LogTasks.runWithoutFiles(new LogTask.Split(file, series.from, series.to)))
                        .segments;
    }
}
