package dev.pawl;

import org.jspecify.annotations.Nullable;

/** Stands in for a recorded exception that cannot be rebuilt, on the first run as on replay. It has its message. */
public final class RecordedException extends PawlException {
    private static final long serialVersionUID = 1L;

    private final String className;

    /** Creates an exception. */
    public RecordedException(String className, @Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
        this.className = className;
    }

    /** Returns the name of the original's class. */
    public String className() {
        return className;
    }

    @Override
    @SuppressWarnings("OverrideThrowableToString") // The message must stay the original's.
    public String toString() {
        return getClass().getName() + ": " + className + ": " + getMessage();
    }
}
