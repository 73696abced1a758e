package dev.pawl.bench.run;

import dev.pawl.bench.probe.Reading;
import dev.pawl.bench.report.Results;
import dev.pawl.bench.report.Subject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What a group works with. */
public final class Run {
    public final Pace pace;
    public final Scratch scratch;
    private final Results results;

    public Run(Pace pace, Scratch scratch, Results results) {
        this.pace = pace;
        this.scratch = scratch;
        this.results = results;
    }

    public Path directory() throws IOException {
        return scratch.newDirectory();
    }

    public Child start(Command command) throws IOException, InterruptedException {
        return start(command.line(directory()));
    }

    /** Starts {@code native/core/examples/floor.rs}. */
    public Child startFloor(String... arguments) throws IOException, InterruptedException {
        List<String> line = new ArrayList<>(List.of(Command.fromDev("PAWL_BENCH_FLOOR")));
        line.addAll(List.of(arguments));
        return start(line);
    }

    public void record(Subject subject, Reading reading) {
        results.add(subject, reading);
    }

    private Child start(List<String> line) throws IOException, InterruptedException {
        Child probe = new Child(scratch.start(new ProcessBuilder(line).redirectError(ProcessBuilder.Redirect.INHERIT)));
        probe.awaitReady();
        return probe;
    }
}
