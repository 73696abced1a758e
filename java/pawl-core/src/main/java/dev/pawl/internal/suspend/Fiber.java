package dev.pawl.internal.suspend;

/** Code that runs only while its driver waits for it, and can give way in the middle. {@link Fibers} resumes it. */
public interface Fiber {
    /**
     * In the code: gives way until it is resumed.
     *
     * @throws CannotSuspendException without giving way, if that could hang the driver
     */
    void suspend() throws CannotSuspendException;
}
