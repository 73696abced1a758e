package dev.pawl;

import dev.pawl.internal.call.CurrentCall;

/** What a call, or its reconciler, knows about itself. Only Pawl implements this interface. */
public interface CallInfo {
    /**
     * Returns the call that this thread is running or reconciling.
     *
     * @throws IllegalStateException anywhere else
     */
    static CallInfo current() {
        return CurrentCall.require();
    }

    /** Returns a UUID that is the same for every attempt of this call, on any machine, and for no other call. */
    String idempotencyKey();

    /** Returns the number of this attempt, from 1. In a reconciler, it is the attempt whose outcome is unknown. */
    int attempt();
}
