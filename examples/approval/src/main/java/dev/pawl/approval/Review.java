package dev.pawl.approval;

import dev.pawl.Action;
import dev.pawl.CallInfo;
import dev.pawl.DurableCallable;
import dev.pawl.RetryPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Has a paid model review each item of a batch, and halts for a person before it would exceed its budget. */
public final class Review {
    public static final int CENTS_PER_CALL = 45;

    private Review() {}

    /** Returns the action. Its state is in plain variables, which replay rebuilds from the recorded outcomes. */
    public static Action<Batch, Report> action(Model model) {
        return Action.of("review", Batch.class, Report.class, (ctx, batch) -> {
            List<String> reviews = new ArrayList<>();
            int budget = batch.budgetCents();
            int spent = 0;
            for (int item = 1; item <= batch.items(); item++) {
                if (spent + CENTS_PER_CALL > budget) {
                    budget = ctx.await(ctx.signal("approval-" + item, Approval.class, Duration.ofDays(14)))
                            .budgetCents();
                    if (spent + CENTS_PER_CALL > budget) {
                        break;
                    }
                }
                reviews.add(ctx.durableExecute(review(model, item)));
                spent += CENTS_PER_CALL;
            }
            return new Report(reviews, spent);
        });
    }

    private static DurableCallable<String> review(Model model, int item) {
        return DurableCallable.of(
                        "review-" + item,
                        String.class,
                        () -> model.review(item, CallInfo.current().idempotencyKey()))
                .withRetryPolicy(RetryPolicy.attempts(5));
    }

    /** The paid service. */
    @FunctionalInterface
    public interface Model {
        /** The key lets the service recognise a call that a crash cut off before its reply was recorded. */
        String review(int item, String idempotencyKey) throws Exception;
    }

    public record Batch(int items, int budgetCents) {}

    /** A new budget for the whole batch. One that does not cover the next item ends the batch there. */
    public record Approval(int budgetCents) {}

    public record Report(List<String> reviews, int spentCents) {}
}
