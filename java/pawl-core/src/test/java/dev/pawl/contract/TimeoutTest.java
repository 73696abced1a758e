package dev.pawl.contract;

import static dev.pawl.contract.Calls.describe;
import static dev.pawl.contract.Calls.quickRetries;
import static dev.pawl.contract.Calls.thrownBy;
import static dev.pawl.contract.Waiting.get;
import static dev.pawl.contract.Waiting.until;
import static dev.pawl.contract.Waiting.untilPast;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.Action;
import dev.pawl.CallTimeoutException;
import dev.pawl.DurableCallable;
import dev.pawl.DurableFuture;
import dev.pawl.Outcome;
import dev.pawl.Submission;
import dev.pawl.UnknownOutcomeException;
import dev.pawl.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class TimeoutTest extends RuntimeFixture {
    @Test
    void timeoutInterruptsTheCallAndIsRecordedAsUnknown() throws Exception {
        DurableCallable<String> pay = effects.stuck("pay").withTimeout(BRIEF);
        Script<Exception> script = ctx -> thrownBy(() -> ctx.durableExecute(pay));

        Exception first = runAndHold(script);
        until("the worker is back", () -> runtime.stats().inFlight() == 0);
        Exception replayed = run(script);

        assertThat(List.of(first, replayed))
                .allSatisfy(seen -> assertThat(seen)
                        .isInstanceOf(UnknownOutcomeException.class)
                        .cause()
                        .isInstanceOfSatisfying(
                                CallTimeoutException.class,
                                timeout -> assertThat(timeout.started()).isTrue()));
        assertThat(runtime.stats().started()).isZero();
    }

    @Test
    void timedOutCallThatNeverHappenedIsAPlainTimeout() throws Exception {
        options.reconcilerPolicy(quickRetries(1000));
        DurableCallable<String> pay = effects.stuck("pay").withTimeout(BRIEF).withReconciler(() -> {
            throw Verdict.neverHappened();
        });

        Exception failure = run(ctx -> thrownBy(() -> ctx.durableExecute(pay)));
        assertThat(failure).isInstanceOf(CallTimeoutException.class);
    }

    @Test
    void timedOutCallGetsTheValueThatItsReconcilerFinds() throws Exception {
        options.reconcilerPolicy(quickRetries(1000));
        DurableCallable<String> pay = effects.stuck("pay").withTimeout(BRIEF).withReconciler(() -> "found");

        String result = run(ctx -> ctx.durableExecute(pay));
        assertThat(result).isEqualTo("found");
    }

    @Test
    void reconcilerThatHangsIsTimedOutToo() throws Exception {
        options.reconcilerPolicy(quickRetries(2));
        DurableCallable<String> pay = effects.stuck("pay").withTimeout(BRIEF).withReconciler(Waiting::forever);

        Exception failure = run(ctx -> thrownBy(() -> ctx.durableExecute(pay)));
        assertThat(failure).isInstanceOf(UnknownOutcomeException.class);
    }

    @Test
    void lateResultNeverReplacesTheTimeout() throws Exception {
        DurableCallable<String> late = DurableCallable.of("pay", String.class, () -> {
                    gate.passDespiteInterrupts();
                    return "late";
                })
                .withTimeout(BRIEF);
        Script<Exception> script = ctx -> thrownBy(() -> ctx.durableExecute(late));
        runAndHold(script);

        gate.open();
        until("the late result has arrived", () -> runtime.stats().inFlight() == 0);

        assertThat(run(script)).hasCauseInstanceOf(CallTimeoutException.class);
    }

    @Test
    void timeoutAndResultThatArriveTogetherGiveOneOutcomeThatReplays() throws Exception {
        List<List<Object>> runs = firstRunAndReplay(ctx -> {
            List<DurableFuture<String>> handles = new ArrayList<>();
            for (int i = 0; i < 60; i++) {
                long nanos = Duration.ofMillis(7).toNanos() + i * 100_000L;
                handles.add(ctx.durableExecuteAsync(DurableCallable.of("call-" + i, String.class, () -> {
                            LockSupport.parkNanos(nanos);
                            return "in time";
                        })
                        .withTimeout(Duration.ofMillis(10))));
            }
            return describe(ctx.gather(handles, 10).await());
        });

        assertThat(runs.get(0)).isSubsetOf("in time", "UnknownOutcomeException").isEqualTo(runs.get(1));
        assertThat(runtime.stats().started()).isZero();
    }

    @Test
    void timeSpentWaitingForAWorkerDoesNotCount() throws Exception {
        options.maxWorkers(1);
        Started<List<Outcome<String>>> started = start(ctx -> ctx.await(ctx.gather(List.of(
                ctx.durableExecuteAsync(effects.gated("busy", gate)),
                ctx.durableExecuteAsync(effects.stuck("queued").withTimeout(BRIEF))))));
        effects.await("busy");
        untilPast(Instant.now().plus(BRIEF.multipliedBy(2)));

        assertThat(status().waitingOn()).containsExactly("busy", "queued");
        gate.open();
        assertThat(describe(started.result())).containsExactly("busy", "UnknownOutcomeException");
    }

    @Test
    void callThatFinishesInTimeWhileTheDriverIsBusySucceeds() throws Exception {
        Action<Duration, Void> hog = Action.ofVoid("hog", Duration.class, (ctx, timeout) -> {
            effects.add("hog " + timeout);
            untilPast(Instant.now().plus(timeout).plus(BRIEF));
        });
        AtomicReference<Instant> returnedAt = new AtomicReference<>();
        Action<Duration, String> timed = Action.of(
                "timed",
                Duration.class,
                String.class,
                (ctx, timeout) -> ctx.durableExecute(DurableCallable.of("call", String.class, () -> {
                            Submission<Void> unused = runtime.submit(hog, timeout.toString(), timeout);
                            effects.await("hog " + timeout);
                            returnedAt.set(Instant.now());
                            return "in time";
                        })
                        .withTimeout(timeout)));
        open(hog, timed);

        // A round counts only if this machine was quick enough for the call to be well in time.
        for (Duration timeout = Duration.ofMillis(200); ; timeout = timeout.multipliedBy(2)) {
            returnedAt.set(Instant.MAX);
            Instant wellInTime = Instant.now().plus(timeout.dividedBy(4));
            String seen = get(runtime.submit(timed, timeout.toString(), timeout).exceptionally(Throwable::toString));
            if (returnedAt.get().isBefore(wellInTime)) {
                assertThat(seen).isEqualTo("in time");
                return;
            }
        }
    }

    @Test
    void gatherThatTimesOutKeepsItsOutcomesAndSaysWhichCallsHadStarted() throws Exception {
        List<List<Outcome<String>>> runs = firstRunAndReplay(ctx -> {
            // A round counts only if this machine was quick enough to reach the second call before the deadline.
            for (long millis = 100; ; millis *= 2) {
                List<DurableFuture<String>> handles = List.of(
                        ctx.durableExecuteAsync(DurableCallable.of("done-" + millis, String.class, () -> "done")),
                        ctx.durableExecuteAsync(effects.stuck("stuck-" + millis)),
                        ctx.durableExecuteAsync(effects.call("queued-" + millis)));
                List<Outcome<String>> outcomes = ctx.gather("quotes-" + millis, handles, 1, Duration.ofMillis(millis))
                        .await();
                if (effects.count("stuck-" + millis) > 0) {
                    effects.await("stuck-" + millis + " interrupted");
                    return outcomes;
                }
            }
        });

        assertThat(runs).allSatisfy(outcomes -> {
            assertThat(describe(outcomes)).containsExactly("done", "UnknownOutcomeException", "CallTimeoutException");
            assertThat(((CallTimeoutException) outcomes.get(1).getError().getCause()).started())
                    .isTrue();
            assertThat(((CallTimeoutException) outcomes.get(2).getError()).started())
                    .isFalse();
        });
        assertThat(effects.all()).noneMatch(effect -> effect.startsWith("queued"));
    }

    @Test
    void deadlineOfAGatherIsRecordedUnderItsId() throws Exception {
        Function<Duration, Script<List<Outcome<String>>>> gatherWithin =
                timeout -> ctx -> ctx.await(ctx.gather("votes", List.of(ctx.signal("vote", String.class)), timeout));
        start(gatherWithin.apply(NEVER));
        untilWaitingOn("vote");

        Started<List<Outcome<String>>> restarted = start(gatherWithin.apply(Duration.ofMillis(1)));
        untilWaitingOn("vote");
        untilPast(Instant.now().plus(BRIEF));
        signal("vote", "yes");

        assertThat(restarted.result()).containsExactly(Outcome.success("yes"));
    }
}
