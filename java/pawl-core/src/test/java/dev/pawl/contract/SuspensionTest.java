package dev.pawl.contract;

import static dev.pawl.contract.Waiting.failureOf;
import static dev.pawl.contract.Waiting.get;
import static dev.pawl.contract.Waiting.until;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.Action;
import dev.pawl.DurableCallable;
import dev.pawl.MisuseException;
import dev.pawl.RunnerContext;
import dev.pawl.Submission;
import dev.pawl.Suspension;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;

/** What holds in each way of waiting that this JDK offers. */
@ParameterizedClass
@MethodSource("availableModes")
class SuspensionTest extends RuntimeFixture {
    private final Suspension mode;

    SuspensionTest(Suspension mode) {
        this.mode = mode;
    }

    static List<Suspension> availableModes() {
        return JDK >= 21 ? List.of(Suspension.values()) : List.of(Suspension.PARKING);
    }

    @BeforeEach
    void chooseMode() {
        options.suspension(mode);
    }

    @Test
    void onlyParkedActionsHoldAThreadEach() throws Exception {
        int actions = mode == Suspension.CONTINUATION ? 3000 : 50;
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        AtomicInteger waiting = new AtomicInteger();
        Action<String, Void> waiter = Action.ofVoid("waiter", String.class, (ctx, input) -> {
            threads.add(Thread.currentThread());
            waiting.incrementAndGet();
            ctx.signal("never", Void.class).await();
        });
        open(waiter);
        ThreadMXBean jvm = ManagementFactory.getThreadMXBean();
        int before = jvm.getThreadCount();

        for (int i = 0; i < actions; i++) {
            Submission<Void> unused = runtime.submit(waiter, "request-" + i, "");
        }
        until("every action waits", () -> waiting.get() == actions);

        assertThat(runtime.suspension()).isEqualTo(mode);
        assertThat(threads).hasSize(mode == Suspension.CONTINUATION ? 1 : actions);
        assertThat(jvm.getThreadCount() - before).isLessThan(threads.size() + 10);
    }

    @Test
    void otherActionsGoOnWhileOneWaitsForACall() throws Exception {
        Action<String, String> action = Action.of(
                "action",
                String.class,
                String.class,
                (ctx, id) -> ctx.durableExecute(id.equals("slow") ? effects.gated(id, gate) : effects.call(id)));
        open(action);
        Submission<String> slow = runtime.submit(action, "1", "slow");
        effects.await("slow");

        assertThat(get(runtime.submit(action, "2", "fast"))).isEqualTo("fast");
        gate.open();
        assertThat(get(slow)).isEqualTo("slow");
    }

    @Test
    void codeOfOneActionRunsAtATime() throws Exception {
        AtomicInteger running = new AtomicInteger();
        AtomicInteger mostAtOnce = new AtomicInteger();
        Action<String, Void> action = Action.ofVoid("action", String.class, (ctx, input) -> {
            for (int i = 0; i < 5; i++) {
                mostAtOnce.accumulateAndGet(running.incrementAndGet(), Math::max);
                // Blocking invites any other action that could run to do so.
                LockSupport.parkNanos(200_000);
                running.decrementAndGet();
                ctx.durableExecute(effects.call("call-" + i));
            }
        });
        open(action);

        get(CompletableFuture.allOf(IntStream.range(0, 20)
                .mapToObj(i -> runtime.submit(action, "request-" + i, ""))
                .toArray(CompletableFuture<?>[]::new)));

        assertThat(mostAtOnce).hasValue(1);
    }

    @Test
    void waitingBurnsNoCpu() throws Exception {
        AtomicReference<Thread> actionThread = new AtomicReference<>();
        start(ctx -> {
            actionThread.set(Thread.currentThread());
            return ctx.<Object>gather(List.of(ctx.durableExecuteAsync(effects.stuck("call")), ctx.sleep("nap", NEVER)))
                    .await();
        });
        effects.await("call");
        List<Thread> threads = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("pawl"))
                .collect(toList());
        assertThat(threads).contains(actionThread.get());

