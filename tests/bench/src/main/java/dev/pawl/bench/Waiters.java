package dev.pawl.bench;

import dev.pawl.Action;
import dev.pawl.ActionStatus;
import dev.pawl.DurableCallable;
import dev.pawl.DurableRuntime;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** What 100,000 actions that wait for signals cost, and how many of them a reopened journal replays. */
final class Waiters {
    private static final int ACTIONS = 100_000;
    /** One signal at a time would measure only the disk's syncs. */
    private static final int SENDERS = 64;

    private final AtomicInteger runs = new AtomicInteger();
    private final AtomicInteger calls = new AtomicInteger();
    private final Action<Integer, Integer> action = Action.of("wait", Integer.class, Integer.class, (ctx, input) -> {
        runs.incrementAndGet();
        ctx.durableExecute(DurableCallable.of("ask", Integer.class, calls::incrementAndGet));
        return input + ctx.await(ctx.signal("answer", Integer.class));
    });

    void measure(Path journal) throws InterruptedException, IOException {
        try (DurableRuntime runtime = DurableRuntime.open(journal, action)) {
            for (int i = 0; i < ACTIONS; i++) {
                var unused = runtime.submit(action, requestId(i), i);
            }
            awaitWaiting(runtime);
            report(String.format(Locale.ROOT, "%,d actions wait (%s)", ACTIONS, runtime.suspension()));
        }
        runs.set(0);
        try (DurableRuntime runtime = DurableRuntime.open(journal, action)) {
            awaitWaiting(runtime);
            report(String.format(Locale.ROOT, "reopened, %,d replayed", runs.get()));
            answerAll(runtime);
            if (calls.get() != ACTIONS) {
                throw new IllegalStateException(calls + " calls ran for " + ACTIONS + " actions");
            }
            report("all answered, no call repeated");
        }
    }

    private void awaitWaiting(DurableRuntime runtime) throws InterruptedException {
        for (int i = 0; i < ACTIONS; i++) {
            while (runtime.status(action, requestId(i)).orElseThrow().state() != ActionStatus.State.WAITING) {
                Thread.sleep(10);
            }
        }
    }

    private void answerAll(DurableRuntime runtime) {
        List<CompletableFuture<Void>> senders = new ArrayList<>();
        for (int sender = 0; sender < SENDERS; sender++) {
            int first = sender;
            senders.add(CompletableFuture.runAsync(() -> answer(runtime, first), work -> new Thread(work).start()));
        }
        senders.forEach(CompletableFuture::join);
    }

    private void answer(DurableRuntime runtime, int first) {
        for (int i = first; i < ACTIONS; i += SENDERS) {
            runtime.signal(action, requestId(i), "answer", 1);
            int result = runtime.result(action, requestId(i)).join();
            if (result != i + 1) {
                throw new IllegalStateException(requestId(i) + " returned " + result);
            }
        }
    }

    private static String requestId(int number) {
        return "request-" + number;
    }

    private static void report(String stage) throws IOException {
        ManagementFactory.getMemoryMXBean().gc();
        System.out.printf(
                Locale.ROOT,
                "%-42s heap %,4d of %,d MiB, resident %s, %,5d threads%n",
                stage,
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20,
                Runtime.getRuntime().maxMemory() >> 20,
                resident(),
                ManagementFactory.getThreadMXBean().getThreadCount());
    }

    private static String resident() throws IOException {
        Path status = Path.of("/proc/self/status");
        return (Files.exists(status) ? Files.readAllLines(status) : List.<String>of())
                .stream()
                        .filter(line -> line.startsWith("VmRSS:"))
                        .map(line -> (Long.parseLong(line.replaceAll("\\D", "")) >> 10) + " MiB")
                        .findAny()
                        .orElse("not known");
    }
}
