package dev.pawl;

/** The journal was refused at open, or failed and stopped the runtime. Mend the cause and open it again. */
public final class JournalException extends PawlException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception. */
    public JournalException(String message) {
        super(message, null);
    }
}
