package dev.pawl.command;

import dev.pawl.Action;
import dev.pawl.CallInfo;
import dev.pawl.DurableCallable;
import dev.pawl.DurableFuture;
import dev.pawl.DurableRuntime;
import dev.pawl.RetryPolicy;
import dev.pawl.RunnerContext;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;

/** Writes a journal with all that a timeline shows. Calls sleep only so that their bars have a length. */
final class Refunds {
    private static final RetryPolicy PATIENT = RetryPolicy.attempts(3).withBackoff(millis(60), 2, millis(500));

    private final Semaphore hanging = new Semaphore(0);
    private final Action<String, String> refund = Action.of("refund", String.class, String.class, this::refund);

    private Refunds() {}

    /** Order 17 is cut off in a payment that is then reconciled, and order 18 in a mail that stays unknown. */
    static void write(Path journal) throws Exception {
        Refunds refunds = new Refunds();
        Action<String, String> refund = refunds.refund;
        try (DurableRuntime runtime = DurableRuntime.open(journal, refund)) {
            for (int order = 12; order <= 19; order++) {
                var unused = runtime.submit(refund, "refund-" + order, "order-" + order);
            }
            for (int order = 12; order <= 18; order++) {
                Requests.untilWaiting(runtime, refund, "refund-" + order, "approval");
            }
            Thread.sleep(250);
            for (int order = 12; order <= 18; order++) {
                runtime.signal(refund, "refund-" + order, "approval", true);
            }
            for (int order = 12; order <= 16; order++) {
                runtime.result(refund, "refund-" + order).get();
            }
            refunds.hanging.acquire(2);
        }
        try (DurableRuntime runtime = DurableRuntime.open(journal, refund)) {
            runtime.result(refund, "refund-17").get();
            runtime.result(refund, "refund-18").exceptionally(unknown -> "").get();
        }
    }

    private String refund(RunnerContext ctx, String order) throws Exception {
        DurableCallable<String> fraudCheck = DurableCallable.of("fraud-check", String.class, () -> {
            String verdict = after(70, "clear");
            if (CallInfo.current().attempt() < 3) {
                throw new IOException("503 Service Unavailable");
            }
            return verdict;
        });
        List<DurableFuture<String>> checks = List.of(
                ctx.durableExecuteAsync(DurableCallable.of("goods", String.class, () -> after(140, "39.00"))),
                ctx.durableExecuteAsync(DurableCallable.of("postage", String.class, () -> after(220, "3.00"))),
                ctx.durableExecuteAsync(fraudCheck.withRetryPolicy(PATIENT)));
        ctx.gather(checks).await();
        ctx.signal("approval", Boolean.class).await();
        String receipt = ctx.durableExecute(
                DurableCallable.of("pay", String.class, () -> hangIf(order.equals("order-17"), "receipt-4710"))
                        .withReconciler(() -> after(150, "receipt-4711")));
        ctx.durableExecute(DurableCallable.of("mail", String.class, () -> hangIf(order.equals("order-18"), "sent"))
                .withAtMostOnce());
        return receipt;
    }

    private String hangIf(boolean hangs, String value) throws InterruptedException {
        if (hangs) {
            hanging.release();
        }
        return after(hangs ? Integer.MAX_VALUE : 90, value);
    }

    private static String after(int millis, String value) throws InterruptedException {
        Thread.sleep(millis);
        return value;
    }

    private static Duration millis(int count) {
        return Duration.ofMillis(count);
    }
}
