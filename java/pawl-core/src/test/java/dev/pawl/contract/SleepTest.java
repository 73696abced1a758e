package dev.pawl.contract;

import static dev.pawl.contract.Waiting.get;
import static dev.pawl.contract.Waiting.until;
import static dev.pawl.contract.Waiting.untilPast;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.ActionStatus;
import dev.pawl.DurableFuture;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SleepTest extends RuntimeFixture {
    @Test
    void sleepCountsFromItsAwait() throws Exception {
        Duration slept = run(ctx -> {
            DurableFuture<Void> later = ctx.sleep("later", BRIEF);
            ctx.sleep("first", BRIEF).await();
            Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);
            later.await();
            return Duration.between(before, Instant.now());
        });

        assertThat(slept).isGreaterThanOrEqualTo(BRIEF);
    }

    @Test
    void restartDoesNotBeginASleepAgain() throws Exception {
        start(ctx -> ctx.sleep("nap", Duration.ofMillis(200)).await());
        until(
                "the sleep has begun",
                () -> !status().waitingOn().isEmpty() || status().state() == ActionStatus.State.SUCCEEDED);

        run(ctx -> ctx.sleep("nap", NEVER).await());

        assertThat(status().state()).isEqualTo(ActionStatus.State.SUCCEEDED);
    }

    @Test
    void restartDoesNotCutASleepShort() throws Exception {
        start(ctx -> ctx.sleep("nap", NEVER).await());
        untilWaitingOn("nap");

        Object first = run(ctx -> ctx.<Object>race(
                        "first",
                        List.of(ctx.sleep("nap", Duration.ZERO), ctx.durableExecuteAsync(effects.call("call"))))
                .await());

        assertThat(first).isEqualTo("call");
    }

    @Test
    void finishedSleepIsNotSleptAgain() throws Exception {
        runAndHold(ctx -> ctx.sleep("nap", Duration.ofMillis(1)).await());

        run(ctx -> ctx.sleep("nap", NEVER).await());

        assertThat(status().state()).isEqualTo(ActionStatus.State.SUCCEEDED);
    }

    @Test
    void timeIsTheSameOnReplay() throws Exception {
        Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        Instant first = runAndHold(ctx -> ctx.now("placed"));
        untilPast(first.plusMillis(2));

        List<Instant> replayed = run(ctx -> List.of(ctx.now("placed"), ctx.now("shipped")));

        assertThat(first).isBetween(before, Instant.now());
        assertThat(replayed.get(0)).isEqualTo(first).isBefore(replayed.get(1));
    }

    @Test
    void randomUuidsAreTheSameOnReplayAndDifferBetweenIdsAndRequests() throws Exception {
        List<List<String>> runs = firstRunAndReplay(ctx -> List.of(
                effects.add(ctx.randomUuid("a").toString()),
                effects.add(ctx.randomUuid("b").toString())));
        get(runtime.submit(scripted, "another request", "input"));

        assertThat(runs.get(1)).isEqualTo(runs.get(0));
        assertThat(Set.copyOf(effects.all())).hasSize(4);
    }
}
