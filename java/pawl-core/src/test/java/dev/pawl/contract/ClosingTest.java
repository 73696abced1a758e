package dev.pawl.contract;

import static dev.pawl.contract.Waiting.get;
import static dev.pawl.contract.Waiting.until;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.Action;
import dev.pawl.DurableCallable;
import dev.pawl.RunnerContext;
import dev.pawl.RuntimeClosedException;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class ClosingTest extends RuntimeFixture {
    @Test
    void graceRecordsTheRunningCallAndStartsNoOther() throws Exception {
        Script<String> script =
                ctx -> ctx.durableExecute(effects.gated("pay", gate).withAtMostOnce())
                        + ctx.durableExecute(effects.call("ship").withAtMostOnce());
        Started<String> started = start(script);
        effects.await("pay");

        closeWithGraceAndThenOpenTheGate();

        assertThat(started.failure()).isInstanceOf(RuntimeClosedException.class);
        assertThat(effects.all()).containsExactly("pay");
        assertThat(run(script)).isEqualTo("payship");
        assertThat(effects.all()).containsExactly("pay", "ship");
    }

    @Test
    void failureDuringTheGraceIsNotRecorded() throws Exception {
        start(ctx -> ctx.durableExecute(DurableCallable.of("pay", String.class, () -> {
            effects.gated("pay", gate).call();
            throw new IllegalStateException("The pool is shut down");
        })));
        effects.await("pay");

        closeWithGraceAndThenOpenTheGate();

        assertThat(reconcile("pay")).isEqualTo("found");
    }

    @Test
    void callThatOutlastsTheGraceIsInterruptedAndStaysUnknown() throws Exception {
        start(ctx -> ctx.durableExecute(effects.stuck("pay")));
        effects.await("pay");

        runtime.close(BRIEF);

        effects.await("pay interrupted");
        assertThat(reconcile("pay")).isEqualTo("found");
    }

    @Test
    void callThatIgnoresInterruptsDoesNotKeepTheJournalOpen() throws Exception {
        start(ctx -> ctx.durableExecute(DurableCallable.of("pay", String.class, () -> {
            effects.add("pay");
            gate.passDespiteInterrupts();
            return effects.add("too late");
        })));
        effects.await("pay");

        assertThat(reconcile("pay")).isEqualTo("found");
        gate.open();
        effects.await("too late");
    }

    @Test
    void clientThatTheActionClosesUnderARunningCallLeavesNoFailure() throws Exception {
        Action<String, String> withClient = new Action<>(ACTION, String.class, String.class) {
            private static final long serialVersionUID = 1L;

            @Override
            public void open() {
                effects.add("open");
            }

            @Override
            public String run(RunnerContext ctx, String input) throws Exception {
                return ctx.durableExecute(DurableCallable.of("pay", String.class, () -> {
                    effects.add("pay");
                    gate.passDespiteInterrupts();
                    throw new IllegalStateException("The client is closed");
                }));
            }

            @Override
            public void close() {
                effects.add("close");
                gate.open();
            }
        };
        open(withClient);
        accept(withClient, REQUEST, "input");
        effects.await("pay");

        assertThat(reconcile("pay")).isEqualTo("found");
        assertThat(effects.all()).containsExactly("open", "pay", "close");
    }

    @Test
    void closingUnwindsWithAnErrorAndFinallyCannotStartCalls() throws Exception {
        start(ctx -> {
            try {
                return ctx.signal("approval", String.class).await();
            } catch (Exception e) {
                return effects.add("caught as an exception");
            } finally {
                effects.add("finally");
                ctx.durableExecute(effects.call("clean up"));
            }
        });
        untilWaitingOn("approval");

        runtime.close();

        assertThat(effects.all()).containsExactly("finally");
    }

    @Test
    void actionThatSwallowsTheUnwindingIsStillResumed() throws Exception {
        start(ctx -> {
            try {
                return ctx.signal("approval", String.class).await();
            } catch (Error e) {
                return effects.add("swallowed");
            }
        });
        untilWaitingOn("approval");

        String result = run(ctx -> "resumed");
        assertThat(result).isEqualTo("resumed");
        assertThat(effects.all()).containsExactly("swallowed");
    }

    @Test
    void failedOpenOfAnActionReleasesTheJournal() throws Exception {
        Action<String, String> broken = new Action<>("broken", String.class, String.class) {
            private static final long serialVersionUID = 1L;

            @Override
            public void open() throws IOException {
                throw new IOException("no credentials");
            }

            @Override
            public String run(RunnerContext ctx, String input) {
                return input;
            }
        };

        assertThatThrownBy(() -> open(broken)).hasRootCauseMessage("no credentials");
        String result = run(ctx -> "opened");
        assertThat(result).isEqualTo("opened");
    }

    @Test
    void closingEndsEveryThreadOfTheRuntime() throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        runAndHold(ctx -> ctx.durableExecute(effects.call("call")));
        List<Thread> started = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("pawl") && !before.contains(thread))
                .collect(toList());
        assertThat(started).isNotEmpty().allMatch(Thread::isDaemon);

        runtime.close();

        until("the threads have ended", () -> started.stream().noneMatch(Thread::isAlive));
    }

    @Test
    void callbackOfAResultCanUseAndCloseTheRuntime() throws Exception {
        Started<String> started = start(ctx -> ctx.signal("go", String.class).await());
        accept(scripted, "another request", "input");
        CompletableFuture<Boolean> callback = started.submission.thenApply(result -> {
            boolean delivered = runtime.signal(scripted, "another request", "unused", "value");
            runtime.close();
            return delivered;
        });

        // The callback may close the runtime before this signal has been acknowledged.
        CompletableFuture<Void> unused = CompletableFuture.runAsync(() -> signal("go", "now"));

        assertThat(get(callback)).isTrue();
    }

    @Test
    void secondCloseDoesNotCutTheGraceShort() throws Exception {
        Started<String> started = start(ctx -> ctx.durableExecute(effects.gated("pay", gate)));
        effects.await("pay");
        Thread first = new Thread(() -> runtime.close(Waiting.PATIENCE));
        Thread second = new Thread(runtime::close);

        first.start();
        Waiting.until("the grace has begun", () -> first.getState() == Thread.State.TIMED_WAITING);
        second.start();
        Waiting.until("the second closer waits", () -> second.getState() == Thread.State.WAITING);
        gate.open();

        assertThat(started.result()).isEqualTo("pay");
        first.join();
        second.join();
    }

    @Test
    void acceptedSubmissionIsStillAcceptedAfterClosing() throws Exception {
        Started<Void> started = start(ctx -> ctx.sleep("nap", NEVER).await());
        Waiting.get(started.submission.accepted());

        runtime.close();

        assertThat(started.submission.accepted()).isCompleted();
    }

    private void closeWithGraceAndThenOpenTheGate() throws Exception {
        FutureTask<Void> closing = new FutureTask<>(() -> runtime.close(NEVER), null);
        Thread closer = new Thread(closing);
        closer.start();
        until("closing waits for the call", () -> closer.getState() == Thread.State.TIMED_WAITING);
        gate.open();
        get(closing);
    }

    private String reconcile(String id) throws Exception {
        return run(ctx -> ctx.durableExecute(effects.call(id).withReconciler(() -> "found")));
    }
}
