package dev.pawl.internal.suspend;

import dev.pawl.Suspension;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Makes one driver's fibers, of the best kind that the JDK and the settings allow. */
public final class Fibers implements AutoCloseable {
    private static final int IDLE_THREAD_SECONDS = 10;

    /** Null with continuations. */
    private final @Nullable ExecutorService threads;

    private final Relay relay = new Relay();
    private final Monitors monitors = new Monitors();

    public Fibers(Suspension preferred) {
        threads = preferred == Suspension.CONTINUATION && ContinuationFiber.isAvailable()
                ? null
                : new ThreadPoolExecutor(
                        0,
                        Integer.MAX_VALUE,
                        IDLE_THREAD_SECONDS,
                        TimeUnit.SECONDS,
                        new SynchronousQueue<>(),
                        work -> daemon("pawl-action", work));
    }

    public static Thread daemon(String name, Runnable work) {
        Thread thread = new Thread(null, work, name, 0, false);
        thread.setDaemon(true);
        return thread;
    }

    public Suspension suspension() {
        return threads == null ? Suspension.CONTINUATION : Suspension.PARKING;
    }

    /** Returns a fiber that has not begun. */
    public Fiber create(Fiber.Code code) {
        return threads == null
                ? new ContinuationFiber(code, monitors)
                : new ParkedFiber(code, threads, relay, monitors);
    }

    /** On the driver: runs each fiber until it suspends or ends. */
    public void resumeInTurn(Fiber.Line line) {
        if (threads != null) {
            relay.run(line);
            return;
        }
        for (Fiber fiber = line.next(); fiber != null; fiber = line.next()) {
            ((ContinuationFiber) fiber).resume();
        }
    }

    @Override
    public void close() {
        if (threads != null) {
            threads.shutdown();
        }
    }
}
