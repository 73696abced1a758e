package dev.pawl.command;

import dev.pawl.Action;
import dev.pawl.ActionStatus;
import dev.pawl.DurableRuntime;

final class Requests {
    private Requests() {}

    /** The test's timeout bounds this. */
    static void untilWaiting(DurableRuntime runtime, Action<?, ?> action, String request, String id)
            throws InterruptedException {
        while (runtime.status(action, request)
                .filter(status -> status.state() == ActionStatus.State.WAITING)
                .filter(status -> status.waitingOn().contains(id))
                .isEmpty()) {
            Thread.sleep(5);
        }
    }
}
