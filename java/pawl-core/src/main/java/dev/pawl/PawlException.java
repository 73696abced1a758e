package dev.pawl;

import org.jspecify.annotations.Nullable;

/** The base of Pawl's own exceptions. */
public class PawlException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception. */
    public PawlException(@Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
