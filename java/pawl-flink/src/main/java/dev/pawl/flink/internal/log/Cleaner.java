package dev.pawl.flink.internal.log;

import dev.pawl.internal.suspend.Fibers;
import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes, off the mailbox, the part of the log that no retained checkpoint needs. */
final class Cleaner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Cleaner.class);
    private static final long NOTHING = -1;
    private static final int CLOSING_SECONDS = 5;

    private final LogFiles files;
    private final Writer self;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(work -> Fibers.daemon("pawl-clean", work));
    /** Requests that a slow store has not let the thread get to are merged here, and do not queue. */
    private final AtomicLong wanted = new AtomicLong(NOTHING);

    private long floor = NOTHING;

    Cleaner(LogFiles files, Writer self) {
        this.files = files;
        this.self = self;
    }

    /** Every retained checkpoint was taken by this writer, at or after {@code position}. */
    void trimTo(long position) {
        if (wanted.getAndSet(position) == NOTHING) {
            thread.execute(() -> trimOrWarn(wanted.getAndSet(NOTHING)));
        }
    }

    @Override
    public void close() {
        thread.shutdown();
        try {
            if (!thread.awaitTermination(CLOSING_SECONDS, TimeUnit.SECONDS)) {
                thread.shutdownNow();
            }
        } catch (InterruptedException e) {
            thread.shutdownNow();
            Thread.currentThread().interrupt();
        }
    }

    private void trimOrWarn(long position) {
        try {
            if (position > floor) {
                trim(position);
                floor = position;
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("The shared log {} was not cleaned up; the next checkpoint tries again", files, e);
        }
    }

    private void trim(long position) throws IOException {
        // First, so that a restore of older state is refused and never given a log with a hole.
        files.writeFloor(new Point(self, position));
        for (Segment segment : files.segments(self)) {
            if (segment.to <= position) {
                files.deleteSegment(self, segment);
            }
        }
        // A checkpoint spans the job, so whoever owns an older writer's other key groups is past it too.
        if (floor == NOTHING) {
            for (Writer writer : files.writersWithSegments()) {
                deleteIfOlder(writer);
            }
            for (Writer writer : files.markers()) {
                deleteIfOlder(writer);
            }
        }
        for (Point old : files.floors()) {
            if (isOlder(old.writer) || (old.writer.equals(self) && old.position < position)) {
                files.deleteFloor(old);
            }
        }
    }

    private void deleteIfOlder(Writer writer) throws IOException {
        if (isOlder(writer)) {
            files.deleteWriter(writer);
        }
    }

    private boolean isOlder(Writer writer) {
        return writer.overlaps(self) && writer.compareTo(self) < 0;
    }
}
