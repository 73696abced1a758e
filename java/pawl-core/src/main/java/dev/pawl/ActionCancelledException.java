package dev.pawl;

/**
 * Thrown once, by the await that {@link DurableRuntime#cancel} interrupted, and by the same await on replay. The
 * handles under that await have settled by then: await one again to see whether it had its effect. Later calls run as
 * usual, so the action can compensate.
 */
public final class ActionCancelledException extends PawlException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception. */
    public ActionCancelledException(String message) {
        super(message, null);
    }
}
