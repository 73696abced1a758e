package dev.pawl.examples.flink;

import dev.pawl.CallInfo;
import dev.pawl.DurableCallable;
import dev.pawl.Verdict;
import dev.pawl.flink.KeyedAction;
import dev.pawl.flink.KeyedContext;
import dev.pawl.flink.StateSpec;
import java.time.Duration;
import java.util.Objects;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.OutputTag;

/** Pays a refund. One that takes its customer's total over the limit waits for a person's approval first. */
final class RefundAction extends KeyedAction<String, Refund, Decision> {
    static final OutputTag<Refund> TO_APPROVE = new OutputTag<>("to-approve", TypeInformation.of(Refund.class));
    static final String APPROVAL = "approval";

    private static final long serialVersionUID = 1L;
    private static final long LIMIT_CENTS = 10_000;
    private static final StateSpec<Long> REFUNDED =
            StateSpec.of("refunded", Long.class).withTtl(Duration.ofDays(30));

    RefundAction() {
        super("refund", Refund.class, Decision.class);
    }

    @Override
    public void run(KeyedContext<String, Decision> ctx, Refund refund) throws Exception {
        long before = Objects.requireNonNullElse(ctx.get(REFUNDED), 0L);
        long after = before + refund.cents();
        if (after > LIMIT_CENTS && !isApproved(ctx, refund)) {
            ctx.emit(new Decision(refund.id(), false, before));
            return;
        }
        ctx.durableExecute(pay(refund));
        ctx.set(REFUNDED, after);
        ctx.emit(new Decision(refund.id(), true, after));
    }

    /** A plain {@code emit} would hold the question back until the action ends, which it does only when answered. */
    private static boolean isApproved(KeyedContext<String, Decision> ctx, Refund refund) throws Exception {
        ctx.emitNow("ask", TO_APPROVE, refund);
        return ctx.await(ctx.signal(APPROVAL, Boolean.class));
    }

    /** "Never happened" is safe to say only because the bank refuses that attempt from then on. */
    private static DurableCallable<String> pay(Refund refund) {
        return DurableCallable.of("pay", String.class, () -> Bank.INSTANCE.pay(CallInfo.current(), refund))
                .withReconciler(() -> Bank.INSTANCE.settle(CallInfo.current()).orElseThrow(Verdict::neverHappened));
    }
}
