package dev.pawl.internal.engine;

import dev.pawl.UnknownCall;
import dev.pawl.internal.codec.Ids;
import dev.pawl.internal.wire.Name;
import dev.pawl.internal.wire.WireReader;

/** An entry in the engine's list of unknown calls. */
final class ListedCall implements UnknownCall {
    private final Name name;
    private final String callId;
    private final int attempts;
    private final String idempotencyKey;

    ListedCall(WireReader in) {
        name = Name.read(in);
        in.uuid(); // The action's uid.
        callId = in.text();
        attempts = in.u32();
        in.u64(); // Since when.
        idempotencyKey = in.uuid();
    }

    @Override
    public String action() {
        return name.action();
    }

    @Override
    public String requestId() {
        return name.request();
    }

    @Override
    public String callId() {
        return callId;
    }

    @Override
    public String idempotencyKey() {
        return idempotencyKey;
    }

    @Override
    public int attempts() {
        return attempts;
    }

    @Override
    public String toString() {
        return "call " + Ids.quote(callId) + " of " + name + ", idempotency key " + idempotencyKey;
    }
}
