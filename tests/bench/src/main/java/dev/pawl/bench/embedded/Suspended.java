package dev.pawl.bench.embedded;

import dev.pawl.Action;
import dev.pawl.DurableCallable;
import dev.pawl.DurableRuntime;
import dev.pawl.RunnerContext;
import dev.pawl.bench.probe.Checks;
import dev.pawl.bench.probe.Load;
import dev.pawl.bench.probe.Metric;
import dev.pawl.bench.probe.Payloads;
import dev.pawl.bench.probe.Probe;
import dev.pawl.bench.probe.Reading;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** What actions cost while each is loaded and suspended in a {@code CompletionStage} call. */
public final class Suspended implements Probe {
    /** Few at a time, or the memory that the warm-up leaves behind would hide some growth. */
    private static final int WARM_UP_ACTIONS = 500;

    private final Payloads payloads = new Payloads(Payloads.USUAL_BYTES);
    private final Queue<CompletableFuture<String>> stages = new ConcurrentLinkedQueue<>();
    private final AtomicInteger runs = new AtomicInteger();
    private final AtomicInteger calls = new AtomicInteger();
    private final AtomicInteger answered = new AtomicInteger();
    private final Action<Integer, Integer> action = Action.of("suspended", Integer.class, Integer.class, this::ask);
    private final int actions;
    private final Duration idle;
    private final DurableRuntime runtime;
    private int submitted;

    private Suspended(Path journal, int actions, Duration idle) {
        this.actions = actions;
        this.idle = idle;
        runtime = DurableRuntime.builder(journal)
                .maxLoadedActions(Math.max(actions, WARM_UP_ACTIONS))
                .open(action);
    }

    /** Takes a directory, the number of actions and the milliseconds to be idle for. It is good for one round. */
    public static void main(String[] args) {
        Probe.serve(() ->
                new Suspended(Path.of(args[0]), Integer.parseInt(args[1]), Duration.ofMillis(Long.parseLong(args[2]))));
    }

    @Override
    public Reading measure(String request) throws Exception {
        while (submitted < actions) {
            suspend(WARM_UP_ACTIONS);
            answerAll();
        }
        long heapBefore = Memory.liveHeap();
        long residentBefore = Memory.residentAfterTrim();

        suspend(actions);
        long heap = Memory.liveHeap() - heapBefore;
        // The last flush and the compiler are not idleness.
        Thread.sleep(idle.toMillis() / 4);
        double cpuPercent = cpuPercentWhileIdle();
        long offHeap = Memory.resident() - residentBefore;
        Checks.expect("calls in flight", actions, runtime.stats().inFlight());

        answerAll();
        // An action that had been unloaded would have run twice.
        Checks.expect("runs of the action", submitted, runs.get());
        return new Reading()
                .with(Metric.BYTES_PER_ACTION, (double) (heap + offHeap) / actions)
                .with(Metric.HEAP_BYTES_PER_ACTION, (double) heap / actions)
                .with(Metric.IDLE_CPU_PERCENT, cpuPercent);
    }

    private void suspend(int count) throws InterruptedException {
        for (int i = 0; i < count; i++) {
            var unused = runtime.submit(action, Load.requestId(submitted++), i).thenAccept(bytes -> {
                if (bytes == Payloads.USUAL_BYTES) {
                    answered.incrementAndGet();
                }
            });
        }
        Checks.await("the calls to start", () -> calls.get() == submitted);
    }

    private void answerAll() throws InterruptedException {
        stages.forEach(stage -> stage.complete(payloads.next()));
        stages.clear();
        Checks.await("the results", () -> answered.get() == submitted);
    }

    private double cpuPercentWhileIdle() throws InterruptedException {
        Duration before = cpuTime();
        Thread.sleep(idle.toMillis());
        return 100.0 * cpuTime().minus(before).toNanos() / idle.toNanos();
    }

    private static Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    private int ask(RunnerContext ctx, int number) throws Exception {
        runs.incrementAndGet();
        return ctx.durableExecute(DurableCallable.ofAsync("ask-" + number, String.class, this::startCall))
                .length();
    }

    private CompletableFuture<String> startCall() {
        CompletableFuture<String> stage = new CompletableFuture<>();
        stages.add(stage);
        calls.incrementAndGet();
        return stage;
    }
}
