package dev.pawl;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A value or a failure.
 *
 * @param <T> the value
 */
public final class Outcome<T extends @Nullable Object> {
    private final @Nullable T value;
    private final @Nullable Exception error;

    private Outcome(@Nullable T value, @Nullable Exception error) {
        this.value = value;
        this.error = error;
    }

    /** Returns a success. */
    public static <T extends @Nullable Object> Outcome<T> success(@Nullable T value) {
        return new Outcome<>(value, null);
    }

    /** Returns a failure. */
    public static <T extends @Nullable Object> Outcome<T> failure(Exception error) {
        return new Outcome<>(null, Objects.requireNonNull(error, "error"));
    }

    /** Tells whether this is a value. */
    public boolean isSuccess() {
        return error == null;
    }

    /** Tells whether this is a failure. */
    public boolean isFailure() {
        return error != null;
    }

    /** Returns the value, or null for a failure. */
    public @Nullable T getValue() {
        return value;
    }

    /** Returns the failure, or null for a success. */
    public @Nullable Exception getError() {
        return error;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Outcome)) {
            return false;
        }
        Outcome<?> that = (Outcome<?>) other;
        return Objects.equals(value, that.value) && Objects.equals(error, that.error);
    }

    @Override
    public int hashCode() {
        return Objects.hash(value, error);
    }

    @Override
    public String toString() {
        return error == null ? "success(" + value + ")" : "failure(" + error + ")";
    }
}
