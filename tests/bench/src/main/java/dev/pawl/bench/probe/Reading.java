package dev.pawl.bench.probe;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Collectors;

/** The figures of one round. They cross between processes as one line of {@code METRIC=VALUE} pairs. */
public final class Reading {
    private final Map<Metric, Double> figures = new EnumMap<>(Metric.class);

    public static Reading parse(String line) {
        Reading reading = new Reading();
        for (String pair : line.split(" ", -1)) {
            int equals = pair.indexOf('=');
            if (equals < 0) {
                throw new IllegalArgumentException("A probe answered with something other than figures: " + line);
            }
            reading.with(Metric.valueOf(pair.substring(0, equals)), Double.parseDouble(pair.substring(equals + 1)));
        }
        return reading;
    }

    public Reading with(Metric metric, double value) {
        if (!Double.isFinite(value)) {
            throw new IllegalArgumentException(metric + " is " + value + ", so the round did no work");
        }
        figures.put(metric, value);
        return this;
    }

    public Map<Metric, Double> figures() {
        return Collections.unmodifiableMap(figures);
    }

    public String line() {
        return figures.entrySet().stream()
                .map(figure -> figure.getKey() + "=" + figure.getValue())
                .collect(Collectors.joining(" "));
    }
}
