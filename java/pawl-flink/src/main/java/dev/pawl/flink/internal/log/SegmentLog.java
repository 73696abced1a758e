package dev.pawl.flink.internal.log;

import dev.pawl.JournalException;
import dev.pawl.PawlException;
import dev.pawl.internal.wire.LogMessages.FileOperation;
import dev.pawl.internal.wire.LogMessages.FileResult;
import dev.pawl.internal.wire.LogMessages.LogAnswer;
import dev.pawl.internal.wire.LogMessages.LogCut;
import dev.pawl.internal.wire.LogMessages.LogTask;
import dev.pawl.internal.wire.LogMessages.Series;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.UnsupportedFileSystemSchemeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One subtask's hold on a shared log: taking it over, appending under a fence, and following checkpoints. */
public final class SegmentLog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentLog.class);
    private static final int INSPECTIONS = 3;

    /** Null if the log is switched off, which leaves only the writer's epoch. */
    private final @Nullable LogFiles files;

    private final @Nullable Cleaner cleaner;
    private final String writer;
    private final long epoch;
    private final List<LogCut> restored;
    private final int retainedCheckpoints;
    private final NavigableMap<Long, Long> pendingPositions = new TreeMap<>();
    private final Deque<Long> completedPositions = new ArrayDeque<>();

    // Guarded by this.
    private long durable;
    private long written;
    private @Nullable Series series;
    private boolean closed;

    /** Writes this subtask's marker, after which no older owner of its key groups starts a call. */
    public SegmentLog(@Nullable Path root, int firstGroup, int lastGroup, List<Cut> restored, int retainedCheckpoints)
            throws IOException {
        this.restored = stored(restored);
        this.retainedCheckpoints = retainedCheckpoints;
        files = root == null ? null : new LogFiles(root);
        LogTask.Begin begin = new LogTask.Begin(firstGroup, lastGroup, new SecureRandom().nextLong(), this.restored);
        LogAnswer.Begun begun = (LogAnswer.Begun)
                (files == null ? LogTasks.runWithoutFiles(begin) : reach(files, () -> LogTasks.run(files, begin)));
        if (begun.createdLog) {
            LOG.info("Created the shared log {}, which knows no earlier call", root);
        }
        writer = begun.writer;
        epoch = begun.epoch;
        cleaner = files == null ? null : new Cleaner(files, writer, this::endSeries);
    }

    /** Tells whether a writer has ever begun in {@code root}. None has in a file system that is not installed here. */
    public static boolean exists(Path root) throws IOException {
        return reach(root, () -> {
            try {
                return ((LogAnswer.Found) LogTasks.run(new LogFiles(root), new LogTask.Find())).exists;
            } catch (UnsupportedFileSystemSchemeException elsewhere) {
                return false;
            }
        });
    }

    /**
     * Throws what a take-over would, and writes nothing. With an importer, it also passes on what was logged after the
     * restored snapshot.
     */
    public static void inspect(
            Path root, int firstGroup, int lastGroup, List<Cut> restored, @Nullable Importer importer)
            throws IOException, InterruptedException {
        LogTask task = new LogTask.Inspect(firstGroup, lastGroup, stored(restored));
        for (int tries = 1; ; tries++) {
            try {
                LogAnswer unused = reach(root, () -> importing(new LogFiles(root), task, importer));
                return;
            } catch (IOException | JournalException e) {
                // Nothing has stopped the log's owner, so its writing and cleaning can look like damage for a moment.
                if (tries == INSPECTIONS) {
                    throw e;
                }
            }
        }
    }

    /** Returns a number above that of every earlier owner of these key groups. */
    public long epoch() {
        return epoch;
    }

    /** Passes on what was logged after the restored snapshot. */
    public void takeOver(Importer importer) throws IOException, InterruptedException {
        if (files != null) {
            LogAnswer answer = reach(files, () -> importing(files, new LogTask.TakeOver(writer, restored), importer));
            for (String segment : ((LogAnswer.TakenOver) answer).unfinishedSegments) {
                LOG.info("Dropped the unfinished file {} in {}", segment, files);
            }
        }
    }

    /** Returns once the segment's calls may start. {@code retry} counts the failed tries to append it. */
    public void append(long from, long to, byte[] segment, int retry) throws IOException {
        Series extended = null;
        if (files != null) {
            LogTask commit =
                    new LogTask.Commit(writer, from, to, segment.length, retry, files.canAppend(), beginCommit(to));
            try {
                LogAnswer answer = LogTasks.run(files, commit, operation -> files.perform(operation, segment));
                extended = ((LogAnswer.Committed) answer).series;
            } catch (IOException e) {
                // A newer owner's clean-up can delete the directory under the write, and then that is the cause.
                explainIfFenced(files, e);
                throw e;
            }
        }
        synchronized (this) {
            if (closed) {
                throw new JournalException("The task ended while it was writing to the shared log " + files);
            }
            durable = to;
            series = extended;
            notifyAll();
        }
    }

    /** Returns what a snapshot that holds everything before {@code position} must store. */
    public Cut cut(long checkpoint, long position, boolean savepoint) {
        if (!savepoint) {
            pendingPositions.put(checkpoint, position);
        }
        return new Cut(new LogCut(files == null ? "" : files.toString(), writer, position, savepoint));
    }

    /** A snapshot must not complete ahead of the log, or an older one could not be brought up to it. */
    public synchronized void awaitDurable(long position) throws InterruptedException, IOException {
        while (durable < position) {
            if (closed) {
                throw new IOException("The shared log was closed before it reached the checkpoint");
            }
            wait();
        }
    }

    /** An operator cannot see which checkpoints are retained, so it counts. A missed notice only delays clean-up. */
    public void checkpointCompleted(long checkpoint) {
        Long position = pendingPositions.get(checkpoint);
        pendingPositions.headMap(checkpoint, true).clear();
        if (position != null && cleaner != null) {
            completedPositions.add(position);
            if (completedPositions.size() >= retainedCheckpoints) {
                cleaner.trimTo(completedPositions.remove());
            }
        }
    }

    public void checkpointAborted(long checkpoint) {
        pendingPositions.remove(checkpoint);
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            notifyAll();
        }
        if (cleaner != null) {
            cleaner.close();
        }
    }

    private synchronized @Nullable Series beginCommit(long to) {
        written = to;
        return series;
    }

    /** Clean-up may delete a series that has all that is written, so the next commit must not go there. */
    private synchronized long endSeries() {
        series = null;
        return written;
    }

    private static List<LogCut> stored(List<Cut> cuts) {
        return cuts.stream().map(cut -> cut.stored).collect(Collectors.toList());
    }

    private static LogAnswer importing(LogFiles files, LogTask task, @Nullable Importer importer)
            throws IOException, InterruptedException {
        return LogTasks.run(files, task, operation -> {
            if (!(operation instanceof FileOperation.Import)) {
                return files.perform(operation);
            }
            return importer == null
                    ? new FileResult.Done()
                    : SegmentReader.read(files, ((FileOperation.Import) operation).segments, importer);
        });
    }

    /** A store's client names neither the place nor what to do, and some throw unchecked exceptions. */
    private static <T, E extends Exception> T reach(Object log, Access<T, E> access) throws IOException, E {
        try {
            return access.get();
        } catch (PawlException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw new IOException(
                    "The shared log " + log + " cannot be reached (" + e + "). Let this job list, read, write and"
                            + " delete there; or, to accept that calls made since the restored state run again, set"
                            + " pawl.log.dir to another place and pawl.journal-id to a new value.",
                    e);
        }
    }

    private interface Access<T, E extends Exception> {
        T get() throws IOException, E;
    }

    private void explainIfFenced(LogFiles log, IOException failure) {
        try {
            LogTasks.run(log, new LogTask.CheckFence(writer));
        } catch (IOException unreachable) {
            failure.addSuppressed(unreachable);
        } catch (JournalException fenced) {
            fenced.addSuppressed(failure);
            throw fenced;
        }
    }
}
