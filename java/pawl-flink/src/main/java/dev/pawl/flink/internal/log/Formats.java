package dev.pawl.flink.internal.log;

import dev.pawl.JournalException;
import dev.pawl.internal.wire.WireReader;
import dev.pawl.internal.wire.WireWriter;

/** The version that leads everything that the operator stores, in Flink's state and in the shared log. */
public final class Formats {
    private static final int VERSION = 1;

    private Formats() {}

    public static WireWriter writer() {
        return new WireWriter().u32(VERSION);
    }

    public static WireReader reader(byte[] bytes) {
        WireReader in = new WireReader(bytes);
        int version = in.u32();
        if (version != VERSION) {
            throw new JournalException("The restored state or its shared log has format " + version
                    + ", and this Pawl reads up to " + VERSION + ". Upgrade Pawl.");
        }
        return in;
    }
}
