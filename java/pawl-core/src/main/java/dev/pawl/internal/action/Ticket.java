package dev.pawl.internal.action;

import dev.pawl.internal.wire.Protocol.Reply;

/** Waits for the answer to a command. Its methods run on the driver, and each but {@link #waiting} is the last. */
public interface Ticket {
    /** The action was stopped, or the engine was. */
    void failed(Throwable cause);

    default void replied(Reply reply) {
        failed(new IllegalStateException("Unexpected reply: " + reply));
    }

    /** The action's end is durable. */
    default void ended(Recorded outcome) {
        failed(new IllegalStateException("Unexpected end of an action"));
    }

    /** The request id is known, with other bytes as its input. */
    default void inputDiffers(byte[] recorded, byte[] submitted) {
        failed(new IllegalStateException("Unexpected second input"));
    }

    /** With a shared log: the action has begun a long wait, and that is durable. */
    default void waiting() {}
}
