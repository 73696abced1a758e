package dev.pawl.demo.stage;

/** An order file that cannot be used. The message is for the person who wrote the file. */
final class OrderFileException extends Exception {
    private static final long serialVersionUID = 1L;

    OrderFileException(String message) {
        super(message);
    }
}
