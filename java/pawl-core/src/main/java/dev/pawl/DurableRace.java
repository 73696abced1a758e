package dev.pawl;

import org.jspecify.annotations.Nullable;

/**
 * The handle of a {@linkplain RunnerContext#race race}.
 *
 * @param <T> the result
 */
public interface DurableRace<T extends @Nullable Object> extends DurableFuture<T> {
    /**
     * Awaits the race and returns the handle that won, even if its outcome is a failure. Replay has the same winner.
     *
     * @throws Exception if the race itself was cancelled or timed out
     */
    DurableFuture<? extends T> winner() throws Exception;
}
