package dev.pawl.junit.internal;

import dev.pawl.ActionStatus;
import dev.pawl.internal.engine.Engine;
import dev.pawl.internal.wire.Name;
import dev.pawl.internal.wire.Protocol.Query;
import dev.pawl.internal.wire.WireReader;
import dev.pawl.internal.wire.WireWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The harness's queries about one request. */
final class Inspector {
    private final Engine engine;
    private final Name request;

    Inspector(Engine engine, Name request) {
        this.engine = engine;
        this.request = request;
    }

    static List<Name> requests(Engine engine) {
        return engine.ask(new WireWriter().variant(Query.LIST_ACTIONS)).list(Name::read);
    }

    ActionStatus status() {
        return engine.status(request).orElseThrow();
    }

    /** Returns each recorded id with a description of its record. */
    Map<String, String> journal() {
        Map<String, String> lines = new LinkedHashMap<>();
        ask(Query.DESCRIBE)
                .list(in -> Map.entry(in.text(), in.text()))
                .forEach(line -> lines.put(line.getKey(), line.getValue()));
        return lines;
    }

    /** Returns null while the request can go on by itself. */
    @Nullable
    Rest rest() {
        WireReader in = ask(Query.REST);
        return in.flag() ? new Rest(in) : null;
    }

    void setTime(long millis) {
        engine.ask(new WireWriter().variant(Query.SET_TIME).u64(millis));
    }

    /** Returns whether the request had ended. */
    boolean rewind() {
        return ask(Query.REWIND).flag();
    }

    private WireReader ask(Query query) {
        return engine.ask(request.writeTo(new WireWriter().variant(query)));
    }

    /** {@code Rest} in {@code protocol.rs}. */
    static final class Rest {
        static final long NEVER = Long.MAX_VALUE;

        final long awaitedJobs;
        final long jobs;
        final long nextTimer;

        private Rest(WireReader in) {
            awaitedJobs = in.u64();
            jobs = in.u64();
            nextTimer = in.flag() ? in.u64() : NEVER;
        }
    }
}
