package dev.pawl.internal.engine;

import java.time.Duration;

/** Storage that outlives the machine. With one, an engine's records are durable only once they are in it. */
public interface SharedLog {
    /** Returns the least time between the starts of two appends. */
    Duration linger();

    /** Returns from which length a sleep or a back-off is reported as a long wait. */
    Duration longWait();

    /** Makes the mutations from {@code from} up to {@code to} durable. Returning false stops the engine. */
    boolean append(long from, long to, byte[] segment);
}
