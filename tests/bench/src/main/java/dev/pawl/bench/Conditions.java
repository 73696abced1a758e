package dev.pawl.bench;

import dev.pawl.bench.run.Pace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** The sentence that says where figures come from. */
final class Conditions {
    private Conditions() {}

    static String of(Options options) throws IOException {
        String processor = Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(System.getProperty("os.arch"));
        String machine = String.format(
                Locale.ROOT,
                "Measured on %d cores of %s, with Linux, %s and JDK %s.",
                Runtime.getRuntime().availableProcessors(),
                processor,
                Files.getFileStore(options.directory).type(),
                System.getProperty("java.version"));
        return options.pace == Pace.FULL
                ? machine
                : machine + " A quick run: sizes are smaller than stated, and the figures mean nothing.";
    }
}
