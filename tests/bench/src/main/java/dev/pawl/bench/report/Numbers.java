package dev.pawl.bench.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** How a figure is shown to a person. */
final class Numbers {
    private Numbers() {}

    /** Returns three significant digits, or the whole number if that has more. */
    static String show(double value) {
        return Math.abs(value) >= 100
                ? String.format(Locale.ROOT, "%,.0f", value)
                : BigDecimal.valueOf(value)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString();
    }
}
