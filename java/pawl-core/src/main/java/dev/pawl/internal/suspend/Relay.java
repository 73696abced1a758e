package dev.pawl.internal.suspend;

import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Passes the turn from one parked fiber straight to the next, which takes half the thread switches. */
final class Relay {
    private final Semaphore driversTurn = new Semaphore(0);
    // Only whoever has the turn touches these.
    private Supplier<@Nullable Fiber> line = () -> null;
    private @Nullable Throwable failure;

    /** On the driver: returns once the last fiber has given way. */
    void run(Supplier<@Nullable Fiber> fibers) {
        line = fibers;
        pass();
        driversTurn.acquireUninterruptibly();
        Throwable failed = failure;
        if (failed != null) {
            failure = null;
            throw JdkInternals.rethrow(failed);
        }
    }

    /** Gives up the turn. If the next fiber can get no thread, that is the driver's failure and not the caller's. */
    void pass() {
        try {
            ParkedFiber next = (ParkedFiber) line.get();
            if (next != null) {
                next.wake();
                return;
            }
        } catch (Throwable e) {
            failure = e;
        }
        driversTurn.release();
    }
}
