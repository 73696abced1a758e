package shop;

import dev.pawl.Action;
import dev.pawl.CallInfo;
import dev.pawl.DurableCallable;
import dev.pawl.DurableFuture;
import dev.pawl.Outcome;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Its values use each of Jackson's modules, and each way in which Pawl reflects on a user's classes. */
final class Checkout {
    private Checkout() {}

    interface Services {
        String call(String operation, String key) throws IOException;
    }

    static Action<String, Receipt> action(Services services) {
        return Action.of("checkout", String.class, Receipt.class, (ctx, order) -> {
            DurableFuture<Quote> offered = ctx.durableExecuteAsync(
                    DurableCallable.of("offer", Quote.class, () -> quote(send(services, "offer"))));
            DurableFuture<Quote> declined = ctx.durableExecuteAsync(DurableCallable.of("decline", Quote.class, () -> {
                throw new SoldOutException(send(services, "decline"), 3);
            }));
            List<Outcome<Quote>> quotes = ctx.await(ctx.gather(List.of(offered, declined)));
            String payment = ctx.durableExecute(DurableCallable.of("pay", String.class, () -> send(services, "pay"))
                    .withReconciler(() -> send(services, "settle")));
            ctx.durableExecute(DurableCallable.of("mail", String.class, () -> send(services, "mail")));
            return new Receipt(quotes, payment);
        });
    }

    private static String send(Services services, String operation) throws IOException {
        return services.call(operation, CallInfo.current().idempotencyKey());
    }

    private static Quote quote(String note) {
        return new Quote(
                new BigDecimal("10.50"),
                ZonedDateTime.parse("2024-07-01T10:15+02:00[Europe/Paris]"),
                Optional.of(note));
    }

    record Quote(BigDecimal price, ZonedDateTime until, Optional<String> note) {}

    static final class Receipt {
        private final List<Outcome<Quote>> quotes;
        private final String payment;

        Receipt(List<Outcome<Quote>> quotes, String payment) {
            this.quotes = quotes;
            this.payment = payment;
        }

        @Override
        public String toString() {
            SoldOutException refusal =
                    (SoldOutException) Objects.requireNonNull(quotes.get(1).getError());
            return quotes.get(0).getValue() + "; " + refusal.getMessage() + " for " + refusal.days + " days; "
                    + payment;
        }
    }

    static final class SoldOutException extends Exception {
        private static final long serialVersionUID = 1L;

        private final int days;

        SoldOutException(String message, int days) {
            super(message);
            this.days = days;
        }
    }
}
