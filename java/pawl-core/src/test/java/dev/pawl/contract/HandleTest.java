package dev.pawl.contract;

import static dev.pawl.contract.Calls.thrownBy;
import static dev.pawl.contract.Waiting.failureOf;
import static dev.pawl.contract.Waiting.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.Action;
import dev.pawl.ActionStatus;
import dev.pawl.DurableCallable;
import dev.pawl.DurableFuture;
import dev.pawl.MisuseException;
import dev.pawl.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class HandleTest extends RuntimeFixture {
    @Test
    void creatingAndGatheringHandlesRunsNothing() throws Exception {
        Started<List<Outcome<String>>> started = start(ctx -> {
            DurableFuture<List<Outcome<String>>> gather =
                    ctx.gather(List.of(ctx.durableExecuteAsync(effects.call("lazy"))));
            ctx.durableExecute(effects.call("eager"));
            ctx.signal("go", Void.class).await();
            return gather.await();
        });
        untilWaitingOn("go");

        assertThat(runtime.stats().started()).isEqualTo(1);
        assertThat(effects.all()).containsExactly("eager");
        signal("go", null);
        assertThat(started.result()).containsExactly(Outcome.success("lazy"));
    }

    @Test
    void handleThatWasNotAwaitedLeavesNothingInTheJournal() throws Exception {
        runAndHold(ctx -> ctx.sleep("step", NEVER));

        String result = run(ctx -> ctx.durableExecute(effects.call("step")));
        assertThat(result).isEqualTo("step");
    }

    @Test
    void journalIsMatchedAtAwaitAndBeforeAnyCallUnderItRuns() throws Exception {
        runAndHold(ctx -> ctx.sleep("changed", Duration.ZERO).await());

        Throwable failure = start(ctx -> {
                    DurableFuture<List<Outcome<String>>> gather = ctx.gather(List.of(
                            ctx.durableExecuteAsync(effects.call("innocent")),
                            ctx.durableExecuteAsync(effects.call("changed"))));
                    effects.add("handles made");
                    return gather.await();
                })
                .failure();

        assertThat(failure).isInstanceOf(MisuseException.class).hasMessageContaining("changed");
        assertThat(runtime.stats().started()).isZero();
        assertThat(effects.all()).containsOnly("handles made");
    }

    @Test
    void callThatNeverGotAWorkerSimplyRunsOnRecovery() throws Exception {
        DurableCallable<String> queued =
                effects.call("queued").withAtMostOnce().withReconciler(() -> effects.add("reconciler"));
        options.maxWorkers(1);
        start(ctx -> ctx.gather(
                        List.of(ctx.durableExecuteAsync(effects.stuck("busy")), ctx.durableExecuteAsync(queued)))
                .await());
        effects.await("busy");
        assertThat(runtime.stats().started()).isEqualTo(1);

        String result = run(ctx -> ctx.durableExecute(queued));
        assertThat(result).isEqualTo("queued");
        assertThat(effects.count("reconciler")).isZero();
    }

    @Test
    void awaitingAgainGivesTheSameOutcome() throws Exception {
        List<String> seen = run(ctx -> {
            DurableFuture<String> good = ctx.durableExecuteAsync(effects.call("good"));
            DurableFuture<String> bad = ctx.durableExecuteAsync(effects.failing("bad", new IOException("no")));
            return List.of(
                    good.await(),
                    ctx.await(good),
                    thrownBy(bad::await).toString(),
                    thrownBy(bad::await).toString());
        });

        assertThat(seen).containsExactly("good", "good", "java.io.IOException: no", "java.io.IOException: no");
        assertThat(effects.all()).containsExactly("good", "bad");
    }

    @Test
    void awaitingAnotherActionsHandleIsAMisuse() throws Exception {
        CompletableFuture<DurableFuture<String>> stolen = new CompletableFuture<>();
        Action<String, Void> owner = Action.ofVoid("owner", String.class, (ctx, input) -> {
            stolen.complete(ctx.durableExecuteAsync(effects.call("pay")));
            ctx.signal("never", Void.class).await();
        });
        Action<String, Void> awaiter = Action.ofVoid("awaiter", String.class, (ctx, input) -> ctx.await(get(stolen)));
        Action<String, Void> gatherer = Action.ofVoid(
                "gatherer",
                String.class,
                (ctx, input) -> ctx.gather(List.of(get(stolen))).await());
        open(owner, awaiter, gatherer);
        accept(owner, REQUEST, "");
        untilWaiting(owner, REQUEST, "never");

        assertThat(failureOf(runtime.submit(awaiter, REQUEST, "")))
                .isInstanceOf(MisuseException.class)
                .hasMessageContaining("pay");
        assertThat(failureOf(runtime.submit(gatherer, REQUEST, ""))).isInstanceOf(MisuseException.class);
        assertThat(effects.all()).isEmpty();
    }

    @Test
    void usingTheContextInsideACallIsAMisuseAndNoOutcome() throws Exception {
        Throwable failure = start(ctx -> ctx.durableExecute(
                        DurableCallable.of("outer", String.class, () -> ctx.durableExecute(effects.call("inner")))))
                .failure();

        assertThat(failure).isInstanceOf(MisuseException.class);
        assertThat(effects.all()).isEmpty();
        String result = run(ctx -> ctx.durableExecute(effects.call("outer")));
        assertThat(result).isEqualTo("outer");
    }

    @Test
    void usingTheContextFromAForeignThreadStopsTheAction() throws Exception {
        Throwable failure = start(ctx -> {
                    FutureTask<String> foreign = new FutureTask<>(() -> ctx.durableExecute(effects.call("pay")));
                    new Thread(foreign).start();
                    return failureOf(foreign);
                })
                .failure();

        assertThat(failure).isInstanceOf(MisuseException.class).hasMessageContaining("thread");
        assertThat(effects.all()).isEmpty();
    }

    @Test
    void caughtMisuseStillStopsTheActionAndCorrectedCodeResumesIt() throws Exception {
        Throwable failure = start(ctx -> {
                    ctx.durableExecute(effects.call("charge"));
                    thrownBy(() -> ctx.durableExecute(effects.call("charge")));
                    return thrownBy(() -> ctx.durableExecute(effects.call("ship")));
                })
                .failure();

        assertThat(failure).isInstanceOf(MisuseException.class).hasMessageContaining("charge");
        assertThat(status().state()).isEqualTo(ActionStatus.State.STOPPED);
        assertThat(effects.all()).containsExactly("charge");

        run(ctx -> ctx.durableExecute(effects.call("charge")) + ctx.durableExecute(effects.call("ship")));
        assertThat(effects.all()).containsExactly("charge", "ship");
    }

    @Test
    void returningWithForgottenHandlesIsAMisuseThatNamesThem() throws Exception {
        Throwable failure = start(ctx -> {
                    ctx.durableExecute(effects.call("quoted"));
                    ctx.durableExecuteAsync(effects.call("payment"));
                    return ctx.gather(List.of(ctx.durableExecuteAsync(effects.call("mail"))));
                })
                .failure();

        assertThat(failure)
                .isInstanceOf(MisuseException.class)
                .hasMessageContainingAll("payment", "mail")
                .hasMessageNotContaining("quoted");
        assertThat(effects.all()).containsExactly("quoted");
    }

    @Test
    void cancelledHandlesNeedNoAwait() throws Exception {
        run(ctx -> {
            ctx.durableExecuteAsync(effects.call("single")).cancel();
            ctx.gather(List.of(ctx.durableExecuteAsync(effects.call("gathered"))))
                    .cancel();
            return null;
        });

        assertThat(status().state()).isEqualTo(ActionStatus.State.SUCCEEDED);
        assertThat(effects.all()).isEmpty();
    }

    @Test
    void actionThatThrowsKeepsItsOwnFailureDespiteOpenHandles() throws Exception {
        Throwable failure = start(ctx -> {
                    ctx.durableExecuteAsync(effects.call("payment"));
                    throw new IOException("no stock");
                })
                .failure();

        assertThat(failure).isInstanceOf(IOException.class).hasMessage("no stock");
    }

    @Test
    void awaitingAnotherActionsHandleStopsTheBorrowerAndNotTheOwner() throws Exception {
        CompletableFuture<DurableFuture<String>> lent = new CompletableFuture<>();
        Action<String, String> owner = Action.of("owner", String.class, String.class, (ctx, input) -> {
            DurableFuture<String> answer = ctx.signal("answer", String.class);
            lent.complete(answer);
            return answer.await();
        });
        Action<String, String> borrower = Action.of(
                "borrower",
                String.class,
                String.class,
                (ctx, input) -> thrownBy(lent.join()::await).getMessage());
        open(owner, borrower);
        CompletableFuture<String> owned = runtime.submit(owner, REQUEST, "");
        Waiting.get(lent);

        assertThat(Waiting.failureOf(runtime.submit(borrower, REQUEST, ""))).isInstanceOf(MisuseException.class);

        runtime.signal(owner, REQUEST, "answer", "mine");
        assertThat(Waiting.get(owned)).isEqualTo("mine");
    }
}
