package dev.pawl.internal.action;

/** Ends an action's code from the await that it is in. It is an {@code Error}, so that few catch it. */
final class Unwind extends Error {
    private static final long serialVersionUID = 1L;

    Unwind() {
        super("Pawl is unloading this action, which can make no more durable calls in this run", null, false, false);
    }
}
