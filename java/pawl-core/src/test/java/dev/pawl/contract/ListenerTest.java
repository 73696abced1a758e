package dev.pawl.contract;

import static dev.pawl.contract.Calls.quickRetries;
import static dev.pawl.contract.Calls.thrownBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.pawl.CallInfo;
import dev.pawl.DurableCallable;
import dev.pawl.RuntimeListener;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ListenerTest extends RuntimeFixture {
    private final Effects heard = new Effects();
    private final AtomicInteger commits = new AtomicInteger();

    @BeforeEach
    void listen() {
        options.listener(new Transcript());
    }

    @Test
    void eachAttemptIsHeardInsideItsRun() throws Exception {
        run(ctx -> ctx.durableExecute(DurableCallable.of("pay", String.class, () -> {
                    if (CallInfo.current().attempt() == 1) {
                        throw new IOException("busy");
                    }
                    return "paid";
                })
                .withRetryPolicy(quickRetries(2))));

        assertThat(heard.all())
                .containsExactly(
                        "run checkout order-17",
                        "start pay@1",
                        "end pay@1 IOException",
                        "start pay@2",
                        "end pay@2",
                        "SUCCEEDED");
        assertThat(commits).hasValueGreaterThanOrEqualTo(3);
    }

    @Test
    void listenerThatSwallowsAnInterruptDoesNotHideItFromTheCall() throws Exception {
        options.listener(new RuntimeListener() {
            @Override
            public AutoCloseable attemptStarted(Attempt attempt) {
                try {
                    new CountDownLatch(1).await();
                } catch (InterruptedException e) {
                    effects.add("swallowed");
                }
                return null;
            }
        });

        start(ctx -> ctx.durableExecute(effects.stuck("pay").withTimeout(BRIEF)));

        heard.await("end pay@1 InterruptedException");
        assertThat(effects.all()).contains("swallowed");
    }

    @Test
    void listenerThatClosesDuringACloseDoesNotHoldItUp() throws Exception {
        options.listener(new RuntimeListener() {
            @Override
            public void runEnded(Run run, Ending ending, Throwable failure) {
                runtime.close();
            }
        });
        Started<String> started = start(ctx -> ctx.durableExecute(DurableCallable.of("pay", String.class, () -> {
            effects.add("pay");
            gate.pass();
            return "paid";
        })));
        effects.await("pay");

        CompletableFuture<Void> closed =
                CompletableFuture.runAsync(() -> runtime.close(NEVER), task -> new Thread(task).start());
        Waiting.until("closing has begun", () -> catchThrowable(runtime::stats) != null);
        gate.open();

        assertThat(started.result()).isEqualTo("paid");
        assertThat(closed).succeedsWithin(Waiting.PATIENCE);
    }

    @Test
    void recoveryIsHeardAsReplayAndReconciliation() throws Exception {
        start(ctx -> ctx.durableExecute(effects.call("quote")) + ctx.durableExecute(effects.stuck("pay")));
        effects.await("pay");
        runtime.close();
        heard.await("end pay@1 InterruptedException");
        assertThat(heard.all()).contains("UNLOADED");
        int before = heard.all().size();

        run(ctx -> ctx.durableExecute(effects.call("quote"))
                + ctx.durableExecute(effects.call("pay").withReconciler(() -> "found")));

        assertThat(heard.all().subList(before, heard.all().size()))
                .containsExactly(
                        "run checkout order-17",
                        "replayed quote",
                        "start reconciler of pay@1",
                        "end reconciler of pay@1",
                        "reconciled pay",
                        "SUCCEEDED");
    }

    @Test
    void callThatIsGivenUpIsHeardAndSoIsTheFailureThatItCauses() throws Exception {
        cutOff("pay");

        start(ctx -> ctx.durableExecute(effects.call("pay").withAtMostOnce())).failure();

        assertThat(heard.all()).endsWith("unknown pay", "FAILED UnknownOutcomeException");
    }

    @Test
    void orphanIsHeardBeforeItsRunEnds() throws Exception {
        cutOff("pay");

        run(ctx -> "forgot");

        assertThat(heard.all()).endsWith("orphaned pay", "SUCCEEDED");
    }

    @Test
    void misuseEndsTheRunAsStopped() throws Exception {
        start(ctx -> ctx.durableExecuteAsync(effects.call("forgotten"))).failure();

        heard.await("STOPPED MisuseException");
    }

    @Test
    void stageThatIgnoresItsCancellationStillEndsOnce() throws Exception {
        CompletableFuture<String> stubborn = new CompletableFuture<>() {
            @Override
            public boolean cancel(boolean interrupt) {
                return false;
            }
        };
        run(ctx -> thrownBy(() -> ctx.durableExecute(
                DurableCallable.ofAsync("ask", String.class, () -> stubborn).withTimeout(BRIEF))));
        heard.await("end ask@1 CancellationException");

        stubborn.complete("late");

        assertThat(heard.all()).filteredOn(line -> line.startsWith("end ")).hasSize(1);
    }

    @Test
    void scopeSurroundsTheCallOnItsOwnThread() throws Exception {
        ThreadLocal<String> current = new ThreadLocal<>();
        options.listener(new RuntimeListener() {
            @Override
            public AutoCloseable attemptStarted(Attempt attempt) {
                current.set(attempt.idempotencyKey());
                return () -> effects.add("closed " + current.get());
            }
        });

        List<String> keys = run(ctx -> List.of(ctx.durableExecute(DurableCallable.of("call", String[].class, () ->
                new String[] {current.get(), CallInfo.current().idempotencyKey()}))));

        assertThat(keys.get(0)).isEqualTo(keys.get(1));
        assertThat(effects.all()).containsExactly("closed " + keys.get(0));
    }

    @Test
    void listenerThatThrowsDisturbsNeitherTheActionNorTheNextListener() throws Exception {
        options.listener(new RuntimeListener() {
                    @Override
                    public void runStarted(Run run) {
                        throw new IllegalStateException("secret");
                    }

                    @Override
                    public AutoCloseable attemptStarted(Attempt attempt) {
                        return () -> {
                            throw new IOException("secret");
                        };
                    }

                    @Override
                    public void attemptEnded(Attempt attempt, Throwable failure) {
                        throw new NoClassDefFoundError("secret");
                    }
                })
                .listener(new Transcript());

        try (Warnings warnings = new Warnings()) {
            assertThat(this.<String>run(ctx -> ctx.durableExecute(effects.call("pay"))))
                    .isEqualTo("pay");
            assertThat(warnings.await("The listener")).doesNotContain("secret");
        }
        assertThat(effects.all()).containsExactly("pay");
        assertThat(heard.count("end pay@1")).isEqualTo(2);
    }

    @Test
    void listenerThatWouldWaitForTheDriverIsRefused() throws Exception {
        AtomicReference<Exception> refusal = new AtomicReference<>();
        options.listener(new RuntimeListener() {
            @Override
            public void runStarted(Run run) {
                refusal.set(thrownBy(() -> signal("approval", true)));
            }
        });

        run(ctx -> "done");

        assertThat(refusal.get()).isInstanceOf(IllegalStateException.class).hasMessageContaining("another thread");
    }

    private final class Transcript implements RuntimeListener {
        @Override
        public void runStarted(Run run) {
            heard.add("run " + run.action() + " " + run.requestId());
        }

        @Override
        public void runEnded(Run run, Ending ending, Throwable failure) {
            heard.add(ending + describe(failure));
        }

        @Override
        public AutoCloseable attemptStarted(Attempt attempt) {
            heard.add("start " + describe(attempt));
            return null;
        }

        @Override
        public void attemptEnded(Attempt attempt, Throwable failure) {
            heard.add("end " + describe(attempt) + describe(failure));
        }

        @Override
        public void callReplayed(Run run, String callId) {
            heard.add("replayed " + callId);
        }

        @Override
        public void callReconciled(Run run, String callId) {
            heard.add("reconciled " + callId);
        }

        @Override
        public void callUnknown(Run run, String callId) {
            heard.add("unknown " + callId);
        }

        @Override
        public void callOrphaned(Run run, String callId) {
            heard.add("orphaned " + callId);
        }

        @Override
        public void committed(Duration latency) {
            commits.incrementAndGet();
        }

        private String describe(Attempt attempt) {
            return (attempt.isReconciler() ? "reconciler of " : "") + attempt.callId() + "@" + attempt.attempt();
        }

        private String describe(Throwable failure) {
            return failure == null ? "" : " " + failure.getClass().getSimpleName();
        }
    }
}
