package dev.pawl.internal.engine;

import dev.pawl.UnknownCall;
import dev.pawl.internal.codec.Ids;
import dev.pawl.internal.wire.Name;
import dev.pawl.internal.wire.WireReader;
import dev.pawl.internal.wire.WireWriter;

/** An entry in the engine's list of unknown calls. */
public final class ListedCall implements UnknownCall {
    private final Name name;
    private final long uidLow;
    private final long uidHigh;
    private final String callId;
    private final int attempts;
    private final String idempotencyKey;

    ListedCall(WireReader in) {
        name = Name.read(in);
        uidLow = in.u64();
        uidHigh = in.u64();
        callId = in.text();
        attempts = in.u32();
        in.u64(); // Since when.
        idempotencyKey = in.uuid();
    }

    /** Writes what names this entry to the engine. */
    public void writeTo(WireWriter out) {
        out.u64(uidLow).u64(uidHigh).text(callId);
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
