package dev.pawl.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.CallInfo;
import dev.pawl.DurableCallable;
import dev.pawl.flink.kit.Order;
import dev.pawl.junit.CrashTest;
import dev.pawl.junit.Ledger;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** A keyed action outside Flink, under the crash harness. */
class HarnessTest {
    private static final StateSpec<Long> BALANCE =
            StateSpec.of("balance", Long.class).withTtl(Duration.ofDays(1));
    private static final StateSpec<String> HOLD = StateSpec.of("hold", String.class);
    private static final OutputTag<Order> AUDIT = new OutputTag<>("audit", Types.POJO(Order.class));

    @TestFactory
    Stream<DynamicTest> aKeyedActionHasTheSameEffectsWhereverItCrashes() {
        CrashTest<KeyedResult<String>> test = CrashTest.inProcess(
                ledger -> refund(ledger).asAction("account", OptionalLong.of(7), Map.of(BALANCE, 100L, HOLD, "review")),
                Order.of("account", "refund", 80));
        return test.signal("approval", "alice").cases(recovery -> {
            KeyedResult<String> result = recovery.result();
            assertThat(recovery.ledger().values("pay")).containsExactly("80 to account");
            assertThat(result.outputs()).containsExactly("approval needed", "paid at 7 by alice");
            assertThat(result.outputs(AUDIT))
                    .singleElement()
                    .extracting(order -> order.id)
                    .isEqualTo("refund");
            assertThat(result.get(BALANCE)).isEqualTo(20);
            assertThat(result.get(HOLD)).isNull();
        });
    }

    private static KeyedAction<String, Order, String> refund(Ledger ledger) {
        return KeyedAction.of("refund", Order.class, String.class, (ctx, order) -> {
            ctx.set(BALANCE, ctx.get(BALANCE) - order.amount);
            ctx.set(HOLD, null);
            ctx.emit(AUDIT, order);
            ctx.emitNow("ask", "approval needed");
            String approver = ctx.await(ctx.signal("approval", String.class));
            String payment = order.amount + " to " + ctx.key();
            ctx.durableExecute(DurableCallable.of(
                    "pay",
                    String.class,
                    () -> ledger.recordOnce("pay", CallInfo.current().idempotencyKey(), payment)));
            ctx.emit("paid at " + ctx.timestamp().getAsLong() + " by " + approver);
        });
    }
}