        // A thread that spins or polls never has a quiet window; one that is still settling has it later.
        until("the runtime's threads are idle", () -> {
            long before = cpuNanos(threads);
            Thread.sleep(100);
            return cpuNanos(threads) - before < Duration.ofMillis(1).toNanos();
        });
    }

    @Test
    void suspendingRunsNoFinallyAndACallInItRunsOnceAtTheRealExit() throws Exception {
        Script<String> script = ctx -> {
            try {
                return effects.add(ctx.signal("approval", String.class).await());
            } finally {
                ctx.durableExecute(effects.call("clean up"));
            }
        };
        start(script);
        untilWaitingOn("approval");
        Started<String> restarted = start(script);
        untilWaitingOn("approval");
        assertThat(effects.all()).isEmpty();

        signal("approval", "approved");
        restarted.result();

        assertThat(effects.all()).containsExactly("approved", "clean up");
    }

    @Test
    void awaitingWhileHoldingAMonitorIsAMisuseAndNoHang() throws Exception {
        Object shared = new Object();
        Action<String, Void> locking = Action.ofVoid("locking", String.class, (ctx, input) -> {
            synchronized (shared) {
                ctx.signal("never", Void.class).await();
            }
        });
        open(locking);

        for (Submission<Void> submission :
                List.of(runtime.submit(locking, "1", ""), runtime.submit(locking, "2", ""))) {
            assertThat(failureOf(submission))
                    .isInstanceOf(MisuseException.class)
                    .hasMessageContaining("monitor");
        }
    }

    /** At the greater depth, the monitor is further down than a stack trace reaches. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1_100})
    void monitorIsFoundAtAnAwaitThatWasPassedWithoutOne(int depth) throws Exception {
        Object shared = new Object();
        Action<Boolean, Void> locking = Action.ofVoid("locking", Boolean.class, (ctx, locks) -> {
            if (locks) {
                synchronized (shared) {
                    sleepAt(depth, ctx);
                }
            } else {
                sleepAt(depth, ctx);
            }
        });
        open(locking);

        runtime.submit(locking, "1", false).get();

        assertThat(failureOf(runtime.submit(locking, "2", true))).hasMessageContaining("monitor");
    }

    private static void sleepAt(int depth, RunnerContext ctx) throws Exception {
        if (depth > 0) {
            sleepAt(depth - 1, ctx);
        } else {
            ctx.sleep("sleep", Duration.ZERO).await();
        }
    }

    @Test
    void errorInsideAnAwaitStopsOnlyItsAction() throws Exception {
        AtomicBoolean armed = new AtomicBoolean();
        // An await compares the context class loader with the one from before, which makes a place to fail.
        ClassLoader failing = new ClassLoader(getClass().getClassLoader()) {
            @Override
            public boolean equals(Object other) {
                if (armed.getAndSet(false)) {
                    throw new StackOverflowError();
                }
                return this == other;
            }

            @Override
            public int hashCode() {
                return System.identityHashCode(this);
            }
        };
        Action<Boolean, Void> action = Action.ofVoid("sleep", Boolean.class, (ctx, fails) -> {
            Thread.currentThread().setContextClassLoader(failing);
            ctx.sleep("first", Duration.ZERO).await();
            Thread.currentThread().setContextClassLoader(failing.getParent());
            armed.set(fails);
            ctx.sleep("second", Duration.ZERO).await();
        });
        open(action);

        assertThat(failureOf(runtime.submit(action, "1", true))).isInstanceOf(StackOverflowError.class);

        assertThat(runtime.submit(action, "2", false)).succeedsWithin(Waiting.PATIENCE);
    }

    @Test
    void monitorThatIsReleasedBeforeTheAwaitIsFine() throws Exception {
        Object shared = new Object();

        String result = run(ctx -> {
            synchronized (shared) {
                effects.add("locked");
            }
            return ctx.durableExecute(effects.call("call"));
        });
        assertThat(result).isEqualTo("call");
    }

    @Test
    void watchdogNamesAnActionThatKeepsTheDriverWithItsStack() throws Exception {
        options.watchdogThreshold(BRIEF);
        try (Warnings warnings = new Warnings()) {
            Started<String> started = start(ctx -> keepTheDriver());

            assertThat(warnings.await("keepTheDriver")).contains(ACTION, REQUEST);
            gate.open();
            started.result();
        }
    }

    @Test
    void interleavedActionsAndTheirCallsEachSeeTheirOwnLoggingContext() throws Exception {
        options.maxWorkers(1);
        Action<String, String> action = Action.of("action", String.class, String.class, (ctx, user) -> {
            String inherited = MDC.get("user");
            if (user != null) {
                MDC.put("user", user);
            }
            ctx.signal("go", Void.class).await();
            String inCall = ctx.durableExecute(DurableCallable.of("call", String.class, () -> {
                String seen = MDC.get("user");
                MDC.put("user", "left by a call");
                return seen;
            }));
            return inherited + " " + inCall + " " + MDC.get("user");
        });

        assertThat(interleave(action, "ann", "bob", null))
                .containsExactly("null ann ann", "null bob bob", "null null null");
    }

    @Test
    void interleavedActionsAndTheirCallsEachSeeTheirOwnContextClassLoader() throws Exception {
        options.maxWorkers(1);
        Callable<String> loaderName =
                () -> Thread.currentThread().getContextClassLoader().getName();
        Action<String, String> action = Action.of("action", String.class, String.class, (ctx, name) -> {
            if (name != null) {
                Thread.currentThread()
                        .setContextClassLoader(
                                new URLClassLoader(name, new URL[0], getClass().getClassLoader()));
            }
            ctx.signal("go", Void.class).await();
            return ctx.durableExecute(DurableCallable.of("call", String.class, loaderName)) + " " + loaderName.call();
        });

        assertThat(interleave(action, "a", "b", null))
                .containsExactly("a a", "b b", loaderName.call() + " " + loaderName.call());
    }

    /** Brings one request per input to its wait for "go", and only then lets each finish. */
    private List<String> interleave(Action<String, String> action, String... inputs) throws Exception {
        open(action);
        for (int i = 0; i < inputs.length; i++) {
            accept(action, "request-" + i, inputs[i]);
            untilWaiting(action, "request-" + i, "go");
        }
        List<String> results = new ArrayList<>();
        for (int i = 0; i < inputs.length; i++) {
            runtime.signal(action, "request-" + i, "go", null);
            results.add(get(runtime.result(action, "request-" + i)));
        }
        return results;
    }

    private String keepTheDriver() throws Exception {
        gate.pass();
        return "done";
    }

    private static long cpuNanos(List<Thread> threads) {
        ThreadMXBean jvm = ManagementFactory.getThreadMXBean();
        return threads.stream()
                .mapToLong(thread -> jvm.getThreadCpuTime(thread.getId()))
                .sum();
    }
}
