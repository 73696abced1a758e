package dev.pawl;

import org.jspecify.annotations.Nullable;

/**
 * A handle for work that starts when it is awaited. It belongs to the action that made it. Only Pawl implements this
 * interface.
 *
 * @param <T> the result
 */
public interface DurableFuture<T extends @Nullable Object> {
    /** The same as {@link RunnerContext#await}. Awaiting again gives the same outcome. */
    T await() throws Exception;

    /**
     * Drops this handle and those under it. Any thread may call this.
     *
     * <p>An outcome that is already recorded stays. A call that has not started never will, and awaiting it throws
     * {@link CallCancelledException}. A running call is interrupted and its outcome is unknown: it is reconciled if it
     * can be, and otherwise fails with {@link UnknownOutcomeException}.
     */
    void cancel();
}
