package dev.pawl.junit;

import static dev.pawl.junit.Payments.action;
import static dev.pawl.junit.Payments.attempt;
import static dev.pawl.junit.Payments.key;
import static dev.pawl.junit.Payments.keyed;
import static dev.pawl.junit.Payments.reconciled;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.ActionCancelledException;
import dev.pawl.CallTimeoutException;
import dev.pawl.DurableCallable;
import dev.pawl.DurableFuture;
import dev.pawl.Outcome;
import dev.pawl.RetryPolicy;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Pawl's own retries, sleeps, races, signals and cancellation, at every crash point. */
class LongRunningTest {
    private static final RetryPolicy HOURLY =
            RetryPolicy.attempts(3).withBackoff(ofHours(1), 2, ofDays(1)).withJitter(0);

    @TestFactory
    Stream<DynamicTest> retryWaitsAsLongAsTheFailureAsks() {
        RetryPolicy policy = RetryPolicy.attempts(5).withDelayFrom(failure -> Optional.of(ofHours(1)));
        ActionFactory<String, String> factory =
                ledger -> action((ctx, in) -> ctx.durableExecute(DurableCallable.of("pay", String.class, () -> {
                            if (ledger.count("refusal") == 0) {
                                throw new IllegalStateException(ledger.record("refusal", "429"));
                            }
                            return ledger.recordOnce("charge", key(), in);
                        })
                        .withRetryPolicy(policy)));
        return CrashTest.inProcess(factory, "in").cases(run -> {
            Payments.chargedOnce(run);
            // A crash that takes the refusal with it also takes its delay, and a lost reply is a second failure.
            boolean refusalLost = run.name().matches("(after-effect|before-outcome):pay@1");
            assertThat(run.elapsed())
                    .isEqualTo(ofHours(refusalLost ? 0 : run.name().startsWith("lost-reply") ? 2 : 1));
        });
    }

    @TestFactory
    Stream<DynamicTest> crashDoesNotResetTheBudgetOfAttempts() {
        ActionFactory<String, String> factory =
                ledger -> action((ctx, in) -> ctx.durableExecute(DurableCallable.<String>of("pay", String.class, () -> {
                            throw new IllegalStateException(ledger.record("attempt", String.valueOf(attempt())));
                        })
                        .withRetryPolicy(HOURLY)));
        return CrashTest.inProcess(factory, "in").expectFailure(Exception.class).cases(run -> {
            assertThat(run.ledger().values("attempt"))
                    .hasSize(run.name().startsWith("after-start") ? 2 : 3)
                    .doesNotHaveDuplicates()
                    .isSubsetOf("1", "2", "3");
            assertThat(run.elapsed()).isBetween(ofHours(1), ofHours(3));
        });
    }

    @TestFactory
    Stream<DynamicTest> reconcilerThatCannotTellIsAskedAgain() {
        ActionFactory<String, String> factory =
                ledger -> action((ctx, in) -> ctx.durableExecute(DurableCallable.<String>of("pay", String.class, () -> {
                            throw new IOException(ledger.recordOnce("charge", key(), in));
                        })
                        .withReconciler(() -> {
                            if (ledger.count("outage") == 0) {
                                throw new IOException(ledger.record("outage", "503"));
                            }
                            return ledger.recordOnce("charge", key(), in);
                        })));
        return CrashTest.inProcess(factory, "in").cases(Payments::chargedOnce);
    }

    @TestFactory
    Stream<DynamicTest> sleepEndsOnTimeAndTheClockIsStable() {
        ActionFactory<String, String> factory = ledger -> action((ctx, in) -> {
            Instant before = ctx.now("before");
            ctx.sleep("month", ofDays(30)).await();
            return Duration.between(before, ctx.now("after")).toString();
        });
        return CrashTest.inProcess(factory, "in").cases(run -> {
            assertThat(run.result()).isEqualTo(ofDays(30).toString());
            assertThat(run.elapsed()).isEqualTo(ofDays(30));
        });
    }

    @TestFactory
    Stream<DynamicTest> signalThatLostARaceIsAwaitedAgain() {
        ActionFactory<String, String> factory = ledger -> action((ctx, in) -> {
            DurableFuture<String> approval = ctx.signal("approval", String.class);
            DurableFuture<Void> reminder = ctx.sleep("reminder", ofDays(1));
            if (ctx.race("in-time", List.of(approval, reminder)).winner().equals(reminder)) {
                ctx.durableExecute(keyed(ledger, "late-fee"));
            }
            return approval.await();
        });
        return CrashTest.inProcess(factory, "in")
                .signal("approval", "yes", ofDays(3))
                .cases(run -> {
                    Payments.chargedOnce(run);
                    assertThat(run.result()).isEqualTo("yes");
                    assertThat(run.elapsed()).isEqualTo(ofDays(3));
                });
    }

