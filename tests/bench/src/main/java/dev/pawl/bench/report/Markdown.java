package dev.pawl.bench.report;

import dev.pawl.bench.probe.Metric;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The report as Markdown, with columns padded so that it also reads well in a terminal. */
public final class Markdown {
    private Markdown() {}

    public static String of(Results results) {
        StringBuilder out = new StringBuilder(results.conditions).append('\n');
        appendTable(out, "Targets", targets(results));
        for (Table table : Table.values()) {
            appendTable(out, table.title, figures(results, table));
        }
        return out.toString();
    }

    private static List<List<String>> targets(Results results) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("Work", "Measured", "Target", "Verdict"));
        for (Target target : Targets.of(results)) {
            String measured = Numbers.show(target.measured) + (target.unit.startsWith("%") ? "" : " ") + target.unit;
            rows.add(List.of(target.work, measured, target.goal(), target.isMet() ? "met" : "**missed**"));
        }
        return rows;
    }

    /** Every cell is a median. The first figure, which the table is about, also shows its spread. */
    private static List<List<String>> figures(Results results, Table table) {
        List<Subject> subjects = results.figures.keySet().stream()
                .filter(subject -> subject.table == table)
                .collect(Collectors.toList());
        Set<Metric> metrics = EnumSet.noneOf(Metric.class);
        results.figures.forEach((subject, row) -> metrics.addAll(subject.table == table ? row.keySet() : Set.of()));

        List<String> heads = new ArrayList<>(List.of("Work"));
        metrics.forEach(metric -> heads.add(metric.title()));
        List<List<String>> rows = new ArrayList<>(List.of(heads));
        for (Subject subject : subjects) {
            List<String> cells = new ArrayList<>(List.of(subject.title()));
            for (Metric metric : metrics) {
                cells.add(results.samples(subject, metric)
                        .map(samples -> cell(samples, cells.size() == 1))
                        .orElse(""));
            }
            rows.add(cells);
        }
        return rows;
    }

    private static String cell(Samples samples, boolean withSpread) {
        String median = Numbers.show(samples.median());
        return withSpread && samples.values().size() > 1
                ? median + " (" + Numbers.show(samples.min()) + " to " + Numbers.show(samples.max()) + ")"
                : median;
    }

    private static void appendTable(StringBuilder out, String title, List<List<String>> rows) {
        if (rows.size() == 1) {
            return;
        }
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], row.get(i).length());
            }
        }
        out.append("\n### ").append(title).append("\n\n");
        appendRow(out, rows.get(0), widths, " ");
        appendRow(out, Collections.nCopies(widths.length, ""), widths, "-");
        rows.subList(1, rows.size()).forEach(row -> appendRow(out, row, widths, " "));
    }

    private static void appendRow(StringBuilder out, List<String> cells, int[] widths, String padding) {
        for (int i = 0; i < widths.length; i++) {
            String cell = cells.get(i);
            out.append('|').append(padding).append(cell).append(padding.repeat(widths[i] - cell.length() + 1));
        }
        out.append("|\n");
    }
}
