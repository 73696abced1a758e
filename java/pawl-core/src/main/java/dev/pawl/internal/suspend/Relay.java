package dev.pawl.internal.suspend;

import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Passes the turn from one parked fiber straight to the next, which takes half the thread switches. A thread takes longer
 * to wake than most turns last, so each is alerted a few turns early.
 */
final class Relay {
    private static final int TURNS_EARLY = 2;
    /** An alerted fiber that is away for this long has yielded its core to a busy thread, and held the others up. */
    private static final long LOST_CORE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    /** Alerts then pause for so many times as long, which bounds what they can cost on a busy machine. */
    private static final int PAUSE_FACTOR = 20;

    private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private volatile long alertsFrom = System.nanoTime();
    private final Semaphore driversTurn = new Semaphore(0);
    // Only whoever has the turn touches these.
    private Fiber.@Nullable Line line;
    private @Nullable Throwable failure;

    /** On the driver: returns once the last fiber has given way. */
    void run(Fiber.Line fibers) {
        line = fibers;
        pass();
        driversTurn.acquireUninterruptibly();
        Throwable failed = failure;
        if (failed != null) {
            failure = null;
            throw JdkInternals.rethrow(failed);
        }
    }

    /** From a fiber that was alerted. */
    void wasAwakeFor(long nanos) {
        if (nanos > LOST_CORE_NANOS) {
            alertsFrom = System.nanoTime() + Math.min(nanos * PAUSE_FACTOR, LONGEST_PAUSE_NANOS);
        }
    }

    /** Gives up the turn. What goes wrong in finding the next fiber is the driver's failure, and not the caller's. */
    void pass() {
        try {
            Fiber.Line fibers = Objects.requireNonNull(line);
            for (Fiber next = fibers.next(); next != null; next = fibers.next()) {
                ParkedFiber later = (ParkedFiber) fibers.upcoming(TURNS_EARLY);
                if (((ParkedFiber) next).wake()) {
                    if (later != null && System.nanoTime() - alertsFrom > 0) {
                        later.alert();
                    }
                    return;
                }
            }
        } catch (Throwable e) {
            failure = e;
        }
        driversTurn.release();
    }
}
