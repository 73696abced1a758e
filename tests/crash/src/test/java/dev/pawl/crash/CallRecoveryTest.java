package dev.pawl.crash;

import static dev.pawl.crash.Child.count;
import static dev.pawl.crash.Child.crash;
import static dev.pawl.crash.Child.crashOnFirst;
import static dev.pawl.crash.Child.effect;
import static dev.pawl.crash.Child.effectCall;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.Action;
import dev.pawl.CallInfo;
import dev.pawl.DurableCallable;
import dev.pawl.DurableFuture;
import dev.pawl.DurableRuntime;
import dev.pawl.RetryPolicy;
import dev.pawl.TypeRef;
import dev.pawl.UnknownOutcomeException;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CallRecoveryTest extends CrashFixture {
    private static final TypeRef<Map<String, List<LocalDate>>> PLAN = new TypeRef<>() {};

    @Test
    void onlyTheCallInFlightRunsAgainAndUnderTheSameKey() throws Exception {
        Action.Body<String, String> body = (ctx, input) -> String.join(
                " ",
                ctx.durableExecute(effectCall("quote")),
                ctx.durableExecute(DurableCallable.of("pay", String.class, () -> {
                    crashOnFirst(CallInfo.current().idempotencyKey());
                    return "attempt-" + CallInfo.current().attempt();
                })),
                ctx.durableExecute(effectCall("ship")));

        runUntilKilled(body);
        String key = ledger.all().get(1);

        assertThat(finish(body)).isEqualTo("quote attempt-2 ship");
        assertThat(ledger.all()).containsExactly("quote", key, key, "ship");
    }

    @Test
    void outcomeThatAnAwaitReturnedSurvivesAnImmediateHalt() throws Exception {
        Action.Body<String, String> body = (ctx, input) -> {
            boolean firstRun = count("pay") == 0;
            String paid = ctx.durableExecute(effectCall("pay"));
            if (firstRun) {
                Runtime.getRuntime().halt(Child.HALTED);
            }
            return paid;
        };
        try (ChildJvm child = new ChildJvm(workspace, Child.submitting(body, (runtime, action) -> {}))) {
            child.expectExit(Child.HALTED);
        }

        assertThat(finish(body)).isEqualTo("pay");
        assertThat(ledger.all()).containsExactly("pay");
    }

    @Test
    void partlyFinishedGatherRunsOrReconcilesOnlyWhatWasUnfinished() throws Exception {
        Action.Body<String, String> body = (ctx, input) -> {
            List<DurableCallable<String>> calls = List.of(
                    effectCall("done"),
                    DurableCallable.of("failed", String.class, () -> {
                        throw new SQLException(effect("failed"), "40001");
                    }),
                    hangsAtFirst("repeated"),
                    hangsAtFirst("reconciled").withReconciler(() -> "found"),
                    effectCall("queued").withAtMostOnce().withReconciler(() -> effect("needless reconciler")));
            List<DurableFuture<String>> handles =
                    calls.stream().map(ctx::durableExecuteAsync).collect(toList());
            return ctx.gather(handles, 2).await().stream()
                    .map(outcome -> outcome.isSuccess()
                            ? outcome.getValue()
                            : ((SQLException) outcome.getError()).getSQLState())
                    .collect(joining(" "));
        };

        // With a limit of two, these two calls start only after the first two have their outcomes.
        try (ChildJvm child = new ChildJvm(workspace, Child.submitting(body, (runtime, action) -> {}))) {
            child.until("both calls hang", () -> ledger.all().containsAll(List.of("repeated", "reconciled")));
            child.kill();
        }

        assertThat(finish(body)).isEqualTo("done 40001 repeated found queued");
        assertThat(ledger.all())
                .containsExactlyInAnyOrder("done", "failed", "repeated", "repeated", "reconciled", "queued");
    }

    @Test
    void atMostOnceCallIsNotRepeatedAndTheActionGetsItsKey() throws Exception {
        Action.Body<String, String> body = (ctx, input) -> {
            try {
                return ctx.durableExecute(DurableCallable.of(
                                "mail",
                                String.class,
                                () -> crashOnFirst(CallInfo.current().idempotencyKey()))
                        .withAtMostOnce());
            } catch (UnknownOutcomeException e) {
                return "unknown " + e.idempotencyKey();
            }
        };

        runUntilKilled(body);

        assertThat(finish(body)).isEqualTo("unknown " + ledger.all().get(0));
        assertThat(ledger.all()).hasSize(1);
    }

    @Test
    void killDuringEachOfThreeAttemptsLeavesNoFourth() throws Exception {
        Action.Body<String, String> body = (ctx, input) -> {
            try {
                return ctx.durableExecute(DurableCallable.of("pay", String.class, () -> {
                            effect("attempt " + CallInfo.current().attempt());
                            return crash();
                        })
                        .withRetryPolicy(RetryPolicy.attempts(3)));
            } catch (UnknownOutcomeException e) {
                return "gave up";
            }
        };

        for (int i = 0; i < 3; i++) {
            runUntilKilled(body);
        }

        assertThat(finish(body)).isEqualTo("gave up");
        assertThat(ledger.all()).containsExactly("attempt 1", "attempt 2", "attempt 3");
    }

    @Test
    void acceptedRequestIsResumedWithoutBeingSubmittedAgain() throws Exception {
        runUntilKilled((ctx, input) -> ctx.signal("never", String.class).await(), (runtime, action) -> {
            runtime.submit(action, "accepted", "its input").accepted().get();
            crash();
        });

        assertThat(finish(
                        (ctx, input) -> effect(input),
                        (runtime, action) -> runtime.result(action, "accepted").get()))
                .isEqualTo("input");
        assertThat(ledger.count("its input")).isEqualTo(1);
    }

    @Test
    void defaultCodecGivesANewJvmTheSameGenericTypes() throws Exception {
        Program program = journal -> {
            Action<String, String> action = Action.of("plan", String.class, String.class, (ctx, input) -> {
                Map<String, List<LocalDate>> plan = ctx.durableExecute(DurableCallable.of(
                        "plan", PLAN, () -> Map.of(effect("plan"), List.of(LocalDate.of(2024, 2, 29)))));
                return crashOnFirst(plan.get("plan").get(0).getDayOfWeek().name());
            });
            try (DurableRuntime runtime = DurableRuntime.open(journal, action)) {
                return runtime.submit(action, Child.REQUEST, "").get();
            }
        };

        runUntilKilled(program);

        assertThat(resultOf(program)).isEqualTo("THURSDAY");
        assertThat(ledger.all()).containsExactly("plan", "THURSDAY", "THURSDAY");
    }

    private static DurableCallable<String> hangsAtFirst(String id) {
        return DurableCallable.of(id, String.class, () -> {
            effect(id);
            return CallInfo.current().attempt() == 1 ? Child.hang() : id;
        });
    }
}
