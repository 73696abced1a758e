package dev.pawl;

/**
 * A call or a signal ran out of time. Thrown by itself, it means that there was no effect; if there may have been one,
 * it is the cause of an {@link UnknownOutcomeException}.
 */
public final class CallTimeoutException extends PawlException {
    private static final long serialVersionUID = 1L;

    private final boolean started;

    /** Creates an exception. */
    public CallTimeoutException(String message, boolean started) {
        super(message, null);
        this.started = started;
    }

    /** Tells whether the call had started. */
    public boolean started() {
        return started;
    }
}
