package dev.pawl.contract;

import static dev.pawl.contract.Calls.describe;
import static dev.pawl.contract.Calls.quickRetries;
import static dev.pawl.contract.Calls.thrownBy;
import static dev.pawl.contract.Waiting.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.CallCancelledException;
import dev.pawl.DurableCallable;
import dev.pawl.DurableFuture;
import dev.pawl.Outcome;
import dev.pawl.UnknownOutcomeException;
import dev.pawl.Verdict;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class CancellationTest extends RuntimeFixture {
    private final CompletableFuture<DurableFuture<?>> published = new CompletableFuture<>();

    @Test
    void callCancelledBeforeItsAwaitNeverStarts() throws Exception {
        List<Exception> runs = firstRunAndReplay(ctx -> {
            DurableFuture<String> pay = ctx.durableExecuteAsync(effects.call("pay"));
            pay.cancel();
            return thrownBy(pay::await);
        });

        assertThat(runs)
                .allSatisfy(seen -> assertThat(seen)
                        .isInstanceOfSatisfying(
                                CallCancelledException.class,
                                cancelled -> assertThat(cancelled.started()).isFalse()));
        assertThat(effects.all()).isEmpty();
    }

    @Test
    void cancellingKeepsARecordedOutcome() throws Exception {
        String result = run(ctx -> {
            DurableFuture<String> pay = ctx.durableExecuteAsync(effects.call("pay"));
            pay.await();
            pay.cancel();
            return pay.await();
        });
        assertThat(result).isEqualTo("pay");
    }

    @Test
    void cancellingFromAnotherThreadInterruptsTheCallAndIsRecordedAsUnknown() throws Exception {
        DurableCallable<String> pay = effects.stuck("pay").withRetryPolicy(quickRetries(3));
        start(ctx -> {
            thrownBy(publish(ctx.durableExecuteAsync(pay))::await);
            return ctx.signal("hold", Void.class).await();
        });
        cancelOnce("pay");
        effects.await("pay interrupted");
        untilWaitingOn("hold");

        Exception failure = run(ctx -> thrownBy(() -> ctx.durableExecute(pay)));
        assertThat(failure)
                .isInstanceOf(UnknownOutcomeException.class)
                .cause()
                .isInstanceOfSatisfying(
                        CallCancelledException.class,
                        cancelled -> assertThat(cancelled.started()).isTrue());
        assertThat(effects.count("pay")).isEqualTo(1);
    }

    @Test
    void cancelledCallGetsTheValueThatItsReconcilerFinds() throws Exception {
        Started<String> started = start(
                ctx -> publish(ctx.durableExecuteAsync(effects.stuck("pay").withReconciler(() -> "found")))
                        .await());
        cancelOnce("pay");

        assertThat(started.result()).isEqualTo("found");
    }

    @Test
    void cancelledCallThatNeverHappenedIsNotTriedAgain() throws Exception {
        DurableCallable<String> pay = effects.stuck("pay")
                .withRetryPolicy(quickRetries(3))
                .withReconciler(() -> {
                    throw Verdict.neverHappened();
                });
        Started<Exception> started = start(ctx -> thrownBy(publish(ctx.durableExecuteAsync(pay))::await));
        cancelOnce("pay");

        assertThat(started.result()).isInstanceOf(CallCancelledException.class);
        assertThat(effects.count("pay")).isEqualTo(1);
    }

    @Test
    void cancellingAGatherReachesEveryHandleUnderIt() throws Exception {
        Started<List<Outcome<String>>> started = start(ctx -> {
            List<DurableFuture<String>> handles = List.of(
                    ctx.durableExecuteAsync(effects.call("done")),
                    ctx.durableExecuteAsync(effects.stuck("running")),
                    ctx.durableExecuteAsync(effects.call("queued")));
            return publish(ctx.gather(handles, 1)).await();
        });
        cancelOnce("running");

        assertThat(describe(started.result()))
                .containsExactly("done", "UnknownOutcomeException", "CallCancelledException");
        assertThat(effects.count("queued")).isZero();
    }

    @Test
    void interruptDoesNotLeakIntoTheWorkersNextCall() throws Exception {
        options.maxWorkers(1);
        DurableCallable<String> leavesTheFlagSet = DurableCallable.of("first", String.class, () -> {
            effects.add("first");
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
            return "late";
        });
        Started<Boolean> started = start(ctx -> {
            thrownBy(publish(ctx.durableExecuteAsync(leavesTheFlagSet))::await);
            return ctx.durableExecute(DurableCallable.of("second", Boolean.class, Thread::interrupted));
        });
        cancelOnce("first");

        assertThat(started.result()).isFalse();
    }

    private <T> DurableFuture<T> publish(DurableFuture<T> handle) {
        published.complete(handle);
        return handle;
    }

    private void cancelOnce(String effect) throws Exception {
        effects.await(effect);
        get(published).cancel();
    }
}
