package dev.pawl.flink.internal.log;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The name of a file that holds one commit. It has the length, to tell a write that was cut off from damage. */
final class Segment {
    private static final Pattern NAME = Pattern.compile("(\\d{1,18})-(\\d{1,18})-(\\d{1,10})");

    final long from;
    final long to;
    final long length;

    Segment(long from, long to, long length) {
        this.from = from;
        this.to = to;
        this.length = length;
    }

    static @Nullable Segment parse(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                ? new Segment(
                        Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2)), Long.parseLong(parts.group(3)))
                : null;
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%016d-%016d-%d", from, to, length);
    }
}
