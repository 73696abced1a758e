package dev.pawl.contract;

import static dev.pawl.contract.Waiting.get;
import static dev.pawl.contract.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.Action;
import dev.pawl.CallInfo;
import dev.pawl.DurableCallable;
import dev.pawl.DurableFuture;
import dev.pawl.Outcome;
import dev.pawl.RunnerContext;
import dev.pawl.Submission;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class WorkerPoolTest extends RuntimeFixture {
    private final Set<Thread> workers = ConcurrentHashMap.newKeySet();

    @Test
    void poolGrowsTo256BlockedCallsByDefault() throws Exception {
        Started<List<Outcome<Void>>> started = start(ctx -> blockingCalls(ctx, 300));
        until("256 calls block", () -> workers.size() == 256);

        assertThat(runtime.stats().started()).isEqualTo(256);
        assertThat(runtime.stats().inFlight()).isEqualTo(256);
        gate.open();
        assertThat(started.result()).hasSize(300).allMatch(Outcome::isSuccess);
    }

    @Test
    void poolStopsGrowingAtItsConfiguredSize() throws Exception {
        options.maxWorkers(3);
        Started<List<Outcome<Void>>> started = start(ctx -> blockingCalls(ctx, 30));
        until("three calls block", () -> workers.size() == 3);
        gate.open();
        started.result();

        assertThat(workers).hasSize(3);
    }

    @Test
    void virtualWorkersKeepToTheirNumber() throws Exception {
        options.virtualWorkers(300);
        Started<List<Outcome<Void>>> started = start(ctx -> blockingCalls(ctx, 320));
        until("300 calls block", () -> workers.size() == 300);

        assertThat(runtime.stats().started()).isEqualTo(300);
        boolean hasVirtualThreads = Runtime.version().feature() >= 21;
        assertThat(workers).allMatch(worker -> worker.toString().startsWith("VirtualThread") == hasVirtualThreads);
        gate.open();
        assertThat(started.result()).hasSize(320).allMatch(Outcome::isSuccess);
    }

    @Test
    void maxWorkersReplacesVirtualWorkers() throws Exception {
        options.virtualWorkers(1).maxWorkers(1);

        String thread = run(ctx -> ctx.durableExecute(DurableCallable.of(
                "thread", String.class, () -> Thread.currentThread().toString())));

        assertThat(thread).startsWith("Thread[");
    }

    @Test
    void virtualWorkerHasItsCallsInfoAndIsInterruptedByItsTimeout() throws Exception {
        options.virtualWorkers(1);
        DurableCallable<String> blocked = DurableCallable.of("pay", String.class, () -> {
                    effects.add("attempt " + CallInfo.current().attempt());
                    try {
                        new CountDownLatch(1).await();
                    } catch (InterruptedException e) {
                        effects.add("interrupted");
                    }
                    return "late";
                })
                .withTimeout(Duration.ofSeconds(1))
                .withReconciler(() -> "found");

        String result = run(ctx -> ctx.durableExecute(blocked));

        assertThat(result).isEqualTo("found");
        effects.await("interrupted");
        assertThat(effects.all()).containsExactly("attempt 1", "interrupted");
    }

    @Test
    void closeWaitsForAVirtualWorkerThatCleansUp() throws Exception {
        options.virtualWorkers(1);
        var unused = start(ctx -> ctx.durableExecute(DurableCallable.ofVoid("pay", () -> {
            try {
                effects.add("blocked");
                new CountDownLatch(1).await();
            } finally {
                Thread.sleep(50);
                effects.add("cleaned up");
            }
        })));
        effects.await("blocked");

        runtime.close();

        assertThat(effects.all()).containsExactly("blocked", "cleaned up");
    }

    @Test
    void stageThatIsUnderWayHoldsNoVirtualWorker() throws Exception {
        options.virtualWorkers(1);
        CompletableFuture<String> reply = new CompletableFuture<>();

        List<Outcome<String>> outcomes = run(ctx -> ctx.gather(List.of(
                        ctx.durableExecuteAsync(DurableCallable.ofAsync("ask", String.class, () -> reply)),
                        ctx.durableExecuteAsync(
                                DurableCallable.of("answer", String.class, () -> "" + reply.complete("yes")))))
                .await());

        assertThat(outcomes).map(Outcome::getValue).containsExactly("yes", "true");
    }

    @Test
    void idleWorkersEndAndThePoolGrowsAgain() throws Exception {
        options.workerKeepAlive(BRIEF);
        Started<String> started = start(ctx -> {
            blockingCalls(ctx, 16);
            ctx.signal("go", Void.class).await();
            return ctx.durableExecute(effects.call("later"));
        });
        until("every call blocks", () -> workers.size() == 16);
        gate.open();

        until("the workers have ended", () -> workers.stream().noneMatch(Thread::isAlive));
        signal("go", null);
        assertThat(started.result()).isEqualTo("later");
    }

    @Test
    void poolShrinksBesideASteadyTrickleOfCalls() throws Exception {
        options.workerKeepAlive(Duration.ofSeconds(1));
        Started<Integer> started = start(ctx -> {
            blockingCalls(ctx, 16);
            int calls = 0;
            while (calls < 2_000
                    && ctx.durableExecute(DurableCallable.of("count-" + calls, Long.class, this::countLiveWorkers))
                            > 8) {
                calls++;
            }
            return calls;
        });
        until("every call blocks", () -> workers.size() == 16);
        gate.open();

        assertThat(started.result()).isLessThan(2_000);
    }

    @Test
    void callRunsOnAThreadOfTheNativePool() throws Exception {
        String bottom =
                run(ctx -> ctx.durableExecute(DurableCallable.of("frame", String.class, WorkerPoolTest::bottomFrame)));

        // A thread that Java started has Thread.run at the bottom of its stack.
        assertThat(bottom).startsWith("dev.pawl.");
    }

    @Test
    void largeGatherDoesNotStarveAnotherAction() throws Exception {
        options.maxWorkers(1);
        Action<String, Void> large = Action.ofVoid("large", String.class, (ctx, input) -> blockingCalls(ctx, 50));
        Action<String, Void> small =
                Action.ofVoid("small", String.class, (ctx, input) -> ctx.durableExecute(effects.call("small")));
        open(large, small);
        Submission<Void> all = runtime.submit(large, REQUEST, "");
        effects.await("blocked");
        accept(small, REQUEST, "");
        until(
                "the small call is queued",
                () -> !runtime.status(small, REQUEST).orElseThrow().waitingOn().isEmpty());

        gate.open();
        get(all);

        assertThat(effects.all().subList(0, 5)).contains("small");
    }

    private List<Outcome<Void>> blockingCalls(RunnerContext ctx, int count) throws Exception {
        List<DurableFuture<Void>> handles = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            handles.add(ctx.durableExecuteAsync(DurableCallable.ofVoid("call-" + i, () -> {
                workers.add(Thread.currentThread());
                effects.add("blocked");
                gate.pass();
            })));
        }
        return ctx.gather(handles).await();
    }

    private long countLiveWorkers() throws InterruptedException {
        Thread.sleep(5);
        return workers.stream().filter(Thread::isAlive).count();
    }

    private static String bottomFrame() {
        StackTraceElement[] stack = new Throwable().getStackTrace();
        return stack[stack.length - 1].getClassName();
    }
}
