package dev.pawl.bench;

import dev.pawl.bench.groups.Group;
import dev.pawl.bench.report.Chart;
import dev.pawl.bench.report.Json;
import dev.pawl.bench.report.Markdown;
import dev.pawl.bench.report.Results;
import dev.pawl.bench.run.Run;
import dev.pawl.bench.run.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** {@code ./dev bench}. It fails if something could not be measured, but not for a missed target. */
public final class Bench {
    private Bench() {}

    /** Takes the directory for the reports, and then the user's arguments. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Options options = parse(List.of(args).subList(1, args.length));
        Results results = new Results(Conditions.of(options));
        List<String> failed = new ArrayList<>();
        try (Scratch scratch = new Scratch(options.directory)) {
            Runtime.getRuntime().addShutdownHook(new Thread(scratch::close));
            for (Group group : options.groups) {
                if (!measure(group, new Run(options.pace, scratch, results))) {
                    failed.add(group.word());
                }
                if (scratch.isClosed()) {
                    return;
                }
            }
        }
        report(results, Files.createDirectories(Path.of(args[0])));
        if (!failed.isEmpty()) {
            System.err.println("These groups failed, so their figures are incomplete: " + String.join(", ", failed));
            System.exit(1);
        }
    }

    private static Options parse(List<String> arguments) {
        if (arguments.contains("--help")) {
            System.out.print(Options.usage());
            System.exit(0);
        }
        try {
            return new Options(arguments);
        } catch (IllegalArgumentException e) {
            System.err.print("bench: " + e.getMessage() + "\n\n" + Options.usage());
            System.exit(2);
            throw e;
        }
    }

    private static boolean measure(Group group, Run run) throws InterruptedException {
        System.err.println("==> Measuring " + group.word() + ": " + group.description());
        long start = System.nanoTime();
        try {
            group.measure(run);
            System.err.println("    took " + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start) + " s");
            return true;
        } catch (IOException e) {
            // Ctrl-C reaches the probes too, and one may end before this JVM has begun to shut down.
            Thread.sleep(200);
            if (!run.scratch.isClosed()) {
                System.err.println("    failed: " + e);
            }
            return false;
        } finally {
            run.scratch.clear();
        }
    }

    private static void report(Results results, Path directory) throws IOException {
        String markdown = Markdown.of(results);
        System.out.print("\n" + markdown + "\n");
        write(directory.resolve("bench.md"), markdown);
        write(directory.resolve("bench.json"), Json.of(results));
        // An earlier run's chart would pass for this one's.
        Path chartFile = directory.resolve("bench.svg");
        Files.deleteIfExists(chartFile);
        Optional<String> chart = Chart.of(results);
        if (chart.isPresent()) {
            write(chartFile, chart.get());
        }
    }

    private static void write(Path file, String content) throws IOException {
        Files.writeString(file, content);
        System.err.println("==> Wrote " + file);
    }
}
