package dev.pawl.flink.internal.keyed;

import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** A record that an action has emitted. */
public final class Emission<X> {
    /** Null for the main output. */
    public final @Nullable OutputTag<X> tag;

    public final X value;

    public Emission(@Nullable OutputTag<X> tag, X value) {
        this.tag = tag;
        this.value = value;
    }
}
