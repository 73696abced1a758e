package dev.pawl.bench.report;

import dev.pawl.bench.probe.Metric;
import dev.pawl.bench.probe.Reading;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** The figures of one run. Nothing is ever read in from another, so every ratio compares like with like. */
public final class Results {
    final String conditions;
    final Map<Subject, Map<Metric, Samples>> figures = new EnumMap<>(Subject.class);

    public Results(String conditions) {
        this.conditions = conditions;
    }

    public void add(Subject subject, Reading reading) {
        Map<Metric, Samples> row = figures.computeIfAbsent(subject, unused -> new EnumMap<>(Metric.class));
        reading.figures()
                .forEach((metric, value) ->
                        row.computeIfAbsent(metric, unused -> new Samples()).add(value));
    }

    Optional<Samples> samples(Subject subject, Metric metric) {
        return Optional.ofNullable(figures.getOrDefault(subject, Map.of()).get(metric));
    }
}
