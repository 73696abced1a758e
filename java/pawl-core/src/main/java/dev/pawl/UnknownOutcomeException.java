package dev.pawl;

import org.jspecify.annotations.Nullable;

/**
 * Pawl gave up on a call that may or may not have had its effect. The cause, if any, is what cut it off: a {@link
 * CallTimeoutException}, a {@link CallCancelledException}, or what the call threw.
 */
public final class UnknownOutcomeException extends PawlException {
    private static final long serialVersionUID = 1L;

    private final String idempotencyKey;

    /** Creates an exception. */
    public UnknownOutcomeException(String message, String idempotencyKey, @Nullable Throwable cause) {
        super(message, cause);
        this.idempotencyKey = idempotencyKey;
    }

    /** Returns the key with which to look up the real state. */
    public String idempotencyKey() {
        return idempotencyKey;
    }
}
