package dev.pawl.internal.suspend;

import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A fiber on a thread of its own, which takes strict turns with the driver and the other fibers. */
final class ParkedFiber implements Fiber, Runnable {
    /** How long an alerted fiber stays awake for its turn. That is about what it costs to sleep and be woken again. */
    private static final long ALERT_NANOS = 50_000;

    private final Code code;
    private final Executor threads;
    private final Relay relay;
    private final Monitors monitors;
    private volatile @Nullable Thread thread;
    private volatile boolean hasTurn;
    private volatile boolean isAlerted;
    private boolean begun;

    ParkedFiber(Code code, Executor threads, Relay relay, Monitors monitors) {
        this.monitors = monitors;
        this.code = code;
        this.threads = threads;
        this.relay = relay;
    }

    /** The bottom frame of the fiber's stack. */
    @Override
    public void run() {
        thread = Thread.currentThread();
        try {
            code.run();
        } finally {
            relay.pass();
        }
    }

    /** From any thread: its turn is near. */
    void alert() {
        if (thread != null && !isAlerted) {
            isAlerted = true;
            LockSupport.unpark(thread);
        }
    }

    /** Returns whether the fiber has taken the turn. */
    boolean wake() {
        if (begun) {
            hasTurn = true;
            LockSupport.unpark(thread);
            return true;
        }
        begun = true;
        try {
            threads.execute(this);
            return true;
        } catch (OutOfMemoryError noThread) {
            code.cannotBegin(noThread);
            return false;
        }
    }

    @Override
    public void suspend() throws CannotSuspendException {
        if (monitors.heldAbove(ParkedFiber.class)) {
            throw CannotSuspendException.holdingMonitor();
        }
        relay.pass();
        awaitTurn();
    }

    private void awaitTurn() {
        boolean interrupted = false;
        while (!hasTurn) {
            LockSupport.park(this);
            interrupted |= Thread.interrupted();
            if (isAlerted) {
                stayAwake();
            }
        }
        hasTurn = false;
        isAlerted = false;
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
    private void stayAwake() {
        long woke = System.nanoTime();
        while (!hasTurn && System.nanoTime() - woke < ALERT_NANOS) {
            Thread.yield();
        }
        relay.wasAwakeFor(System.nanoTime() - woke);
    }
}
