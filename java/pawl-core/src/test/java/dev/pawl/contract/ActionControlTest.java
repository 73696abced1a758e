package dev.pawl.contract;

import static dev.pawl.contract.Calls.quickRetries;
import static dev.pawl.contract.Calls.thrownBy;
import static dev.pawl.contract.Waiting.failureOf;
import static dev.pawl.contract.Waiting.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.Action;
import dev.pawl.ActionCancelledException;
import dev.pawl.ActionStatus.State;
import dev.pawl.CallInfo;
import dev.pawl.DurableCallable;
import dev.pawl.DurableFuture;
import dev.pawl.UnknownOutcomeException;
import dev.pawl.UnrecordableResultException;
import java.io.IOException;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ActionControlTest extends RuntimeFixture {
    private final Script<String> saga = ctx -> {
        ctx.durableExecute(effects.call("reserve"));
        try {
            return ctx.signal("approval", String.class).await();
        } catch (ActionCancelledException e) {
            return ctx.durableExecute(effects.call("release"));
        }
    };

    @Test
    void statusFollowsTheActionAndNamesWhatItWaitsOn() throws Exception {
        Started<String> started = start(ctx -> {
            ctx.durableExecute(effects.gated("quote", gate));
            return ctx.signal("approval", String.class).await();
        });
        effects.await("quote");
        assertThat(status().state()).isEqualTo(State.RUNNING);
        assertThat(status().waitingOn()).containsExactly("quote");

        gate.open();
        untilWaitingOn("approval");
        signal("approval", "yes");
        started.result();

        assertThat(status().state()).isEqualTo(State.SUCCEEDED);
        assertThat(status().waitingOn()).isEmpty();
    }

    @Test
    void unknownRequestHasNoStatusAndNoResult() throws Exception {
        run(ctx -> null);

        assertThat(runtime.status(scripted, "nobody")).isEmpty();
        assertThat(failureOf(runtime.result(scripted, "nobody"))).isInstanceOf(NoSuchElementException.class);
        assertThat(failureOf(runtime.resume(scripted, "nobody"))).isInstanceOf(NoSuchElementException.class);
        assertThatThrownBy(() -> runtime.cancel(scripted, "nobody")).isInstanceOf(NoSuchElementException.class);
    }

    @Test
    void resultIsFetchedByRequestIdBeforeAndAfterTheEnd() throws Exception {
        Action<String, String> approve =
                Action.of("approve", String.class, String.class, (ctx, input) -> saga.run(ctx));
        open(approve);
        accept(approve, REQUEST, "");
        CompletableFuture<String> early = runtime.result(approve, REQUEST);
        runtime.signal(approve, REQUEST, "approval", "yes");

        assertThat(get(early)).isEqualTo("yes");
        open(approve);
        assertThat(get(runtime.result(approve, REQUEST))).isEqualTo("yes");
    }

    @Test
    void requestOfAnActionThatWasNotOpenedWaitsForAnOpenThatHasIt() throws Exception {
        start(saga);
        untilWaitingOn("approval");
        open();
        assertThatIllegalArgumentException().isThrownBy(() -> accept(scripted, REQUEST, "input"));

        Started<String> resumed = start(saga);
        signal("approval", "yes");

        assertThat(resumed.result()).isEqualTo("yes");
        assertThat(effects.all()).containsExactly("reserve");
    }

    @Test
    void cancelledActionCompensatesAndIsCancelledOnlyOnce() throws Exception {
        Started<String> started = start(ctx ->
                saga.run(ctx) + ", " + ctx.signal("confirm", String.class).await());
        untilWaitingOn("approval");

        assertThat(runtime.cancel(scripted, REQUEST)).isTrue();
        untilWaitingOn("confirm");
        assertThat(runtime.cancel(scripted, REQUEST)).isFalse();
        signal("confirm", "confirmed");

        assertThat(started.result()).isEqualTo("release, confirmed");
    }

    @Test
    void replayIsCancelledAtTheSameAwait() throws Exception {
        start(ctx -> saga.run(ctx) + ctx.signal("hold", String.class).await());
        untilWaitingOn("approval");
        runtime.cancel(scripted, REQUEST);
        untilWaitingOn("hold");

        assertThat(run(saga)).isEqualTo("release");
        assertThat(effects.all()).containsExactly("reserve", "release");
    }

    @Test
    void cancellationSettlesTheRunningCallBeforeTheAwaitThrows() throws Exception {
        Started<List<Object>> started = start(ctx -> {
            DurableFuture<String> pay =
                    ctx.durableExecuteAsync(effects.stuck("pay").withReconciler(() -> effects.add("found")));
            return List.of(thrownBy(pay::await).getClass(), effects.count("found"), pay.await());
        });
        effects.await("pay");
        runtime.cancel(scripted, REQUEST);

        assertThat(started.result()).containsExactly(ActionCancelledException.class, 1L, "found");
    }

    @Test
    void uncaughtCancellationFailsTheAction() throws Exception {
        Started<Void> started = start(ctx -> ctx.sleep("nap", NEVER).await());
        runtime.cancel(scripted, REQUEST);

        assertThat(started.failure()).isInstanceOf(ActionCancelledException.class);
        assertThat(status().state()).isEqualTo(State.FAILED);
    }

    @Test
    void finishedActionIsNeitherCancelledNorRunAgain() throws Exception {
        run(ctx -> effects.add("ran"));

        assertThat(runtime.cancel(scripted, REQUEST)).isFalse();
        get(runtime.resume(scripted, REQUEST));
        assertThat(effects.all()).containsExactly("ran");
    }

    @Test
    void cancellingTheFutureLeavesTheActionRunning() throws Exception {
        start(saga).submission.cancel(true);
        signal("approval", "yes");

        get(runtime.result(scripted, REQUEST));
        assertThat(effects.all()).containsExactly("reserve");
    }

    @Test
    void resumeGivesOnlyTheFailedCallNewAttemptsUnderTheSameKey() throws Exception {
        AtomicBoolean down = new AtomicBoolean(true);
        List<String> keys = new CopyOnWriteArrayList<>();
        DurableCallable<Void> ship = DurableCallable.ofVoid("ship", () -> {
                    keys.add(CallInfo.current().idempotencyKey());
                    if (down.get()) {
                        throw new IOException("down");
                    }
                })
                .withRetryPolicy(quickRetries(2));
        Started<Void> started = start(ctx -> {
            ctx.durableExecute(effects.call("pay"));
            return ctx.durableExecute(ship);
        });
        assertThat(started.failure()).isInstanceOf(IOException.class);
        assertThat(failureOf(runtime.resume(scripted, REQUEST))).isInstanceOf(IOException.class);

        down.set(false);
        get(runtime.resume(scripted, REQUEST));

        assertThat(status().state()).isEqualTo(State.SUCCEEDED);
        assertThat(effects.all()).containsExactly("pay");
        assertThat(keys).hasSize(5).containsOnly(keys.get(0));
    }

    @Test
    void resumeDoesNotStartAnUnknownAtMostOnceCallAgain() throws Exception {
        cutOff("pay");
        start(ctx -> ctx.durableExecute(effects.call("pay").withAtMostOnce())).failure();

        assertThat(failureOf(runtime.resume(scripted, REQUEST))).isInstanceOf(UnknownOutcomeException.class);
        assertThat(effects.count("pay")).isEqualTo(1);
    }

    @Test
    void stoppedActionRunsAgainWhenResubmittedOrResumed() throws Exception {
        AtomicInteger runs = new AtomicInteger();
        Started<String> started = start(ctx -> {
            ctx.durableExecute(effects.call("pay"));
            if (runs.incrementAndGet() < 3) {
                throw new LinkageError("run " + runs.get());
            }
            return "done";
        });

        assertThat(started.failure()).hasMessage("run 1");
        assertThat(failureOf(runtime.result(scripted, REQUEST))).hasMessageContaining(REQUEST);
        assertThat(failureOf(runtime.submit(scripted, REQUEST, "input"))).hasMessage("run 2");
        get(runtime.resume(scripted, REQUEST));
        assertThat(effects.all()).containsExactly("pay");
    }

    @Test
    void resumeDoesNotStartAnAtMostOnceCallAgain() throws Exception {
        start(ctx -> ctx.durableExecute(
                        effects.failing("pay", new IOException("timed out")).withAtMostOnce()))
                .failure();

        assertThat(failureOf(runtime.resume(scripted, REQUEST))).isInstanceOf(IOException.class);
        assertThat(effects.all()).containsExactly("pay");
    }

    @Test
    void resumeDoesNotRepeatACallWhoseResultCouldNotBeRecorded() throws Exception {
        options.maxValueBytes(100);
        start(ctx -> ctx.durableExecute(DurableCallable.of(
                        "pay", String.class, () -> effects.add("pay").repeat(100))))
                .failure();

        assertThat(failureOf(runtime.resume(scripted, REQUEST))).isInstanceOf(UnrecordableResultException.class);
        assertThat(effects.all()).containsExactly("pay");
    }

    @Test
    void cancellationTellsWhatBecameOfACallThatHadNoHandleInTheCode() throws Exception {
        Started<Object> started = start(ctx -> {
            try {
                return ctx.durableExecute(effects.stuck("pay").withReconciler(() -> "found"));
            } catch (ActionCancelledException e) {
                return "cancelled, but " + e.interrupted().await();
            }
        });
        effects.await("pay");
        runtime.cancel(scripted, REQUEST);

        assertThat(started.result()).isEqualTo("cancelled, but found");
    }

    @Test
    void watcherThatGivesUpFreesItsPlace() throws Exception {
        options.maxPendingSubmissions(2).admissionTimeout(Waiting.PATIENCE);
        Started<String> started = start(saga);

        for (int poll = 0; poll < 10; poll++) {
            assertThat(runtime.result(scripted, REQUEST).cancel(false)).isTrue();
        }

        signal("approval", "yes");
        assertThat(started.result()).isEqualTo("yes");
    }
}
