package dev.pawl.soak;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds the ledger, kills workers with SIGKILL, and gives the verdict. */
public final class Soak {
    // Two ways to break the promise on purpose, which show that the soak can fail.
    private static final String WITHOUT_RECONCILERS = "--without-reconcilers";
    private static final String LOSE_JOURNAL = "--lose-journal";

    private static final List<Moment> MOMENTS =
            List.of(Moment.REPLY_WITHHELD, Moment.LOADED, Moment.OPENING, Moment.RECOVERING, Moment.LOADED);
    private static final int KILLED_STATUS = 128 + 9;

    private final Ledger ledger = new Ledger();
    private final PrintStream out;
    private int kills;

    private Soak(PrintStream out) {
        this.out = out;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        System.exit(run(List.of(arguments), Path.of(System.getProperty("java.io.tmpdir")), System.out));
    }

    /** Returns the exit status. */
    static int run(List<String> arguments, Path parent, PrintStream out) throws IOException, InterruptedException {
        List<String> rest = new ArrayList<>(arguments);
        boolean reconcile = !rest.remove(WITHOUT_RECONCILERS);
        boolean loseJournal = rest.remove(LOSE_JOURNAL);
        if (rest.size() > 1 || !rest.stream().allMatch(count -> count.matches("[1-9][0-9]{0,8}"))) {
            out.println("Usage: soak [KILLS] [" + WITHOUT_RECONCILERS + "] [" + LOSE_JOURNAL + "]");
            return 2;
        }
        int wanted = rest.isEmpty() ? 200 : Integer.parseInt(rest.get(0));
        return new Soak(out).soak(wanted, reconcile, loseJournal, Files.createTempDirectory(parent, "pawl-soak-"));
    }

    private int soak(int wanted, boolean reconcile, boolean loseJournal, Path scratch)
            throws IOException, InterruptedException {
        boolean completed = false;
        try (LedgerServer server = new LedgerServer(ledger)) {
            Workers workers = new Workers(scratch, server.port(), reconcile);
            workers.warmUp();
            while (kills < wanted) {
                Moment moment = MOMENTS.get(kills % MOMENTS.size());
                killAt(moment, server.watchFor(moment), workers.startEndless());
                if (++kills % 50 == 0 && kills < wanted) {
                    out.println("After " + kills + " kills: " + ledger.summary());
                }
            }
            server.stopWatching();
            if (loseJournal) {
                delete(workers.journal());
            }
            workers.drain();
            completed = true;
        } catch (IOException e) {
            out.println("The soak was cut short. " + e.getMessage());
        }
        boolean passed = completed && ledger.duplicates() == 0 && ledger.lost() == 0;
        if (passed) {
            delete(scratch);
        } else {
            out.println("The journal is kept in " + scratch);
        }
        out.println(ledger.summary());
        out.println("kills=" + kills + " duplicates=" + ledger.duplicates() + " lost=" + ledger.lost());
        return passed ? 0 : 1;
    }

    private static void killAt(Moment moment, CompletableFuture<Void> reached, Process worker)
            throws IOException, InterruptedException {
        try {
            CompletableFuture.anyOf(reached, worker.onExit()).get(Workers.PATIENCE_SECONDS, TimeUnit.SECONDS);
            Thread.sleep(ThreadLocalRandom.current().nextInt(moment.longestDelayMillis));
        } catch (ExecutionException | TimeoutException e) {
            throw new IOException("A worker never reached the moment " + moment, e);
        } finally {
            // Not through the Process, which would also close the worker's input and let it halt by itself.
            worker.toHandle().destroyForcibly();
            worker.waitFor();
        }
        if (worker.exitValue() != KILLED_STATUS) {
            throw new IOException("A worker ended by itself, with status " + worker.exitValue());
        }
    }

    private static void delete(Path directory) throws IOException {
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).collect(Collectors.toList())) {
                Files.delete(path);
            }
        }
    }
}
