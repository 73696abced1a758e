package dev.pawl.contract;

import static dev.pawl.contract.Calls.quickRetries;
import static dev.pawl.contract.Calls.thrownBy;
import static dev.pawl.contract.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.ActionStatus;
import dev.pawl.CallInfo;
import dev.pawl.DurableCallable;
import dev.pawl.DurableFuture;
import dev.pawl.Outcome;
import dev.pawl.UnknownOutcomeException;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

class AsyncCallTest extends RuntimeFixture {
    private final CompletableFuture<String> stage = new CompletableFuture<>();
    private final DurableCallable<String> send = DurableCallable.ofAsync("send", String.class, () -> {
        effects.add("send " + CallInfo.current().attempt());
        return stage;
    });

    @Test
    void callsInFlightHoldNoWorker() throws Exception {
        options.maxWorkers(1);
        Started<List<Outcome<String>>> started = start(ctx -> {
            List<DurableFuture<String>> handles = new ArrayList<>();
            for (int i = 0; i < 20; i++) {
                handles.add(ctx.durableExecuteAsync(DurableCallable.ofAsync("send-" + i, String.class, () -> {
                    effects.add("sent");
                    return stage;
                })));
            }
            return ctx.gather(handles).await();
        });

        effects.await("sent", 20);
        stage.complete("reply");

        assertThat(started.result()).hasSize(20).containsOnly(Outcome.success("reply"));
    }

    @Test
    void valueOfAStageThatIsAlreadyCompleteIsRecorded() throws Exception {
        stage.complete("reply");

        assertThat(firstRunAndReplay(ctx -> ctx.durableExecute(send))).containsExactly("reply", "reply");
        assertThat(effects.all()).containsExactly("send 1");
    }

    @Test
    void failureOfAStageIsUnwrappedAndRetried() throws Exception {
        stage.completeExceptionally(new CompletionException(new SQLException("busy")));

        Exception failure = run(ctx -> thrownBy(() -> ctx.durableExecute(send.withRetryPolicy(quickRetries(2)))));
        assertThat(failure).isInstanceOf(SQLException.class);
        assertThat(effects.all()).containsExactly("send 1", "send 2");
    }

    @Test
    void lostReplyOfAStageIsReconciled() throws Exception {
        stage.completeExceptionally(new IOException("reset"));

        String result = run(ctx -> ctx.durableExecute(send.withReconciler(() -> "found")));
        assertThat(result).isEqualTo("found");
    }

    @Test
    void errorInAStageIsNoOutcome() throws Exception {
        Started<String> started = start(ctx -> ctx.durableExecute(send));
        effects.await("send 1");
        stage.completeExceptionally(new LinkageError("broken"));

        assertThat(started.failure()).isInstanceOf(LinkageError.class);
        assertThat(status().state()).isEqualTo(ActionStatus.State.STOPPED);
    }

    @Test
    void timeoutCancelsTheStage() throws Exception {
        Exception failure = run(ctx -> {
            // A round counts only if this machine was quick enough to begin the call before its timeout.
            for (long millis = 50; ; millis *= 2) {
                DurableCallable<String> timed = DurableCallable.ofAsync("send-" + millis, String.class, () -> {
                            effects.add("sent");
                            return stage;
                        })
                        .withTimeout(Duration.ofMillis(millis));
                Exception seen = thrownBy(() -> ctx.durableExecute(timed));
                if (effects.count("sent") > 0) {
                    return seen;
                }
            }
        });

        assertThat(failure).isInstanceOf(UnknownOutcomeException.class);
        until("the stage is cancelled", stage::isCancelled);
    }

    @Test
    void losingARaceCancelsTheStage() throws Exception {
        String winner = run(ctx -> ctx.race(
                        "first",
                        List.of(ctx.durableExecuteAsync(send), ctx.durableExecuteAsync(effects.after("send 1", "won"))))
                .await());

        assertThat(winner).isEqualTo("won");
        until("the stage is cancelled", stage::isCancelled);
    }

    @Test
    void closingCancelsTheStageAndRecordsNoFailure() throws Exception {
        start(ctx -> ctx.durableExecute(send));
        effects.await("send 1");

        runtime.close();

        until("the stage is cancelled", stage::isCancelled);
        String result = run(ctx -> ctx.durableExecute(send.withReconciler(() -> "found")));
        assertThat(result).isEqualTo("found");
    }
}
