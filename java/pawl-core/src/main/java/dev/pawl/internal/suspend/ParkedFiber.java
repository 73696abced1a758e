package dev.pawl.internal.suspend;

import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;

/** A fiber on a thread of its own, which takes strict turns with the driver. */
final class ParkedFiber implements Fiber, Runnable {
    private final Runnable code;
    private final Executor threads;
    private final Semaphore fibersTurn = new Semaphore(0);
    private final Semaphore driversTurn = new Semaphore(0);
    private boolean begun;

    ParkedFiber(Runnable code, Executor threads) {
        this.code = code;
        this.threads = threads;
    }

    /** The bottom frame of the fiber's stack. */
    @Override
    public void run() {
        try {
            code.run();
        } finally {
            driversTurn.release();
        }
    }

    @Override
    public void resume() {
        if (begun) {
            fibersTurn.release();
        } else {
            begun = true;
            threads.execute(this);
        }
        driversTurn.acquireUninterruptibly();
    }

    @Override
    public void suspend() throws CannotSuspendException {
        if (Monitors.heldAbove(ParkedFiber.class)) {
            throw CannotSuspendException.holdingMonitor();
        }
        driversTurn.release();
        fibersTurn.acquireUninterruptibly();
    }
}
