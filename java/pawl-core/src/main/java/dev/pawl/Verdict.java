package dev.pawl;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a reconciler throws when it knows that the call gave no value. */
public final class Verdict extends Exception {
    private static final long serialVersionUID = 1L;

    private Verdict(String message, @Nullable Exception failure) {
        super(message, failure, false, false);
    }

    /**
     * Says that the attempt had no effect, so that the call may run again.
     *
     * <p>A slow attempt can still arrive after the reconciler has looked. This verdict is safe only if the service
     * refuses that attempt from now on, or deduplicates by idempotency key.
     */
    public static Verdict neverHappened() {
        return new Verdict("The call never happened", null);
    }

    /** Says that the attempt reached the service and failed with {@code failure}, as if the call had thrown it. */
    public static Verdict failed(Exception failure) {
        return new Verdict("The call failed", Objects.requireNonNull(failure, "failure"));
    }
}
