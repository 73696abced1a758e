package dev.pawl;

import org.jspecify.annotations.Nullable;

/**
 * Thrown once, by the await that {@link DurableRuntime#cancel} interrupted, and by the same await on replay. Later calls
 * run as usual, so the action can compensate.
 *
 * <p>The interrupted call may have had its effect. It has settled by now: await {@link #interrupted} to see how.
 */
public final class ActionCancelledException extends PawlException {
    private static final long serialVersionUID = 1L;

    private final transient @Nullable DurableFuture<?> interrupted;

    /** Creates an exception. */
    public ActionCancelledException(String message, @Nullable DurableFuture<?> interrupted) {
        super(message, null);
        this.interrupted = interrupted;
    }

    /** Returns the handle that was being awaited; or null outside the action, where there are no handles. */
    public @Nullable DurableFuture<?> interrupted() {
        return interrupted;
    }
}
