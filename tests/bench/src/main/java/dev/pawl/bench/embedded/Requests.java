package dev.pawl.bench.embedded;

import dev.pawl.Action;
import dev.pawl.ActionStatus;
import dev.pawl.DurableRuntime;
import dev.pawl.bench.probe.Checks;
import dev.pawl.bench.probe.Load;

/** Waits for numbered requests. */
final class Requests {
    private Requests() {}

    static void awaitState(DurableRuntime runtime, Action<?, ?> action, int count, ActionStatus.State state)
            throws InterruptedException {
        for (int i = 0; i < count; i++) {
            String requestId = Load.requestId(i);
            Checks.await(
                    requestId,
                    () -> runtime.status(action, requestId)
                            .filter(status -> status.state() == state)
                            .isPresent());
        }
    }
}
