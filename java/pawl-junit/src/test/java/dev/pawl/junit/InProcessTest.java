package dev.pawl.junit;

import static dev.pawl.junit.Payments.action;
import static dev.pawl.junit.Payments.keyed;
import static dev.pawl.junit.Payments.unprotected;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.DurableCallable;
import dev.pawl.UnknownOutcomeException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The harness fails broken actions, passes corrected ones, and says where. */
class InProcessTest {
    private static final CrashTest<String> UNPROTECTED = CrashTest.inProcess(new Payments.Unprotected(), "order");
    private static final CrashTest<String> RECONCILED = CrashTest.inProcess(new Payments.Reconciled(), "order");
    private static final CrashTest<String> KEYED =
            CrashTest.inProcess(bank -> action((ctx, order) -> ctx.durableExecute(keyed(bank, "pay"))), "order");

    @Test
    void paymentWithNeitherReconcilerNorKeyFailsWhereItsEffectIsUnrecorded() {
        Results results = Results.of(UNPROTECTED, Payments::chargedOnce);

        assertThat(results.failures).containsOnlyKeys("after-effect:pay@1", "before-outcome:pay@1");
        assertThat(results.failures.get("after-effect:pay@1"))
                .startsWith("Case after-effect:pay@1 (in process): [charges]")
                .contains("Journal:\n  \"pay\" call: succeeded, attempts: 2 [Started > Crashed > Started > Succeeded]")
                .contains("Ledger:\n  charge \"42.00\"\n  -- after-effect:pay@1 --\n  charge \"42.00\"\n")
                .contains("PAWL_CASE=after-effect:pay@1 ");
    }

    @Test
    void paymentWithIdempotencyKeyPasses() {
        assertThat(Results.of(KEYED, Payments::chargedOnce).allPassed()).hasSize(8);
    }

    @Test
    void paymentWithReconcilerPassesAtEveryPoint() {
        assertThat(Results.of(RECONCILED, Payments::chargedOnce).allPassed())
                .containsExactly(
                        "no-crash",
                        "before-start:pay@1",
                        "after-start:pay@1",
                        "after-start:pay@1+in-reconciler:pay@1",
                        "after-effect:pay@1",
                        "after-effect:pay@1+in-reconciler:pay@1",
                        "lost-reply:pay@1",
                        "lost-reply:pay@1+in-reconciler:pay@1",
                        "before-outcome:pay@1",
                        "before-outcome:pay@1+in-reconciler:pay@1",
                        "after-outcome:pay@1",
                        "before-end",
                        "after-end");
    }

    @Test
    void idFromRandomNumberFailsEvenWithoutAssertions() {
        Results results = Results.of(CrashTest.inProcess(new Payments.RandomId(), "order"));

        assertThat(results.failures)
                .containsKeys("after-start:generated~1@1", "after-outcome:generated~1@1", "before-end")
                .doesNotContainKeys("no-crash", "before-start:generated~1@1", "after-end");
        assertThat(results.failures.values())
                .allSatisfy(message -> assertThat(message).contains("did not come back to \"pay-", "random number"));
    }

    @Test
    void idFromRecordedUuidPasses() {
        Results results =
                Results.of(CrashTest.inProcess(new Payments.RecordedRandomId(), "order"), Payments::chargedOnce);

        assertThat(results.allPassed()).contains("after-outcome:nonce", "after-effect:generated~1@1");
    }

    @Test
    void secondCrashStrikesAtEveryPointOfRecovery() {
        CrashTest<String> twice = RECONCILED.maxCrashes(2).points(point -> !point.endsWith("end"));

        assertThat(Results.of(twice, Payments::chargedOnce).allPassed())
                .contains(
                        "after-start:pay@1+before-ask:pay@1",
                        "after-start:pay@1+after-verdict:pay@1",
                        "after-start:pay@1+after-effect:pay@2",
                        "after-start:pay@1+lost-reply:pay@2",
                        "lost-reply:pay@1+before-doubt:pay@1",
                        "before-start:pay@1+before-start:pay@1");
    }

