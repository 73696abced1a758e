package dev.pawl.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.Action;
import dev.pawl.ActionCancelledException;
import dev.pawl.DurableCallable;
import dev.pawl.DurableRuntime;
import dev.pawl.RuntimeClosedException;
import dev.pawl.Submission;
import dev.pawl.Verdict;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Every method is in use from its own thread when two more threads close the runtime. */
@Timeout(240)
class CloseRaceTest {
    private static final int ROUNDS = 30;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger requests = new AtomicInteger();
    private final Queue<String> effects = new ConcurrentLinkedQueue<>();
    private final Queue<Future<?>> futures = new ConcurrentLinkedQueue<>();
    private final Set<String> accepted = ConcurrentHashMap.newKeySet();
    private final Set<String> signalled = ConcurrentHashMap.newKeySet();
    private final Set<String> cancelled = ConcurrentHashMap.newKeySet();

    private final Action<Boolean, String> work = Action.of("work", Boolean.class, String.class, (ctx, waits) -> {
        try {
            ctx.await(ctx.gather(List.of(
                    ctx.durableExecuteAsync(call(ctx.requestId() + "/a")),
                    ctx.durableExecuteAsync(call(ctx.requestId() + "/b")),
                    ctx.sleep("pause", Duration.ofMillis(1)))));
            return waits ? ctx.await(ctx.signal("go", String.class)) : "done";
        } catch (ActionCancelledException e) {
            return "cancelled";
        }
    });

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    @Test
    void everyCallEndsAndWhatWasAcknowledgedSurvives(@TempDir Path directory) throws Exception {
        for (int round = 0; round < ROUNDS; round++) {
            race(DurableRuntime.builder(directory).maxWorkers(4).open(work), round);
        }

        try (DurableRuntime runtime = DurableRuntime.open(directory, work)) {
            for (String request : accepted) {
                assertThat(Await.value(runtime.result(work, request))).isEqualTo("done");
                assertThat(effects).contains(request + "/a", request + "/b");
            }
            for (String request : signalled) {
                assertThat(Await.value(runtime.result(work, request))).isEqualTo("signalled");
            }
            for (String request : cancelled) {
                assertThat(Await.value(runtime.result(work, request))).isEqualTo("cancelled");
            }
        }
        assertThat(List.of(accepted, signalled, cancelled)).noneMatch(Set::isEmpty);
        assertThat(effects).doesNotHaveDuplicates();
    }

    @Test
    void closingFromACallOrACallbackEnds(@TempDir Path directory) throws Exception {
        CompletableFuture<DurableRuntime> opened = new CompletableFuture<>();
        Action<String, Void> closing = Action.ofVoid(
                "closing",
                String.class,
                (ctx, input) -> ctx.durableExecute(
                        DurableCallable.ofVoid("close", () -> opened.get().close())));
        try (DurableRuntime runtime = DurableRuntime.open(directory, closing)) {
            opened.complete(runtime);
            assertThat(Await.failure(runtime.submit(closing, "a", ""))).isInstanceOf(RuntimeClosedException.class);
        }
        try (DurableRuntime runtime = DurableRuntime.open(directory, work)) {
            CompletableFuture<Void> closed = runtime.submit(work, "b", true).thenRun(runtime::close);
            untilClosed(() -> runtime.signal(work, "b", "go", "now"), 1);
            Await.value(closed);
        }
        try (DurableRuntime runtime = DurableRuntime.open(directory, work)) {
            assertThat(Await.value(runtime.result(work, "b"))).isEqualTo("now");
        }
    }

    private void race(DurableRuntime runtime, int round) throws Exception {
        List<Use> uses = List.of(
                () -> submitAndJoin(runtime),
                () -> submitAndJoin(runtime),
                () -> {
                    String request = submitWaiting(runtime);
                    assertThat(runtime.signal(work, request, "go", "signalled")).isTrue();
                    signalled.add(request);
                },
                () -> {
                    String request = submitWaiting(runtime);
                    assertThat(runtime.cancel(work, request)).isTrue();
                    cancelled.add(request);
                },
                () -> {
                    assertThat(runtime.status(work, "never submitted")).isEmpty();
                    assertThat(runtime.stats().inFlight()).isBetween(0L, 4L);
                },
                () -> assertThat(runtime.unknownCalls()).allMatch(call -> call.attempts() > 0));
        int target = requests.get() + 2 * round;
        List<Future<?>> racers = new ArrayList<>();
        uses.forEach(use -> racers.add(threads.submit(() -> untilClosed(use, Integer.MAX_VALUE))));
        Await.until(() -> requests.get() >= target);
        racers.add(threads.submit(() -> runtime.close(Duration.ofMillis(round % 3))));
        runtime.close();

        for (Future<?> racer : racers) {
            Await.value(racer);
        }
        while (!futures.isEmpty()) {
            untilClosed(() -> Await.value(futures.remove()), 1);
        }
    }

    private void submitAndJoin(DurableRuntime runtime) throws Exception {
        String request = "r" + requests.incrementAndGet();
        Submission<String> submission = runtime.submit(work, request, false);
        futures.add(submission);
        Await.value(submission.accepted());
        accepted.add(request);
        futures.add(runtime.result(work, request));
        futures.add(runtime.resume(work, request));
    }

    private String submitWaiting(DurableRuntime runtime) {
        String request = "r" + requests.incrementAndGet();
        futures.add(runtime.submit(work, request, true));
        return request;
    }

    /** Closing is the only failure allowed. */
    private static void untilClosed(Use use, int times) {
        try {
            for (int i = 0; i < times; i++) {
                use.run();
            }
        } catch (Exception e) {
            assertThat(e instanceof ExecutionException ? e.getCause() : e).isInstanceOf(RuntimeClosedException.class);
        }
    }

    private DurableCallable<String> call(String effect) {
        return DurableCallable.of(effect, String.class, () -> {
                    effects.add(effect);
                    return effect;
                })
                .withReconciler(() -> {
                    if (!effects.contains(effect)) {
                        throw Verdict.neverHappened();
                    }
                    return effect;
                });
    }

    private interface Use {
        void run() throws Exception;
    }
}
