package dev.pawl;

/** A call that may or may not have had its effect. Only Pawl implements this interface. */
public interface UnknownCall {
    /** Returns the name of its action. */
    String action();

    /** Returns the request id of its action. */
    String requestId();

    /** Returns the call's id. */
    String callId();

    /** Returns the key under which the service may know it. */
    String idempotencyKey();

    /** Returns how often it was started. */
    int attempts();
}
