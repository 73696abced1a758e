package dev.pawl.internal.suspend;

/** Code that runs only while its driver waits for it, and can give way in the middle. */
public interface Fiber {
    /** On the driver: runs the code until it suspends or ends. */
    void resume();

    /**
     * In the code: gives way until the next {@link #resume}.
     *
     * @throws CannotSuspendException without giving way, if that could hang the driver
     */
    void suspend() throws CannotSuspendException;
}
