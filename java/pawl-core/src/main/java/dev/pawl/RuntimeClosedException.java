package dev.pawl;

/** The runtime was closed before the work was done. The next open resumes every action that was accepted. */
public final class RuntimeClosedException extends PawlException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception. */
    public RuntimeClosedException(String message) {
        super(message, null);
    }
}
