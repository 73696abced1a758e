package dev.pawl.soak;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Starts worker JVMs, as cheaply as the JDK allows. */
final class Workers {
    static final long PATIENCE_SECONDS = 120;

    private final String classPath = System.getProperty("java.class.path");
    private final Path scratch;
    private final int port;
    private final boolean reconcile;
    private final List<String> options = new ArrayList<>();

    Workers(Path scratch, int port, boolean reconcile) {
        this.scratch = scratch;
        this.port = port;
        this.reconcile = reconcile;
        options.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xmx256m"));
        // A worker that is killed while it loads the native library leaves the file behind.
        options.add("-Djava.io.tmpdir=" + scratch);
        options.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
        if (Runtime.version().feature() >= 22) {
            options.add("--enable-native-access=ALL-UNNAMED");
        }
    }

    Path journal() {
        return scratch.resolve("journal");
    }

    /** Runs a few orders undisturbed, and keeps the classes that they load for later workers where the JDK can. */
    void warmUp() throws IOException, InterruptedException {
        Path archive = scratch.resolve("classes.jsa");
        boolean onlyJars = Stream.of(classPath.split(File.pathSeparator)).allMatch(entry -> entry.endsWith(".jar"));
        boolean share = onlyJars && Runtime.version().feature() >= 17;
        finish(start(10, share ? List.of("-XX:ArchiveClassesAtExit=" + archive, "-Xlog:disable") : List.of()));
        if (Files.exists(archive)) {
            options.add("-XX:SharedArchiveFile=" + archive);
        }
    }

    Process startEndless() throws IOException {
        return start(Long.MAX_VALUE, List.of());
    }

    /** Runs the open orders to their end. */
    void drain() throws IOException, InterruptedException {
        finish(start(0, List.of()));
    }

    private Process start(long newOrders, List<String> moreOptions) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.addAll(moreOptions);
        command.addAll(
                List.of("-cp", classPath, Worker.class.getName(), journal().toString()));
        command.addAll(List.of(Integer.toString(port), Boolean.toString(reconcile), Long.toString(newOrders)));
        return new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    private static void finish(Process worker) throws IOException, InterruptedException {
        try {
            if (!worker.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
                throw new IOException("A worker did not finish its orders");
            }
            if (worker.exitValue() != 0) {
                throw new IOException("A worker failed with status " + worker.exitValue());
            }
        } finally {
            worker.destroyForcibly().waitFor();
        }
    }
}
