package dev.pawl.bench.embedded;

import dev.pawl.Action;
import dev.pawl.ActionStatus;
import dev.pawl.DurableCallable;
import dev.pawl.DurableRuntime;
import dev.pawl.bench.probe.Checks;
import dev.pawl.bench.probe.Load;
import dev.pawl.bench.probe.Metric;
import dev.pawl.bench.probe.Probe;
import dev.pawl.bench.probe.Reading;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** What actions that wait for signals cost with default options, and how many of them a reopened journal replays. */
public final class Waiters implements Probe {
    /** One signal at a time would take a sync each. */
    private static final int SENDERS = 64;

    private final AtomicInteger runs = new AtomicInteger();
    private final AtomicInteger calls = new AtomicInteger();
    private final Action<Integer, Integer> action = Action.of("wait", Integer.class, Integer.class, (ctx, input) -> {
        runs.incrementAndGet();
        ctx.durableExecute(DurableCallable.of("ask", Integer.class, calls::incrementAndGet));
        return input + ctx.await(ctx.signal("answer", Integer.class));
    });
    private final Path journal;
    private final int actions;

    private Waiters(Path journal, int actions) {
        this.journal = journal;
        this.actions = actions;
    }

    /** Takes a directory and the number of actions. It is good for one round. */
    public static void main(String[] args) {
        Probe.serve(() -> new Waiters(Path.of(args[0]), Integer.parseInt(args[1])));
    }

    @Override
    public Reading measure(String request) throws InterruptedException, IOException {
        Reading reading = new Reading();
        try (DurableRuntime runtime = DurableRuntime.open(journal, action)) {
            for (int i = 0; i < actions; i++) {
                var unused = runtime.submit(action, Load.requestId(i), i);
            }
            Requests.awaitState(runtime, action, actions, ActionStatus.State.WAITING);
            reading.with(Metric.HEAP_MIB, Memory.liveHeap() / Memory.MIB)
                    .with(Metric.RESIDENT_MIB, Memory.resident() / Memory.MIB)
                    .with(Metric.THREADS, ManagementFactory.getThreadMXBean().getThreadCount());
        }
        runs.set(0);
        try (DurableRuntime runtime = DurableRuntime.open(journal, action)) {
            Requests.awaitState(runtime, action, actions, ActionStatus.State.WAITING);
            reading.with(Metric.REPLAYED_ACTIONS, runs.get());
            answerAll(runtime);
        }
        Checks.expect("calls", actions, calls.get());
        return reading;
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
        for (int i = first; i < actions; i += SENDERS) {
            String requestId = Load.requestId(i);
            runtime.signal(action, requestId, "answer", 1);
            Checks.expect(
                    "as the result", i + 1L, runtime.result(action, requestId).join());
        }
    }
}
