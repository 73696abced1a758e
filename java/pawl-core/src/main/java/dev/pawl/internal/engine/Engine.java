package dev.pawl.internal.engine;

import dev.pawl.ActionStatus;
import dev.pawl.UnknownCall;
import dev.pawl.internal.jni.Host;
import dev.pawl.internal.jni.Native;
import dev.pawl.internal.jni.NativeLibrary;
import dev.pawl.internal.wire.Name;
import dev.pawl.internal.wire.Protocol.Query;
import dev.pawl.internal.wire.WireReader;
import dev.pawl.internal.wire.WireWriter;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;

/** An open native engine. Every method is safe from any thread, also while or after it closes. */
public final class Engine {
    private final long handle;
    private final LongAdder crossings;

    private Engine(long handle, LongAdder crossings) {
        this.handle = handle;
        this.crossings = crossings;
    }

    @SuppressWarnings("exports") // Only this module opens an engine.
    public static Engine open(byte[] config, Host host) {
        NativeLibrary.load();
        LongAdder crossings = new LongAdder();
        return new Engine(Native.open(config, new CountingHost(host, crossings)), crossings);
    }

    /** Applies commands, and waits for events. One thread at a time may wait. */
    public byte[] exchange(byte[] commands) {
        crossings.increment();
        return Native.exchange(handle, commands, -1);
    }

    public void post(byte[] commands) {
        crossings.increment();
        Native.post(handle, commands);
    }

    public WireReader ask(WireWriter query) {
        crossings.increment();
        return new WireReader(Native.ask(handle, query.take()));
    }

    public Optional<ActionStatus> status(Name name) {
        WireReader in = ask(name.writeTo(new WireWriter().variant(Query.STATUS)));
        return in.flag() ? Optional.of(new Status(in)) : Optional.empty();
    }

    public List<UnknownCall> unknownCalls() {
        return List.copyOf(ask(new WireWriter().variant(Query.UNKNOWN_CALLS)).list(ListedCall::new));
    }

    public Stats stats() {
        return new Stats(ask(new WireWriter().variant(Query.STATS)), crossings.sum());
    }

    /** Stops as a crash would. */
    public void abandon() {
        Native.abandon(handle);
    }

    public void close() {
        Native.close(handle);
    }
}
