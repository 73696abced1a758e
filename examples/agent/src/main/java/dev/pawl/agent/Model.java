package dev.pawl.agent;

import dev.pawl.agent.Message.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A language model. It makes one request for each call, and leaves retries to Pawl. */
public interface Model extends AutoCloseable {
    /** Returns the next message. An {@link IOException} is worth another attempt, and other exceptions are not. */
    Reply complete(List<Message> conversation, List<Tool> tools) throws IOException;

    @Override
    default void close() {}

    /** The endpoint cannot answer now, and may have said when to come back. */
    final class UnavailableException extends IOException {
        private static final long serialVersionUID = 1L;

        private final @Nullable Duration retryAfter;

        UnavailableException(String message, @Nullable Duration retryAfter) {
            super(message);
            this.retryAfter = retryAfter;
        }

        static Optional<Duration> retryAfter(Exception failure) {
            return Optional.ofNullable(failure instanceof UnavailableException e ? e.retryAfter : null);
        }
    }
}
