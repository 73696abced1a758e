package dev.pawl.flink;

import java.util.Objects;
import org.apache.flink.api.java.functions.KeySelector;
import org.jspecify.annotations.Nullable;

/**
 * How Pawl recognises a record when the source replays it after a failure. A record that is not recognised runs again.
 *
 * @param <I> the record
 */
public final class Identity<I> {
    /** Null for identity by content. */
    final @Nullable KeySelector<I, String> requestId;

    private Identity(@Nullable KeySelector<I, String> requestId) {
        this.requestId = requestId;
    }

    /**
     * Identifies a record by an id that it carries, whatever else it holds. Another record with the same key and id
     * within {@link PawlOptions#RETENTION} is dropped and counted.
     */
    public static <I> Identity<I> byRequestId(KeySelector<I, String> selector) {
        return new Identity<>(Objects.requireNonNull(selector, "selector"));
    }

    /**
     * Identifies a record by its encoded bytes, which must be the same on replay: no upstream timestamps, random
     * values, or sets and maps whose order differs between JVMs. Equal records all run, each under a new request id.
     */
    public static <I> Identity<I> byContent() {
        return new Identity<>(null);
    }
}
