package dev.pawl.flink.internal.log;

import dev.pawl.internal.suspend.Fibers;
import dev.pawl.internal.wire.LogMessages.LogTask;
import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes, off the mailbox, the part of the log that no retained checkpoint needs. */
final class Cleaner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Cleaner.class);
    private static final long NOTHING = -1;
    private static final int CLOSING_SECONDS = 5;

    private final LogFiles files;
    private final String writer;
    /** Gives the position up to which commits have begun. */
    private final LongSupplier endSeries;

    private final ExecutorService thread = Executors.newSingleThreadExecutor(work -> Fibers.daemon("pawl-clean", work));
    /** Requests that a slow store has not let the thread get to are merged here, and do not queue. */
    private final AtomicLong wanted = new AtomicLong(NOTHING);

    private long floor = NOTHING;

    Cleaner(LogFiles files, String writer, LongSupplier endSeries) {
        this.files = files;
        this.writer = writer;
        this.endSeries = endSeries;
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
                LogTasks.run(files, new LogTask.CleanUp(writer, position, endSeries.getAsLong(), floor == NOTHING));
                floor = position;
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("The shared log {} was not cleaned up; the next checkpoint tries again", files, e);
        }
    }
}
