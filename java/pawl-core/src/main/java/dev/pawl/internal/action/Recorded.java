package dev.pawl.internal.action;

import dev.pawl.CallCancelledException;
import dev.pawl.CallTimeoutException;
import dev.pawl.UnknownOutcomeException;
import dev.pawl.internal.codec.Throwables;
import dev.pawl.internal.wire.Protocol;
import dev.pawl.internal.wire.Protocol.Cause;
import dev.pawl.internal.wire.Protocol.Reach;
import dev.pawl.internal.wire.WireReader;
import org.jspecify.annotations.Nullable;

/** An outcome as the journal holds it. */
public final class Recorded {
    private static final Protocol.Outcome[] OUTCOMES = Protocol.Outcome.values();

    /** The value, or the exception that was thrown. */
    private final byte[] bytes;
    /** Null for a value. */
    private final @Nullable Cause cause;

    private final Reach reach;

    private Recorded(byte[] bytes, @Nullable Cause cause, Reach reach) {
        this.bytes = bytes;
        this.cause = cause;
        this.reach = reach;
    }

    public static Recorded read(WireReader in) {
        if (in.variant(OUTCOMES) == Protocol.Outcome.VALUE) {
            return new Recorded(in.bytes(), null, Reach.KNOWN);
        }
        Cause cause = in.variant(Cause.values());
        byte[] thrown = new byte[0];
        if (cause == Cause.THROWN) {
            in.text();
            thrown = in.bytes();
        }
        return new Recorded(thrown, cause, in.variant(Reach.values()));
    }

    public boolean isValue() {
        return cause == null;
    }

    public byte[] value() {
        return bytes;
    }

    /** Returns the exception that this failure of {@code subject} is to an action. */
    public Exception failure(Object subject, @Nullable String idempotencyKey, ClassLoader loader) {
        boolean started = reach != Reach.NOT_STARTED;
        String when = started ? " after it had started" : " before it had started";
        Exception reason = null;
        if (cause == Cause.THROWN) {
            reason = Throwables.decode(bytes, loader);
        } else if (cause == Cause.TIMEOUT) {
            reason = new CallTimeoutException("The " + subject + " timed out" + when, started);
        } else if (cause == Cause.NO_SIGNAL) {
            reason = new CallCancelledException(
                    "The " + subject + " can no longer be answered, because all inputs have ended", started);
        } else if (cause == Cause.CANCEL) {
            reason = new CallCancelledException("The " + subject + " was cancelled" + when, started);
        }
        if (idempotencyKey != null) {
            return new UnknownOutcomeException(
                    "The " + subject + " may or may not have had its effect: " + whyUnknown()
                            + ". Look it up under the idempotency key " + idempotencyKey,
                    idempotencyKey,
                    reason);
        }
        return reason != null
                ? reason
                : new CallCancelledException(
                        "The " + subject + " was cut off by a crash and never happened, and it has no attempts left",
                        true);
    }

    private String whyUnknown() {
        if (cause == Cause.THROWN) {
            return "its reply was lost";
        }
        return cause == Cause.TIMEOUT
                ? "it timed out"
                : cause == Cause.CANCEL ? "it was cancelled" : "a crash cut it off";
    }
}
