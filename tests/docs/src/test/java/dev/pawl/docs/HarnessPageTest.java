package dev.pawl.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.pawl.Action;
import dev.pawl.CallInfo;
import dev.pawl.DurableCallable;
import dev.pawl.DurableRuntime;
import dev.pawl.Verdict;
import dev.pawl.junit.CrashTest;
import dev.pawl.junit.Ledger;
import dev.pawl.junit.Recovery;
import dev.pawl.junit.ReplayCheck;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Runs the code in {@code docs/testing.md}. */
class HarnessPageTest {
    @TestFactory
    Stream<DynamicTest> chargesOnce() {
        return CrashTest.inProcess(ledger -> checkout(ledger), "42.00")
                .cases(run -> assertEquals(1, run.ledger().count("charge")));
    }

    static Action<String, String> checkout(Ledger bank) {
        return Action.of("checkout", String.class, String.class, (ctx, amount) -> {
            return ctx.durableExecute(DurableCallable.of("pay", String.class, () -> {
                return bank.recordOnce("charge", CallInfo.current().idempotencyKey(), amount);
            }));
        });
    }

    @Nested
    class AsAnExtension {
        @RegisterExtension
        static final CrashTest<String> CRASHES = CrashTest.inProcess(ledger -> checkout(ledger), "42.00");

        @TestTemplate
        void chargesOnce(Recovery<String> run) {
            assertEquals(1, run.ledger().count("charge"));
        }
    }

    @TestFactory
    Stream<DynamicTest> chargesOnceAtABankThatDoesNotDeduplicate() {
        return CrashTest.inProcess(
                        bank -> Action.of("checkout", String.class, String.class, (ctx, amount) -> {
                            return ctx.durableExecute(pay(bank, amount));
                        }),
                        "42.00")
                .cases(run -> assertEquals(1, run.ledger().count("charge")));
    }

    private static DurableCallable<String> pay(Ledger bank, String amount) {
        return DurableCallable.of("pay", String.class, () -> {
                    CallInfo call = CallInfo.current();
                    return bank.recordAttempt("charge", call.idempotencyKey(), call.attempt(), amount);
                })
                .withReconciler(() -> {
                    CallInfo call = CallInfo.current();
                    return bank.settle("charge", call.idempotencyKey(), call.attempt())
                            .orElseThrow(Verdict::neverHappened);
                });
    }

    @Test
    void unchangedCodeReplaysItsJournal(@TempDir Path oldJournal) throws Exception {
        Action<String, String> checkout = Action.of(
                "checkout",
                String.class,
                String.class,
                (ctx, amount) -> ctx.durableExecute(DurableCallable.of("pay", String.class, () -> amount)));
        try (DurableRuntime runtime = DurableRuntime.open(oldJournal, checkout)) {
            assertEquals("42.00", runtime.submit(checkout, "1", "42.00").get());
        }

        ReplayCheck.run(oldJournal, checkout).assertMatches();
    }
}
