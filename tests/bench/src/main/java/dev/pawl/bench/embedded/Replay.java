package dev.pawl.bench.embedded;

import dev.pawl.Action;
import dev.pawl.ActionStatus;
import dev.pawl.DurableCallable;
import dev.pawl.DurableRuntime;
import dev.pawl.RunnerContext;
import dev.pawl.RuntimeStats;
import dev.pawl.bench.probe.Checks;
import dev.pawl.bench.probe.Load;
import dev.pawl.bench.probe.Metric;
import dev.pawl.bench.probe.Payloads;
import dev.pawl.bench.probe.Probe;
import dev.pawl.bench.probe.Reading;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** Reopens a journal whose actions have each made ten calls and wait for a signal. The time includes the open. */
public final class Replay implements Probe {
    private final Payloads payloads = new Payloads(Payloads.USUAL_BYTES);
    private final AtomicLong bytesSeen = new AtomicLong();
    private final Action<Integer, Integer> action =
            Action.of("replay", Integer.class, Integer.class, this::callAndWait);
    private final Path journal;
    private final int actions;
    private final long calls;

    private Replay(Path journal, int actions) {
        this.journal = journal;
        this.actions = actions;
        calls = (long) actions * Load.CALLS_PER_ACTION;
    }

    /** Takes a directory and the number of actions. */
    public static void main(String[] args) {
        Probe.serve(() -> {
            Replay replay = new Replay(Path.of(args[0]), Integer.parseInt(args[1]));
            replay.record();
            return replay;
        });
    }

    @Override
    public Reading measure(String request) throws InterruptedException {
        bytesSeen.set(0);
        long start = System.nanoTime();
        try (DurableRuntime runtime = open()) {
            Checks.await("the replay", () -> bytesSeen.get() == calls * Payloads.USUAL_BYTES);
            double seconds = (System.nanoTime() - start) / 1e9;
            RuntimeStats stats = runtime.stats();
            Checks.expect("replayed calls", calls, stats.replayed());
            Checks.expect("calls that ever ran", calls, payloads.taken());
            return Costs.of(stats).addTo(new Reading().with(Metric.CALLS_PER_SECOND, calls / seconds), calls);
        }
    }

    private void record() throws InterruptedException {
        try (DurableRuntime runtime = open()) {
            for (int i = 0; i < actions; i++) {
                var unused = runtime.submit(action, Load.requestId(i), Load.CALLS_PER_ACTION);
            }
            Requests.awaitState(runtime, action, actions, ActionStatus.State.WAITING);
        }
    }

    private DurableRuntime open() {
        return DurableRuntime.builder(journal).maxLoadedActions(actions).open(action);
    }

    private int callAndWait(RunnerContext ctx, int count) throws Exception {
        for (int i = 0; i < count; i++) {
            String result = ctx.durableExecute(DurableCallable.of("call-" + i, String.class, payloads::next));
            bytesSeen.addAndGet(result.length());
        }
        return ctx.await(ctx.signal("never", Integer.class));
    }
}
