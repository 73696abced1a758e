package dev.pawl.bench.report;

import dev.pawl.bench.probe.Metric;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Calls per second as bars in an SVG. It paints its own background, so it is readable on any page. */
public final class Chart {
    private static final int WIDTH = 760;
    private static final int MARGIN = 20;
    private static final int BARS_LEFT = 210;
    private static final int LONGEST_BAR = 460;
    private static final int ROW = 26;

    private static final String STYLE = "text{font:14px system-ui,sans-serif;fill:#1f2328}"
            + ".head{font-weight:600}.note{font-size:12px;fill:#59636e}"
            + ".page{fill:#fff}.pawl{fill:#0969da}.other{fill:#9ea7b1}line{stroke:#1f2328}"
            + "@media(prefers-color-scheme:dark){text{fill:#e6edf3}.note{fill:#9ea7b1}"
            + ".page{fill:#0d1117}.pawl{fill:#4493f8}.other{fill:#656c76}line{stroke:#e6edf3}}";

    private static final Map<Subject, String> ONE = Map.of(
            Subject.FLOOR_1, "Bare RocksDB (the floor)",
            Subject.PAWL_1, "Pawl",
            Subject.DBOS_1, "DBOS on PostgreSQL",
            Subject.RESTATE_1, "Restate");
    private static final Map<Subject, String> MANY = Map.of(
            Subject.FLOOR_256, "Bare RocksDB (the floor)",
            Subject.PAWL_256, "Pawl",
            Subject.PAWL_256_JDK_11, "Pawl on JDK 11",
            Subject.DBOS_256, "DBOS on PostgreSQL",
            Subject.RESTATE_256, "Restate");

    private final Results results;
    private final StringBuilder body = new StringBuilder();
    private int y;

    private Chart(Results results) {
        this.results = results;
    }

    /** Returns nothing if the run has none of the chart's figures. */
    public static Optional<String> of(Results results) {
        Chart chart = new Chart(results);
        chart.panel("Calls per second, one action at a time", ONE);
        chart.panel("Calls per second, 256 actions at a time", MANY);
        return chart.y == 0 ? Optional.empty() : Optional.of(chart.finish());
    }

    private void panel(String title, Map<Subject, String> labels) {
        Map<Subject, Samples> bars = new EnumMap<>(Subject.class);
        for (Subject subject : labels.keySet()) {
            results.samples(subject, Metric.CALLS_PER_SECOND).ifPresent(samples -> bars.put(subject, samples));
        }
        if (bars.isEmpty()) {
            return;
        }
        double fastest = bars.values().stream().mapToDouble(Samples::max).max().orElseThrow();
        y += ROW + 10;
        line("<text class='head' x='%d' y='%d'>%s</text>", MARGIN, y, title);
        bars.forEach((subject, samples) -> bar(labels.getOrDefault(subject, ""), samples, LONGEST_BAR / fastest));
    }

    private void bar(String label, Samples samples, double scale) {
        y += ROW;
        double from = BARS_LEFT + samples.min() * scale;
        double to = BARS_LEFT + samples.max() * scale;
        line("<text x='%d' y='%d'>%s</text>", MARGIN, y, label);
        line(
                "<rect class='%s' x='%d' y='%d' width='%.1f' height='18'/>",
                label.startsWith("Pawl") ? "pawl" : "other", BARS_LEFT, y - 14, samples.median() * scale);
        line("<line x1='%.1f' y1='%d' x2='%.1f' y2='%d'/>", from, y - 5, to, y - 5);
        line("<text x='%.1f' y='%d'>%s</text>", to + 8, y, Numbers.show(samples.median()));
    }

    private String finish() {
        y += ROW + 6;
        line(
                "<text class='note' x='%d' y='%d'>%s</text>",
                MARGIN, y, "Syncs on. Bars are medians; lines span the rounds. Each panel has its own scale.");
        int height = y + MARGIN;
        return "<svg xmlns='http://www.w3.org/2000/svg' role='img' width='" + WIDTH + "' height='" + height
                + "' viewBox='0 0 " + WIDTH + " " + height + "'>\n<title>Durable calls per second</title>\n<style>"
                + STYLE + "</style>\n<rect class='page' width='100%' height='100%' rx='6'/>\n" + body + "</svg>\n";
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of its own.
    private void line(String format, Object... arguments) {
        body.append(String.format(Locale.ROOT, format, arguments)).append('\n');
    }
}
