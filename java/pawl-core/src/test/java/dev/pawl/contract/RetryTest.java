package dev.pawl.contract;

import static dev.pawl.contract.Calls.describe;
import static dev.pawl.contract.Calls.quickRetries;
import static dev.pawl.contract.Calls.thrownBy;
import static dev.pawl.contract.Waiting.untilPast;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.pawl.CallInfo;
import dev.pawl.CallTimeoutException;
import dev.pawl.DurableCallable;
import dev.pawl.Outcome;
import dev.pawl.RetryPolicy;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class RetryTest extends RuntimeFixture {
    private static final RetryPolicy TOMORROW = RetryPolicy.attempts(3).withBackoff(NEVER, 1, NEVER);

    @Test
    void callIsRetriedUntilItSucceedsAndKnowsItsAttempt() throws Exception {
        DurableCallable<Integer> flaky = DurableCallable.of("flaky", Integer.class, () -> {
                    int attempt = CallInfo.current().attempt();
                    effects.add("attempt " + attempt);
                    if (attempt < 3) {
                        throw new IOException("busy");
                    }
                    return attempt;
                })
                .withRetryPolicy(quickRetries(5));

        assertThat(firstRunAndReplay(ctx -> ctx.durableExecute(flaky))).containsExactly(3, 3);
        assertThat(effects.all()).containsExactly("attempt 1", "attempt 2", "attempt 3");
    }

    @Test
    void eachGatheredCallHasItsOwnBudget() throws Exception {
        List<Outcome<String>> outcomes = run(ctx -> ctx.await(ctx.gather(List.of(
                ctx.durableExecuteAsync(failing("a", quickRetries(3))),
                ctx.durableExecuteAsync(failing("b", quickRetries(3)))))));

        assertThat(describe(outcomes)).containsExactly("IOException", "IOException");
        assertThat(effects.all()).containsExactlyInAnyOrder("a", "a", "a", "b", "b", "b");
    }

    @Test
    void failureThatThePredicateRejectsIsNotRetried() throws Exception {
        RetryPolicy policy = quickRetries(3).withRetryIf(SQLException.class::isInstance);

        Exception failure = run(ctx -> thrownBy(() -> ctx.durableExecute(failing("pay", policy))));
        assertThat(failure).isInstanceOf(IOException.class);
        assertThat(effects.all()).containsExactly("pay");
    }

    @Test
    void predicateThatThrowsDoesNotRepeatTheCall() throws Exception {
        RetryPolicy policy = quickRetries(3).withRetryIf(failure -> {
            throw new IllegalStateException("a bug in the predicate");
        });

        assertThat(start(ctx -> ctx.durableExecute(failing("pay", policy))).failure())
                .isInstanceOf(Exception.class);
        assertThat(effects.all()).containsExactly("pay");
    }

    @Test
    void timedOutAttemptsAreRetried() throws Exception {
        DurableCallable<String> pay = effects.stuck("pay")
                .withTimeout(Duration.ofMillis(10))
                .withRetryPolicy(quickRetries(3).withRetryIf(CallTimeoutException.class::isInstance));

        Exception failure = run(ctx -> thrownBy(() -> ctx.durableExecute(pay)));
        assertThat(failure).hasCauseInstanceOf(CallTimeoutException.class);
        assertThat(runtime.stats().started()).isEqualTo(3);
    }

    @Test
    void backOffGrowsByItsMultiplier() throws Exception {
        List<Instant> starts = new CopyOnWriteArrayList<>();
        DurableCallable<Void> call = DurableCallable.ofVoid("call", () -> {
                    starts.add(Instant.now());
                    throw new IOException();
                })
                .withRetryPolicy(RetryPolicy.attempts(3)
                        .withBackoff(Duration.ofMillis(20), 4, NEVER)
                        .withJitter(0));

        run(ctx -> thrownBy(() -> ctx.durableExecute(call)));

        // Deadlines are whole milliseconds.
        assertThat(Duration.between(starts.get(0), starts.get(1))).isGreaterThan(Duration.ofMillis(19));
        assertThat(Duration.between(starts.get(1), starts.get(2))).isGreaterThan(Duration.ofMillis(79));
    }

    @Test
    void backOffStopsGrowingAtItsMaximum() throws Exception {
        RetryPolicy policy = RetryPolicy.attempts(4).withBackoff(Duration.ofMillis(1), 1e9, Duration.ofMillis(2));

        run(ctx -> thrownBy(() -> ctx.durableExecute(failing("pay", policy))));

        assertThat(effects.count("pay")).isEqualTo(4);
    }

    @Test
    void delayFromTheFailureReplacesTheBackOff() throws Exception {
        RetryPolicy policy = TOMORROW.withDelayFrom(failure -> Optional.of(BRIEF));
        Instant before = Instant.now();

        run(ctx -> thrownBy(() -> ctx.durableExecute(failing("pay", policy))));

        assertThat(effects.count("pay")).isEqualTo(3);
        assertThat(Instant.now()).isAfter(before.plus(BRIEF));
    }

    @Test
    void backOffHoldsNoWorker() throws Exception {
        options.maxWorkers(1);
        start(ctx -> ctx.await(ctx.gather(List.of(
                ctx.durableExecuteAsync(failing("backs off", TOMORROW)),
                ctx.durableExecuteAsync(effects.call("next"))))));

        untilWaitingOn("backs off");

        assertThat(effects.all()).containsExactly("backs off", "next");
        assertThat(runtime.stats().inFlight()).isZero();
    }

    @Test
    void restartDoesNotCutABackOffShort() throws Exception {
        start(ctx -> ctx.durableExecute(failing("pay", TOMORROW)));
        untilWaitingOn("pay");

        start(ctx -> ctx.durableExecute(failing("pay", quickRetries(3))));
        untilWaitingOn("pay");
        untilPast(Instant.now().plus(BRIEF));

        assertThat(effects.all()).containsExactly("pay");
    }

    @Test
    void restartDoesNotResetTheBudget() throws Exception {
        cutOff("pay");

        run(ctx -> thrownBy(() -> ctx.durableExecute(failing("pay", quickRetries(3)))));

        assertThat(effects.count("pay")).isEqualTo(3);
    }

    @Test
    void policyRefusesNonsense() {
        assertThatIllegalArgumentException().isThrownBy(() -> RetryPolicy.attempts(0));
        assertThatIllegalArgumentException().isThrownBy(() -> TOMORROW.withJitter(Double.NaN));
        assertThatIllegalArgumentException().isThrownBy(() -> TOMORROW.withBackoff(BRIEF, 0.5, NEVER));
        assertThatIllegalArgumentException().isThrownBy(() -> TOMORROW.withBackoff(NEVER, 2, BRIEF));
    }

    private DurableCallable<String> failing(String id, RetryPolicy policy) {
        return effects.failing(id, new IOException("busy")).withRetryPolicy(policy);
    }
}
