package dev.pawl.internal.engine;

import dev.pawl.RuntimeStats;
import dev.pawl.internal.wire.WireReader;

/** The engine's counts at one moment. */
public final class Stats implements RuntimeStats {
    private final long started;
    private final long replayed;
    private final long reconciled;
    private final long unknown;
    private final long orphaned;
    private final long inFlight;
    private final long syncs;
    private final long journalBytes;
    private final long unclaimed;
    private final long crossings;

    Stats(WireReader in, long crossings) {
        this.crossings = crossings;
        started = in.u64();
        replayed = in.u64();
        reconciled = in.u64();
        unknown = in.u64();
        orphaned = in.u64();
        inFlight = in.u64();
        syncs = in.u64();
        journalBytes = in.u64();
        unclaimed = in.u64();
    }

    @Override
    public long started() {
        return started;
    }

    @Override
    public long replayed() {
        return replayed;
    }

    @Override
    public long reconciled() {
        return reconciled;
    }

    @Override
    public long unknown() {
        return unknown;
    }

    @Override
    public long orphaned() {
        return orphaned;
    }

    @Override
    public long inFlight() {
        return inFlight;
    }

    @Override
    public long syncs() {
        return syncs;
    }

    public long journalBytes() {
        return journalBytes;
    }

    /** Returns how many unfinished requests belong to actions that were not given at open. */
    public long unclaimed() {
        return unclaimed;
    }

    /** Returns how many calls have crossed JNI, in either direction. */
    public long crossings() {
        return crossings;
    }

    @Override
    public String toString() {
        return "started=" + started + " replayed=" + replayed + " reconciled=" + reconciled + " unknown=" + unknown
                + " orphaned=" + orphaned + " inFlight=" + inFlight + " syncs=" + syncs;
    }
}