    @TestFactory
    Stream<DynamicTest> signalsComeEarlyOnTimeOrNever() {
        ActionFactory<String, String> factory = ledger -> action((ctx, in) -> {
            ctx.sleep("hour", ofHours(1)).await();
            List<Outcome<String>> answers = ctx.gather(List.of(
                            ctx.signal("early", String.class),
                            ctx.signal("awaited", String.class, ofDays(1)),
                            ctx.signal("never", String.class, ofHours(1))))
                    .await();
            return answers.get(0).getValue()
                    + answers.get(1).getValue()
                    + (answers.get(2).getError() instanceof CallTimeoutException);
        });
        return CrashTest.inProcess(factory, "in")
                .signal("early", "a", Duration.ZERO)
                .signal("awaited", "b")
                .cases(run -> {
                    assertThat(run.result()).isEqualTo("abtrue");
                    assertThat(run.elapsed()).isEqualTo(ofHours(2));
                });
    }

    @TestFactory
    Stream<DynamicTest> raceKeepsItsWinnerAndSettlesItsLoser() {
        ActionFactory<String, String> factory = ledger -> action((ctx, in) -> {
            DurableFuture<String> first = ctx.durableExecuteAsync(DurableCallable.of("a", String.class, () -> "a"));
            DurableFuture<String> second = ctx.durableExecuteAsync(reconciled(ledger, "b"));
            String winner = ctx.race("race", List.of(first, second)).await();
            ctx.durableExecute(DurableCallable.ofVoid("tell", () -> ledger.record("told", winner)));
            return winner;
        });
        return CrashTest.inProcess(factory, "in").anyOutcome().cases(run -> {
            assertThat(run.ledger().values("told")).containsOnly(run.result());
            assertThat(run.ledger().count("charge")).isLessThan(2);
            assertThat(run.unknownCalls()).doesNotContain("b");
        });
    }

    @TestFactory
    Stream<DynamicTest> callThatTimesOutIsReconciled() {
        ActionFactory<String, String> factory = ledger -> action((ctx, in) -> {
            DurableCallable<String> pay = reconciled(ledger, "pay");
            return ctx.durableExecute(DurableCallable.<String>of("pay", String.class, () -> {
                        pay.call();
                        return ledger.hang();
                    })
                    .withReconciler(pay.reconciler())
                    .withTimeout(ofHours(1)));
        });
        return CrashTest.inProcess(factory, "in").cases(Payments::chargedOnce);
    }

    @TestFactory
    Stream<DynamicTest> timedGatherKeepsTheOutcomesThatItHas() {
        ActionFactory<String, String> factory = ledger -> action((ctx, in) -> {
            DurableCallable<String> quick = DurableCallable.ofAsync("quick", String.class, () -> {
                String key = key();
                return CompletableFuture.supplyAsync(() -> ledger.recordOnce("charge", key, in));
            });
            DurableCallable<String> slow = DurableCallable.of("slow", String.class, ledger::hang);
            List<Outcome<String>> outcomes = ctx.gather(
                            "both", List.of(ctx.durableExecuteAsync(quick), ctx.durableExecuteAsync(slow)), ofHours(1))
                    .await();
            return outcomes.get(0).getValue();
        });
        return CrashTest.inProcess(factory, "in").cases(run -> {
            Payments.chargedOnce(run);
            assertThat(run.result()).isEqualTo("in");
            assertThat(run.unknownCalls()).containsExactly("slow");
            assertThat(run.elapsed()).isEqualTo(ofHours(1));
        });
    }

    @TestFactory
    Stream<DynamicTest> cancellationDuringASleepIsCompensated() {
        return cancelledAt("delivery", 1);
    }

    @TestFactory
    Stream<DynamicTest> cancellationDuringACallIsCompensatedIfItHadItsEffect() {
        return cancelledAt("pay", 0);
    }

    private static Stream<DynamicTest> cancelledAt(String id, int leastCharges) {
        ActionFactory<String, String> factory = ledger -> action((ctx, in) -> {
            DurableFuture<String> pay = ctx.durableExecuteAsync(reconciled(ledger, "pay"));
            try {
                pay.await();
                ctx.sleep("delivery", ofDays(2)).await();
                return "delivered";
            } catch (ActionCancelledException e) {
                if (ctx.gather(List.of(pay)).await().get(0).isSuccess()) {
                    ctx.durableExecute(DurableCallable.ofVoid("refund", () -> ledger.recordOnce("refund", key(), in)));
                }
                throw e;
            }
        });
        return CrashTest.inProcess(factory, "in")
                .cancelAt(id)
                .expectFailure(ActionCancelledException.class)
                .cases(run -> assertThat(run.ledger().count("charge"))
                        .isBetween(run.name().equals("no-crash") ? 1 : leastCharges, 1)
                        .isEqualTo(run.ledger().count("refund")));
    }
}
