package dev.pawl.internal.suspend;

import org.jspecify.annotations.Nullable;

/** Code that runs only while its driver waits for it, and can give way in the middle. {@link Fibers} resumes it. */
public interface Fiber {
    /**
     * In the code: gives way until it is resumed.
     *
     * @throws CannotSuspendException without giving way, if that could hang the driver
     */
    void suspend() throws CannotSuspendException;

    /** The fibers that can go on. It is asked between two turns, on any of their threads. */
    interface Line {
        /** Gives null once all have had their turn. */
        @Nullable
        Fiber next();

        /** Guesses which fiber comes so many turns after the last one given. */
        @Nullable
        Fiber upcoming(int turns);
    }

    /** What a fiber runs. Neither method may throw. */
    interface Code extends Runnable {
        /** Comes in place of {@link #run} if the system refuses the fiber a thread. */
        void cannotBegin(Error cause);
    }
}
