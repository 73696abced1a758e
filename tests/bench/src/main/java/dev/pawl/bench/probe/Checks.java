package dev.pawl.bench.probe;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** How a probe makes sure that its work was done. */
public final class Checks {
    /** Far longer than any step takes, so that only a hang reaches it. */
    public static final Duration PATIENCE = Duration.ofMinutes(5);

    private Checks() {}

    public static void expect(String what, long expected, long found) {
        if (found != expected) {
            throw new IllegalStateException("Expected " + expected + " " + what + ", but found " + found);
        }
    }

    public static void await(String what, BooleanSupplier condition) throws InterruptedException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new IllegalStateException("Gave up waiting for " + what);
            }
            Thread.sleep(2);
        }
    }
}
