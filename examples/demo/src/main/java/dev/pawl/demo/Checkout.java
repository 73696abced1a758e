package dev.pawl.demo;

import dev.pawl.Action;
import dev.pawl.CallInfo;
import dev.pawl.DurableCallable;
import dev.pawl.DurableFuture;
import dev.pawl.Outcome;
import dev.pawl.Verdict;
import dev.pawl.demo.shop.Charge;
import dev.pawl.demo.shop.Payment;
import dev.pawl.demo.shop.Quote;
import dev.pawl.demo.shop.Shop;
import java.util.Comparator;
import java.util.List;

/** Gets shipping quotes for an order, and charges for the goods and the cheapest quote. */
public final class Checkout {
    public static final List<String> CARRIERS = List.of("air", "rail", "road");

    private Checkout() {}

    /** Returns the action. After a crash it runs again from the top, and recorded calls answer from the journal. */
    public static Action<Order, Charge> action(Shop shop) {
        return Action.of("checkout", Order.class, Charge.class, (ctx, order) -> {
            List<DurableFuture<Quote>> handles = CARRIERS.stream()
                    .map(carrier -> ctx.durableExecuteAsync(quote(shop, order, carrier)))
                    .toList();
            List<Outcome<Quote>> quotes = ctx.await(ctx.gather(handles));

            Quote cheapest = quotes.stream()
                    .filter(Outcome::isSuccess)
                    .map(Outcome::getValue)
                    .min(Comparator.comparingLong(Quote::cents))
                    .orElseThrow(() -> new IllegalStateException("No carrier quoted for " + order.id()));

            return ctx.durableExecute(pay(shop, order, order.cents() + cheapest.cents()));
        });
    }

    /** Asking for a quote twice does no harm, so one that a crash cuts off simply runs again. */
    private static DurableCallable<Quote> quote(Shop shop, Order order, String carrier) {
        return DurableCallable.of("quote-" + carrier, Quote.class, () -> shop.quote(order.id(), carrier));
    }

    /**
     * Paying twice does harm, so a payment that is cut off is looked up first. "Never happened" is safe to say only
     * because the shop refuses that attempt from then on: it could still be on its way.
     */
    private static DurableCallable<Charge> pay(Shop shop, Order order, long cents) {
        return DurableCallable.of("pay", Charge.class, () -> shop.pay(payment(order, cents)))
                .withReconciler(() -> shop.settle(payment(order, cents)).orElseThrow(Verdict::neverHappened));
    }

    private static Payment payment(Order order, long cents) {
        CallInfo call = CallInfo.current();
        return new Payment(order.id(), cents, call.idempotencyKey(), call.attempt());
    }
}
