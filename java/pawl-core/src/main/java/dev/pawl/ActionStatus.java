package dev.pawl;

import java.util.List;

/** Where one request stands. Only Pawl implements this interface. */
public interface ActionStatus {
    /** Returns the state. */
    State state();

    /** Returns the ids of the calls, signals and sleeps that the action has begun to wait on and that have not ended. */
    List<String> waitingOn();

    /** The states of a request. */
    enum State {
        /** Its code or one of its calls is running, or it is queued to run. */
        RUNNING,
        /** It waits only for signals, sleeps or back-off. */
        WAITING,
        /** A misuse or an {@code Error} stopped it. Submitting it again, or the next open, resumes it. */
        STOPPED,
        /** It returned a result. */
        SUCCEEDED,
        /** It threw an exception. */
        FAILED
    }
}
