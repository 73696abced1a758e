package dev.pawl;

/**
 * A handle was cancelled, lost a race, or ran out of attempts after crashes that had no effect. Thrown by itself, it means that there was no effect; if there may have been
 * one, it is the cause of an {@link UnknownOutcomeException}.
 */
public final class CallCancelledException extends PawlException {
    private static final long serialVersionUID = 1L;

    private final boolean started;

    /** Creates an exception. */
    public CallCancelledException(String message, boolean started) {
        super(message, null);
        this.started = started;
    }

    /** Tells whether the call had started. */
    public boolean started() {
        return started;
    }
}
