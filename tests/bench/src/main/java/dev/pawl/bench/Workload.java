package dev.pawl.bench;

import dev.pawl.Action;
import dev.pawl.DurableCallable;
import dev.pawl.DurableRuntime;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;

/** Actions that make their calls one after another. The calls do no work, so all that is measured is Pawl. */
final class Workload {
    static final int CALLS_PER_ACTION = 10;
    static final int RESULT_BYTES = 100;

    private static final String RESULT = "x".repeat(RESULT_BYTES);

    static final Action<Integer, Integer> ACTION = Action.of("calls", Integer.class, Integer.class, (ctx, calls) -> {
        int bytes = 0;
        for (int i = 0; i < calls; i++) {
            bytes += ctx.durableExecute(DurableCallable.of("call-" + i, String.class, () -> RESULT))
                    .length();
        }
        return bytes;
    });

    private final DurableRuntime runtime;
    private final int concurrency;
    private long submitted;

    /** The runtime must have been opened with {@link #ACTION} on an empty journal. */
    Workload(DurableRuntime runtime, int concurrency) {
        this.runtime = runtime;
        this.concurrency = concurrency;
    }

    /** Keeps the actions in flight for {@code duration}, waits for the last, and returns how many calls they made. */
    long run(Duration duration) throws InterruptedException, ExecutionException {
        Semaphore slots = new Semaphore(concurrency);
        AtomicReference<Throwable> failure = new AtomicReference<>();
        long before = submitted;
        long start = System.nanoTime();
        while (System.nanoTime() - start < duration.toNanos() && failure.get() == null) {
            slots.acquire();
            var unused = runtime.submit(ACTION, "request-" + submitted++, CALLS_PER_ACTION)
                    .whenComplete((bytes, error) -> {
                        if (error != null) {
                            failure.set(error);
                        } else if (bytes != CALLS_PER_ACTION * RESULT_BYTES) {
                            failure.set(new IllegalStateException("An action saw " + bytes + " bytes"));
                        }
                        slots.release();
                    });
        }
        slots.acquire(concurrency);
        if (failure.get() != null) {
            throw new ExecutionException(failure.get());
        }
        return (submitted - before) * CALLS_PER_ACTION;
    }
}
