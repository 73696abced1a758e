package dev.pawl.crash;

import static dev.pawl.crash.Child.count;
import static dev.pawl.crash.Child.crash;
import static dev.pawl.crash.Child.crashOnFirst;
import static dev.pawl.crash.Child.effect;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.Action;
import dev.pawl.CallInfo;
import dev.pawl.DurableCallable;
import dev.pawl.DurableRuntime;
import dev.pawl.Verdict;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReconcilerRecoveryTest extends CrashFixture {
    @Test
    void killAfterEachEffectAndBeforeItsRecordRepeatsNone() throws Exception {
        // Each kill costs a JVM, and recovery is the same on every JDK, so only one of them runs the long series.
        int payments = Runtime.version().feature() == 21 ? 30 : 3;
        Action.Body<String, String> body = (ctx, input) -> {
            for (int i = 0; i < payments; i++) {
                ctx.durableExecute(DurableCallable.of("pay-" + i, String.class, () -> pay() + crash())
                        .withReconciler(ReconcilerRecoveryTest::lookUp));
            }
            return "paid";
        };

        for (int i = 0; i < payments; i++) {
            runUntilKilled(body);
        }

        assertThat(finish(body)).isEqualTo("paid");
        assertThat(ledger.all()).hasSize(payments).doesNotHaveDuplicates();
    }

    @Test
    void killBeforeTheEffectAndAnotherInTheReconcilerLeaveOneEffect() throws Exception {
        Action.Body<String, String> body =
                (ctx, input) -> ctx.durableExecute(DurableCallable.of("pay", String.class, () -> {
                            crashOnFirst("connect");
                            return pay();
                        })
                        .withReconciler(() -> {
                            crashOnFirst("look up");
                            return lookUp();
                        }));

        runUntilKilled(body);
        runUntilKilled(body);
        String key = finish(body);

        assertThat(ledger.all()).containsExactly("connect", "look up", "look up", "connect", key);
    }

    @Test
    void killsAtArbitraryInstantsOfConcurrentActionsRepeatAndLoseNoEffect() throws Exception {
        int orders = 40;
        int callsPerOrder = 25;
        Program shop = journal -> {
            Action<String, Void> order = Action.ofVoid("order", String.class, (ctx, input) -> {
                for (int i = 0; i < callsPerOrder; i++) {
                    ctx.durableExecute(DurableCallable.of("pay-" + i, String.class, ReconcilerRecoveryTest::pay)
                            .withReconciler(ReconcilerRecoveryTest::lookUp));
                }
            });
            try (DurableRuntime runtime = Child.open(journal, order)) {
                CompletableFuture.allOf(IntStream.range(0, orders)
                                .mapToObj(i -> runtime.submit(order, "order-" + i, ""))
                                .toArray(CompletableFuture<?>[]::new))
                        .get();
                return "done";
            }
        };

        for (int threshold : new int[] {1, 250, 500, 750}) {
            // Should the child outrun the test, it must still be there to be killed.
            try (ChildJvm child = new ChildJvm(workspace, journal -> shop.run(journal) + Child.hang())) {
                child.until(threshold + " payments are made", () -> ledger.all().size() >= threshold);
                child.kill();
            }
        }

        assertThat(resultOf(shop)).isEqualTo("done");
        assertThat(ledger.all()).hasSize(orders * callsPerOrder).doesNotHaveDuplicates();
    }

    /** The ledger does not deduplicate, so a repeated call shows. */
    private static String pay() throws IOException {
        return effect(CallInfo.current().idempotencyKey());
    }

    private static String lookUp() throws IOException, Verdict {
        String key = CallInfo.current().idempotencyKey();
        if (count(key) == 0) {
            throw Verdict.neverHappened();
        }
        return key;
    }
}
