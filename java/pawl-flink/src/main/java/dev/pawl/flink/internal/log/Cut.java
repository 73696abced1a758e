package dev.pawl.flink.internal.log;

import dev.pawl.internal.wire.WireReader;

/** What one subtask's snapshot says about the shared log: which it is, and how much of it the snapshot holds. */
public final class Cut {
    /** Empty if the log was switched off. */
    final String log;

    final Point point;
    /** A savepoint may be restored where its log is not. A checkpoint without its log is a mistake. */
    private final boolean selfContained;

    Cut(String log, Point point, boolean selfContained) {
        this.log = log;
        this.point = point;
        this.selfContained = selfContained;
    }

    public static Cut decode(byte[] bytes) {
        WireReader in = Formats.reader(bytes);
        return new Cut(in.text(), Point.read(in), in.flag());
    }

    public byte[] encode() {
        return point.writeTo(Formats.writer().text(log)).flag(selfContained).take();
    }

    public boolean needsItsLog() {
        return !selfContained;
    }

    public String log() {
        return log;
    }
}
