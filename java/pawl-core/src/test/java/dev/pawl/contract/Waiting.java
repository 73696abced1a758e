package dev.pawl.contract;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Waits that end in a failed test, never in a hang. */
final class Waiting {
    /** Only a broken test waits this long, so it can be generous to a busy machine. */
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private Waiting() {}

    static <T> T get(Future<T> future) throws Exception {
        return future.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    }

    static Throwable failureOf(Future<?> future) throws Exception {
        Object value;
        try {
            value = get(future);
        } catch (ExecutionException e) {
            return e.getCause();
        }
        throw new AssertionError("Expected a failure, but got " + value);
    }

    static void until(String what, Callable<Boolean> condition) throws Exception {
        long start = System.nanoTime();
        while (!condition.call()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new AssertionError("Gave up waiting until " + what);
            }
            Thread.sleep(1);
        }
    }

    static void untilPast(Instant time) throws Exception {
        until("the clock is past " + time, () -> Instant.now().isAfter(time));
    }

    /** Blocks as a call to a silent service does: only an interrupt ends it. */
    static String forever() throws InterruptedException {
        Thread.sleep(PATIENCE.multipliedBy(2).toMillis());
        throw new AssertionError("Nothing interrupted this call");
    }
}
