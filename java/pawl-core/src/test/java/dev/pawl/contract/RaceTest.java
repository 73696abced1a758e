package dev.pawl.contract;

import static dev.pawl.contract.Calls.thrownBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.CallCancelledException;
import dev.pawl.DurableCallable;
import dev.pawl.DurableFuture;
import dev.pawl.DurableRace;
import dev.pawl.MisuseException;
import dev.pawl.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;

class RaceTest extends RuntimeFixture {
    @Test
    void firstOutcomeWinsAndTheLosingCallIsCancelled() throws Exception {
        List<Object> seen = run(ctx -> {
            DurableFuture<String> slow = ctx.durableExecuteAsync(effects.stuck("slow"));
            DurableFuture<String> fast = ctx.durableExecuteAsync(effects.after("slow", "fast"));
            DurableRace<String> race = ctx.race("first", List.of(slow, fast));
            return List.of(
                    race.await(),
                    race.winner().equals(fast),
                    thrownBy(slow::await).getCause().getClass());
        });

        assertThat(seen).containsExactly("fast", true, CallCancelledException.class);
        effects.await("slow interrupted");
    }

    @Test
    void failureCanWin() throws Exception {
        List<Object> seen = run(ctx -> {
            DurableFuture<String> bad = ctx.durableExecuteAsync(effects.failing("bad", new IOException()));
            DurableRace<String> race = ctx.race("first", List.of(ctx.signal("never", String.class), bad));
            return List.of(race.winner().equals(bad), thrownBy(race::await).getClass());
        });

        assertThat(seen).containsExactly(true, IOException.class);
    }

    @Test
    void replayHasTheSameWinnerAlthoughBothHaveOutcomesByThen() throws Exception {
        Script<String> script = ctx -> {
            DurableFuture<String> a = ctx.signal("a", String.class);
            DurableFuture<String> b = ctx.signal("b", String.class);
            String winner = ctx.race("first", List.of(a, b)).await();
            return effects.add(winner + " then " + a.await());
        };
        start(ctx -> script.run(ctx) + ctx.signal("hold", String.class).await());
        untilWaitingOn("a", "b");
        signal("b", "b");
        signal("a", "a");
        untilWaitingOn("hold");

        run(script);

        assertThat(effects.all()).containsExactly("b then a", "b then a");
    }

    @Test
    void losingSignalCanBeRacedAgain() throws Exception {
        Started<String> started = start(ctx -> {
            DurableFuture<String> approval = ctx.signal("approval", String.class);
            ctx.<Object>race("round-1", List.of(approval, ctx.sleep("remind-1", Duration.ofMillis(1))))
                    .await();
            ctx.durableExecute(effects.call("reminder"));
            ctx.<Object>race("round-2", List.of(approval, ctx.sleep("remind-2", NEVER)))
                    .await();
            return approval.await();
        });
        untilWaitingOn("approval", "remind-2");
        signal("approval", "yes");

        assertThat(started.result()).isEqualTo("yes");
        assertThat(effects.all()).containsExactly("reminder");
    }

    @Test
    void losingSleepCanBeAwaitedAgain() throws Exception {
        Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);

        Instant woke = run(ctx -> {
            DurableFuture<Void> longer = ctx.sleep("longer", BRIEF);
            ctx.race("first", List.of(longer, ctx.sleep("shorter", Duration.ofMillis(1))))
                    .await();
            longer.await();
            return Instant.now();
        });

        assertThat(woke).isAfterOrEqualTo(before.plus(BRIEF));
    }

    @Test
    void losingCallIsReconciledBeforeTheActionEnds() throws Exception {
        DurableCallable<String> loser = effects.stuck("loser").withReconciler(() -> effects.add("found"));

        String winner = run(ctx -> ctx.race(
                        "first",
                        List.of(ctx.durableExecuteAsync(loser), ctx.durableExecuteAsync(effects.after("loser", "won"))))
                .await());

        assertThat(winner).isEqualTo("won");
        assertThat(effects.count("found")).isEqualTo(1);
        assertThat(runtime.unknownCalls()).isEmpty();
    }

    @Test
    void racesAndGathersCompose() throws Exception {
        List<Object> runs = firstRunAndReplay(ctx -> {
            DurableFuture<String> inner = ctx.race(
                    "inner", List.of(ctx.signal("never", String.class), ctx.durableExecuteAsync(effects.call("a"))));
            DurableFuture<List<Outcome<String>>> both =
                    ctx.gather(List.of(inner, ctx.durableExecuteAsync(effects.call("b"))));
            return ctx.<Object>race("outer", List.of(ctx.sleep("deadline", NEVER), both))
                    .await();
        });

        assertThat(runs).containsOnly(List.of(Outcome.success("a"), Outcome.success("b")));
        assertThat(effects.all()).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void raceThatNoLongerHoldsItsRecordedWinnerIsAMisuse() throws Exception {
        runAndHold(ctx -> ctx.race("first", List.of(ctx.durableExecuteAsync(effects.call("old"))))
                .await());

        Throwable failure = start(ctx -> ctx.race("first", List.of(ctx.durableExecuteAsync(effects.call("new"))))
                        .await())
                .failure();

        assertThat(failure).isInstanceOf(MisuseException.class).hasMessageContainingAll("first", "old");
        assertThat(effects.all()).containsExactly("old");
    }

    @Test
    void raceOfNothingIsAMisuse() throws Exception {
        assertThat(start(ctx -> ctx.race("first", List.of()).await()).failure()).isInstanceOf(MisuseException.class);
    }
}
