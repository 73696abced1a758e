package dev.pawl.flink.internal.log;

/** Takes the segments of a shared log, oldest first for each key group. */
public interface Importer {
    /** Applies the mutations from position {@code from} on that belong to these key groups. */
    void apply(byte[] segment, long from, int firstGroup, int lastGroup);
}
