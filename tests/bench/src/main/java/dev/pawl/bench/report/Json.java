package dev.pawl.bench.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;

/** The report for programs, with the figure of every round. */
public final class Json {
    private Json() {}

    public static String of(Results results) {
        ObjectNode root = JsonNodeFactory.instance.objectNode().put("conditions", results.conditions);
        ArrayNode targets = root.putArray("targets");
        for (Target target : Targets.of(results)) {
            targets.addObject()
                    .put("work", target.work)
                    .put("measured", target.measured)
                    .put("unit", target.unit)
                    .put("target", target.goal())
                    .put("met", target.isMet());
        }
        ObjectNode figures = root.putObject("figures");
        results.figures.forEach((subject, row) -> {
            ObjectNode metrics = figures.putObject(key(subject));
            row.forEach((metric, samples) -> describe(samples, metrics.putObject(key(metric))));
        });
        return root.toPrettyString() + "\n";
    }

    private static void describe(Samples samples, ObjectNode node) {
        node.put("median", samples.median()).put("min", samples.min()).put("max", samples.max());
        ArrayNode rounds = node.putArray("rounds");
        samples.values().forEach(rounds::add);
    }

    private static String key(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
