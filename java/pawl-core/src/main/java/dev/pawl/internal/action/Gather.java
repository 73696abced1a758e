package dev.pawl.internal.action;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.Outcome;
import dev.pawl.internal.wire.Protocol.Kind;
import dev.pawl.internal.wire.WireReader;
import dev.pawl.internal.wire.WireWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The handle of a gather. */
final class Gather<T extends @Nullable Object> extends Handle<List<Outcome<T>>> {
    private final List<Handle<? extends T>> children;
    private final int limit;
    private final @Nullable Duration timeout;
    private @Nullable String label;

    Gather(Execution execution, String id, List<Handle<? extends T>> children, int limit, @Nullable Duration timeout) {
        super(execution, id, children);
        this.children = children;
        this.limit = limit;
        this.timeout = timeout;
    }

    @Override
    String noun() {
        return "gather";
    }

    @Override
    List<Handle<? extends T>> children() {
        return children;
    }

    /** A gather without an id is named by what is in it, in any order. Labels are stored, so this must not change. */
    @Override
    String label() {
        if (label == null && id.isEmpty()) {
            long high = 0;
            long low = 0;
            for (Handle<?> child : children) {
                UUID digest = UUID.nameUUIDFromBytes(child.label().getBytes(UTF_8));
                high += digest.getMostSignificantBits();
                low += digest.getLeastSignificantBits();
            }
            label = "gather " + new UUID(high, low);
        }
        return label == null ? id : label;
    }

    @Override
    void writeKind(WireWriter out) {
        out.variant(Kind.GATHER).u64(children.size());
        children.forEach(child -> out.u64(child.node));
        out.u32(limit).optionalMillis(timeout);
    }

    @Override
    void readSettlement(WireReader in) {
        in.u32(); // It says only that every child has settled.
    }

    @Override
    @SuppressWarnings("unchecked") // An outcome cannot be changed, so one of a subtype is one of T.
    Outcome<List<Outcome<T>>> decode() {
        List<Outcome<T>> outcomes = new ArrayList<>(children.size());
        children.forEach(child -> outcomes.add((Outcome<T>) child.outcome()));
        return Outcome.success(Collections.unmodifiableList(outcomes));
    }
}
