package dev.pawl.crash;

import static dev.pawl.crash.Child.crash;
import static dev.pawl.crash.Child.crashOnFirst;
import static dev.pawl.crash.Child.effect;
import static dev.pawl.crash.Child.effectCall;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.Action;
import dev.pawl.ActionCancelledException;
import dev.pawl.DurableCallable;
import dev.pawl.DurableFuture;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class WaitRecoveryTest extends CrashFixture {
    @Test
    void sleepKeepsItsDeadlineAcrossAKill() throws Exception {
        Duration nap = Duration.ofSeconds(1);
        runUntilKilled((ctx, input) -> {
            ctx.now("before");
            // The call starts only once the sleep's deadline, which was written before it, is durable.
            DurableFuture<String> killer =
                    ctx.durableExecuteAsync(DurableCallable.of("kill", String.class, Child::crash));
            return ctx.<Object>gather(List.of(ctx.sleep("nap", nap), killer))
                    .await()
                    .toString();
        });

        // A sleep that began again would now take a day.
        String slept = finish((ctx, input) -> {
            ctx.sleep("nap", Duration.ofDays(1)).await();
            return Duration.between(ctx.now("before"), ctx.now("after")).toString();
        });

        assertThat(Duration.parse(slept)).isGreaterThanOrEqualTo(nap);
    }

    @Test
    void acknowledgedSignalSurvivesAKillAndStillWins() throws Exception {
        Action.Body<String, String> body = (ctx, input) -> ctx.durableExecute(effectCall("pay"))
                + ctx.signal("first", String.class).await()
                + ctx.signal("second", String.class).await();

        runUntilKilled(body, (runtime, action) -> {
            Child.untilWaitingOn(runtime, action, "first");
            runtime.signal(action, Child.REQUEST, "second", " before");
            crash();
        });
        String result = finish(body, (runtime, action) -> {
            effect("repeat accepted: " + runtime.signal(action, Child.REQUEST, "second", " repeated"));
            runtime.signal(action, Child.REQUEST, "first", " after");
        });

        assertThat(result).isEqualTo("pay after before");
        assertThat(ledger.all()).containsExactly("pay", "repeat accepted: false");
    }

    @Test
    void raceHasTheSameWinnerAfterAKill() throws Exception {
        Action.Body<String, String> body = (ctx, input) -> {
            DurableFuture<String> loser = ctx.signal("loser", String.class);
            String winner = ctx.race("first", List.of(loser, ctx.durableExecuteAsync(effectCall("winner"))))
                    .await();
            loser.await();
            return crashOnFirst("saw " + winner);
        };

        runUntilKilled(body, (runtime, action) -> {
            Child.untilEffect("winner");
            Child.untilWaitingOn(runtime, action, "loser");
            runtime.signal(action, Child.REQUEST, "loser", "loser");
        });

        assertThat(finish(body)).isEqualTo("saw winner");
        assertThat(ledger.all()).containsExactly("winner", "saw winner", "saw winner");
    }

    @Test
    void cancelledActionFinishesItsCompensationAfterAKill() throws Exception {
        Action.Body<String, String> body = (ctx, input) -> {
            ctx.durableExecute(effectCall("reserve"));
            try {
                return ctx.signal("approval", String.class).await();
            } catch (ActionCancelledException e) {
                ctx.durableExecute(effectCall("release"));
                return ctx.durableExecute(DurableCallable.of("notify", String.class, () -> crashOnFirst("notify")));
            }
        };

        runUntilKilled(body, (runtime, action) -> {
            Child.untilWaitingOn(runtime, action, "approval");
            runtime.cancel(action, Child.REQUEST);
        });

        assertThat(finish(body)).isEqualTo("notify");
        assertThat(ledger.all()).containsExactly("reserve", "release", "notify", "notify");
    }

    @Test
    void acknowledgedCancellationThatTheActionHadNotSeenSurvivesAKill() throws Exception {
        // The reconciler hangs, so the await that the cancellation interrupts cannot end in this JVM.
        runUntilKilled(
                (ctx, input) ->
                        ctx.durableExecute(DurableCallable.of("pay", String.class, () -> effect("pay") + Child.hang())
                                .withReconciler(Child::hang)),
                (runtime, action) -> {
                    Child.untilEffect("pay");
                    runtime.cancel(action, Child.REQUEST);
                    crash();
                });

        String result = finish((ctx, input) -> {
            DurableFuture<String> pay =
                    ctx.durableExecuteAsync(effectCall("pay").withReconciler(() -> "found"));
            try {
                return pay.await();
            } catch (ActionCancelledException e) {
                return "cancelled, but " + pay.await();
            }
        });

        assertThat(result).isEqualTo("cancelled, but found");
        assertThat(ledger.all()).containsExactly("pay");
    }
}
