package dev.pawl;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The result of a submitted action, which completes once that result is durable. Cancelling this future does not
 * affect the action: see {@link DurableRuntime#cancel}. Only Pawl extends this class.
 *
 * @param <O> the result
 */
public abstract class Submission<O extends @Nullable Object> extends CompletableFuture<O> {
    /** For Pawl's own use. */
    protected Submission() {}

    /** Returns a future that completes once the submission would survive a power loss, or fails if it was refused. */
    public abstract CompletableFuture<Void> accepted();
}
