package dev.pawl.flink.internal.log;

import java.util.Comparator;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One subtask's time as the owner of some key groups. Of two that share a key group, the greater one is the newer. */
public final class Writer implements Comparable<Writer> {
    /** Where the log of a job that was started without state begins. */
    static final Writer ORIGIN = new Writer(0, 0, 0, Integer.MAX_VALUE);

    private static final Pattern NAME = Pattern.compile("(\\d{1,18})-(\\p{XDigit}{16})-(\\d{1,10})-(\\d{1,10})");
    private static final Comparator<Writer> AGE =
            Comparator.<Writer>comparingLong(writer -> writer.epoch).thenComparingLong(writer -> writer.nonce);

    final long epoch;
    final int firstGroup;
    final int lastGroup;
    /** Two subtasks that start at once can choose the same epoch. */
    private final long nonce;

    Writer(long epoch, long nonce, int firstGroup, int lastGroup) {
        this.epoch = epoch;
        this.nonce = nonce;
        this.firstGroup = firstGroup;
        this.lastGroup = lastGroup;
    }

    /** Returns null for a file that something else has put there, such as a checksum. */
    static @Nullable Writer parse(String name) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            return null;
        }
        return new Writer(
                Long.parseLong(parts.group(1)),
                Long.parseUnsignedLong(parts.group(2), 16),
                Integer.parseInt(parts.group(3)),
                Integer.parseInt(parts.group(4)));
    }

    boolean owns(int group) {
        return firstGroup <= group && group <= lastGroup;
    }

    boolean overlaps(Writer other) {
        return firstGroup <= other.lastGroup && other.firstGroup <= lastGroup;
    }

    @Override
    public int compareTo(Writer other) {
        return AGE.compare(this, other);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Writer && compareTo((Writer) other) == 0;
    }

    @Override
    public int hashCode() {
        return Objects.hash(epoch, nonce);
    }

    /** Returns its name in the log. */
    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%010d-%016x-%d-%d", epoch, nonce, firstGroup, lastGroup);
    }
}
