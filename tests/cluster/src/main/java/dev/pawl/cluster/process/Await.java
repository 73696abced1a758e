package dev.pawl.cluster.process;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;

/** Waits for what another process does. */
public final class Await {
    /** Long enough for a JVM to start on a machine that is busy with other work. */
    public static final Duration PATIENCE = Duration.ofSeconds(90);

    private static final int POLL_MILLIS = 100;

    private Await() {}

    /** Returns once the condition holds. It ends the wait early by throwing. */
    public static void until(String what, Callable<Boolean> condition) throws Exception {
        long start = System.nanoTime();
        while (!condition.call()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new TimeoutException("Waited " + PATIENCE.toSeconds() + " s until " + what);
            }
            Thread.sleep(POLL_MILLIS);
        }
    }
}
