package dev.pawl.bench;

import dev.pawl.DurableRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints calls per second and syncs per call, for one action at a time and for many; or what waiting costs. */
public final class Bench {
    private static final List<Integer> CONCURRENCIES = List.of(1, 256);
    private static final Duration WARM_UP = Duration.ofSeconds(8);
    private static final Duration ROUND = Duration.ofSeconds(2);
    private static final int ROUNDS = 5;

    private Bench() {}

    /** Takes the directory to keep journals in, because the disk under it decides the figures. */
    public static void main(String[] args) throws IOException, InterruptedException, ExecutionException {
        // The default is not the temporary directory, which is often in memory, where a sync costs nothing.
        Path parent = Path.of(args.length == 0 ? "." : args[0]);
        if (args.length > 1 || !Files.isDirectory(parent)) {
            System.err.println("Usage: ./dev bench [DIRECTORY]");
            System.err.println("The directory must exist, on the disk to measure. The default is the current one.");
            System.exit(2);
        }
        if (Boolean.getBoolean("bench.waiting")) {
            measureWaiting(parent);
        } else {
            measureCalls(parent);
        }
    }

    private static void measureWaiting(Path parent) throws IOException, InterruptedException {
        System.out.println("JDK " + Runtime.version().feature());
        Path journal = Files.createTempDirectory(parent, "pawl-bench");
        try {
            new Waiters().measure(journal);
        } finally {
            delete(journal);
        }
    }

    private static void measureCalls(Path parent) throws IOException, InterruptedException, ExecutionException {
        System.out.printf(
                Locale.ROOT,
                "JDK %s, %d cores, %s. %d calls per action, %d-byte results. Median of %d rounds of %d s, after %d"
                        + " s.%n",
                Runtime.version().feature(),
                Runtime.getRuntime().availableProcessors(),
                Files.getFileStore(parent).type(),
                Workload.CALLS_PER_ACTION,
                Workload.RESULT_BYTES,
                ROUNDS,
                ROUND.toSeconds(),
                WARM_UP.toSeconds());
        System.out.printf(
                Locale.ROOT,
                "%n%7s %10s %10s %10s %11s  %s%n",
                "actions",
                "calls/s",
                "slowest",
                "fastest",
                "syncs/call",
                "suspension");
        for (int concurrency : CONCURRENCIES) {
            Path journal = Files.createTempDirectory(parent, "pawl-bench");
            try (DurableRuntime runtime = DurableRuntime.open(journal, Workload.ACTION)) {
                measure(runtime, concurrency);
            } finally {
                delete(journal);
            }
        }
    }

    private static void measure(DurableRuntime runtime, int concurrency)
            throws InterruptedException, ExecutionException {
        Workload workload = new Workload(runtime, concurrency);
        workload.run(WARM_UP);

        Samples callsPerSecond = new Samples();
        Samples syncsPerCall = new Samples();
        for (int round = 0; round < ROUNDS; round++) {
            long syncsBefore = runtime.stats().syncs();
            long start = System.nanoTime();
            double calls = (double) workload.run(ROUND);
            callsPerSecond.add(calls * 1e9 / (System.nanoTime() - start));
            syncsPerCall.add((runtime.stats().syncs() - syncsBefore) / calls);
        }
        System.out.printf(
                Locale.ROOT,
                "%7d %,10.0f %,10.0f %,10.0f %11.3f  %s%n",
                concurrency,
                callsPerSecond.median(),
                callsPerSecond.min(),
                callsPerSecond.max(),
                syncsPerCall.median(),
                runtime.suspension().name().toLowerCase(Locale.ROOT));
    }

    private static void delete(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).collect(Collectors.toList())) {
                Files.delete(file);
            }
        }
    }
}
