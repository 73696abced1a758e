package dev.pawl;

import org.jspecify.annotations.Nullable;

/** A call or an action returned, but its result could not be encoded or was too large. It is not run again. */
public final class UnrecordableResultException extends PawlException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception. */
    public UnrecordableResultException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
