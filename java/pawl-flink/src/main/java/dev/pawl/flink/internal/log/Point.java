package dev.pawl.flink.internal.log;

import dev.pawl.internal.wire.WireReader;
import dev.pawl.internal.wire.WireWriter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A place in the shared log: so many mutations into one writer's part. */
final class Point {
    static final Point ORIGIN = new Point(Writer.ORIGIN, 0);

    final Writer writer;
    final long position;

    Point(Writer writer, long position) {
        this.writer = writer;
        this.position = position;
    }

    static Point read(WireReader in) {
        return new Point(Objects.requireNonNull(Writer.parse(in.text())), in.u64());
    }

    WireWriter writeTo(WireWriter out) {
        return out.text(writer.toString()).u64(position);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Point && writer.equals(((Point) other).writer) && position == ((Point) other).position;
    }

    @Override
    public int hashCode() {
        return Objects.hash(writer, position);
    }
}
