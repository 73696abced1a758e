package dev.pawl.flink.internal.log;

import dev.pawl.internal.wire.WireReader;
import dev.pawl.internal.wire.WireWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The history that a writer took over: for each of its key groups, the earlier writers and where each one's part ends.
 * What they write beyond that is ignored for good. It names all of them, so the newest seal alone decides.
 */
final class Seal {
    /** By the first key group of each run of groups that have the same history. */
    private final NavigableMap<Integer, List<Point>> histories = new TreeMap<>();

    /** Returns null for a seal whose writing was cut off. */
    static @Nullable Seal decode(byte[] bytes) {
        int length = bytes.length - Integer.BYTES;
        if (length <= 0
                || ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(length) != checksum(bytes, length)) {
            return null;
        }
        WireReader in = Formats.reader(Arrays.copyOf(bytes, length));
        Seal seal = new Seal();
        while (in.hasMore()) {
            seal.histories.put(in.u32(), in.list(Point::read));
        }
        return seal;
    }

    byte[] encode() {
        WireWriter out = Formats.writer();
        histories.forEach((group, history) -> {
            out.u32(group).u64(history.size());
            history.forEach(end -> end.writeTo(out));
        });
        byte[] body = out.take();
        return out.raw(body).u32(checksum(body, body.length)).take();
    }

    /** Adds key groups in ascending order. */
    void add(int group, List<Point> history) {
        Map.Entry<Integer, List<Point>> last = histories.lastEntry();
        if (last == null || !last.getValue().equals(history)) {
            histories.put(group, history);
        }
    }

    List<Point> history(int group) {
        return new ArrayList<>(
                Objects.requireNonNull(histories.floorEntry(group)).getValue());
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32 crc = new CRC32();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }
}
