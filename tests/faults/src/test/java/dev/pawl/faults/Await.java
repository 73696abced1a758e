package dev.pawl.faults;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Waits that end, so that a hang is a failure. */
final class Await {
    private static final long PATIENCE_SECONDS = 60;

    private Await() {}

    static <T> T value(Future<T> future) throws Exception {
        return future.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    }

    static Throwable failure(Future<?> future) throws Exception {
        try {
            throw new AssertionError("Expected a failure, but got " + value(future));
        } catch (ExecutionException e) {
            return e.getCause();
        }
    }

    static void until(BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("The condition never held");
            }
            Thread.sleep(1);
        }
    }
}
