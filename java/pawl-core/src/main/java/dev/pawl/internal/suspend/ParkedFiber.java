package dev.pawl.internal.suspend;

import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;

/** A fiber on a thread of its own, which takes strict turns with the driver and the other fibers. */
final class ParkedFiber implements Fiber, Runnable {
    private final Runnable code;
    private final Executor threads;
    private final Relay relay;
    private final Monitors monitors;
    private final Semaphore turn = new Semaphore(0);
    private boolean begun;

    ParkedFiber(Runnable code, Executor threads, Relay relay, Monitors monitors) {
        this.monitors = monitors;
        this.code = code;
        this.threads = threads;
        this.relay = relay;
    }

    /** The bottom frame of the fiber's stack. */
    @Override
    public void run() {
        try {
            code.run();
        } finally {
            relay.pass();
        }
    }

    void wake() {
        if (begun) {
            turn.release();
        } else {
            begun = true;
            threads.execute(this);
        }
    }

    @Override
    public void suspend() throws CannotSuspendException {
        if (monitors.heldAbove(ParkedFiber.class)) {
            throw CannotSuspendException.holdingMonitor();
        }
        relay.pass();
        turn.acquireUninterruptibly();
    }
}
