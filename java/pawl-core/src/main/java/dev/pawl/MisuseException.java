package dev.pawl;

import org.jspecify.annotations.Nullable;

/**
 * The action's code broke a rule, or no longer matches its journal. The action stops even if it catches this. Nothing
 * is recorded, so corrected code can resume it.
 */
public final class MisuseException extends PawlException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception. */
    public MisuseException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