    @Test
    void reconcilerWithRepeatableEffectFailsOnlyInsideIt() {
        ActionFactory<String, String> factory = bank -> action((ctx, order) -> ctx.durableExecute(
                keyed(bank, "pay").withReconciler(() -> bank.record("enquiry-fee", Payments.AMOUNT))));
        CrashTest<String> test = CrashTest.inProcess(factory, "order").points(point -> point.matches(".*(ect|ler):.*"));

        Results results = Results.of(
                test, run -> assertThat(run.ledger().count("enquiry-fee")).isLessThan(2));

        assertThat(results.failures).containsOnlyKeys("after-effect:pay@1+in-reconciler:pay@1");
    }

    @Test
    void settingSelectsOneCase() {
        Results results = Results.selecting("after-effect:pay@1", () -> Results.of(UNPROTECTED, Payments::chargedOnce));

        assertThat(results.names).containsExactly("after-effect:pay@1");
        assertThat(results.failures).hasSize(1);
    }

    @Test
    void settingSelectsCaseWithSeedAndSecondCrash() {
        String name = "seed--7+after-start:pay@1+after-effect:pay@2";

        Results results = Results.selecting(
                name,
                () -> Results.of(
                        UNPROTECTED,
                        run -> assertThat(run.ledger().count("charge")).isEqualTo(2)));

        assertThat(results.allPassed()).containsExactly(name);
    }

    @Test
    void settingThatNamesNoCaseFailsAndListsThePoints() {
        Results results = Results.selecting("after-efect:pay@1", () -> Results.of(KEYED));

        assertThat(results.failures.get("after-efect:pay@1")).contains("never came to", "after-effect:pay@1");
    }

    @Test
    void namesNeedNoQuoting() {
        ActionFactory<String, String> factory =
                bank -> action((ctx, order) -> ctx.durableExecute(keyed(bank, "pay é+$")));
        String name = "after-effect:pay%20%C3%A9%2B%24@1";

        Results results = Results.selecting(name, () -> Results.of(CrashTest.inProcess(factory, "order")));

        assertThat(results.allPassed()).containsExactly(name);
    }

    @Test
    void resultThatRecoveryChangesFails() {
        ActionFactory<String, String> factory = ledger -> action((ctx, order) -> {
            AtomicInteger notReplayed = new AtomicInteger();
            ctx.durableExecute(DurableCallable.ofVoid("count", notReplayed::incrementAndGet));
            return "counted " + notReplayed;
        });

        Results results = Results.of(CrashTest.inProcess(factory, "order"));

        assertThat(results.failures).containsOnlyKeys("after-outcome:count@1", "before-end");
        assertThat(results.failures.get("before-end"))
                .contains("returned \"counted 0\", but a run without a crash returned \"counted 1\"");
    }

    @Test
    void atMostOncePaymentEndsUnknownAndIsListed() {
        ActionFactory<String, String> factory = bank -> action(
                (ctx, order) -> ctx.durableExecute(unprotected(bank, "pay").withAtMostOnce()));
        CrashTest<String> test = CrashTest.inProcess(factory, "order").points("after-effect:pay@1"::equals);

        assertThat(Results.of(test).failures.get("after-effect:pay@1")).contains("UnknownOutcomeException");
        Results.of(test.anyOutcome(), run -> {
                    boolean crashed = !run.name().equals("no-crash");
                    Payments.chargedOnce(run);
                    assertThat(run.outcome().getError() instanceof UnknownOutcomeException)
                            .isEqualTo(crashed);
                    assertThat(run.unknownCalls()).isEqualTo(crashed ? List.of("pay") : List.of());
                })
                .allPassed();
    }

    @Test
    void uncoveredReplyIsLostOnlyOnRequest() {
        Results results = Results.of(KEYED.loseEveryReply().points(point -> point.startsWith("lost-reply")));

        assertThat(results.failures).containsOnlyKeys("lost-reply:pay@1");
        assertThat(results.failures.get("lost-reply:pay@1")).contains(IOException.class.getName());
    }
}
