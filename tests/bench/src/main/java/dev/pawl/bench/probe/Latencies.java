package dev.pawl.bench.probe;

import java.util.concurrent.atomic.AtomicLongArray;

/** A histogram that is exact to 1%, and so cheap to add to that it does not change what it measures. */
public final class Latencies {
    /** A bucket is a double's exponent and the first six bits of its fraction. */
    private static final int DROPPED_BITS = 52 - 6;

    private static final long FIRST = Double.doubleToRawLongBits(1) >> DROPPED_BITS;

    private final AtomicLongArray counts = new AtomicLongArray(bucket(Long.MAX_VALUE) + 1);

    public void add(long nanos) {
        counts.incrementAndGet(bucket(Math.max(nanos, 1)));
    }

    /** Returns the time that {@code percent} of the values do not exceed, or NaN if there are none. */
    public double percentileMillis(int percent) {
        long total = 0;
        for (int i = 0; i < counts.length(); i++) {
            total += counts.get(i);
        }
        long seen = 0;
        for (int i = 0; i < counts.length(); i++) {
            seen += counts.get(i);
            if (seen > 0 && seen * 100 >= total * percent) {
                return (lowest(i) + lowest(i + 1)) / 2e6;
            }
        }
        return Double.NaN;
    }

    private static int bucket(long nanos) {
        return (int) ((Double.doubleToRawLongBits((double) nanos) >> DROPPED_BITS) - FIRST);
    }

    private static double lowest(int bucket) {
        return Double.longBitsToDouble((bucket + FIRST) << DROPPED_BITS);
    }
}
