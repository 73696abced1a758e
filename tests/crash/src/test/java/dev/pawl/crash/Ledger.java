package dev.pawl.crash;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** The outside world: a file that child JVMs append their effects to, and that outlives them. */
final class Ledger {
    private final Path file;

    Ledger(Path workspace) {
        file = workspace.resolve("ledger");
    }

    /** One write per line, so that neither another thread nor a kill can split it. */
    void append(String effect) throws IOException {
        Files.write(file, (effect + "\n").getBytes(UTF_8), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    List<String> all() throws IOException {
        return Files.exists(file) ? Files.readAllLines(file) : List.of();
    }

    long count(String effect) throws IOException {
        return all().stream().filter(effect::equals).count();
    }
}
