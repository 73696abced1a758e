package dev.pawl.demo.stage;

import dev.pawl.demo.Checkout;
import dev.pawl.demo.shop.Charge;
import dev.pawl.demo.shop.Payment;
import dev.pawl.demo.shop.Quote;
import dev.pawl.demo.shop.Shop;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Notes which requests this process makes for each order. Whatever it did not ask for came from the journal. */
final class TracedShop implements Shop {
    private static final int MAX_ROWS = 20;

    private final Shop shop;
    private final Map<String, Integer> quotesRun = new ConcurrentHashMap<>();
    private final Map<String, String> paymentSteps = new ConcurrentHashMap<>();

    TracedShop(Shop shop) {
        this.shop = shop;
    }

    @Override
    public Quote quote(String orderId, String carrier) throws IOException, InterruptedException {
        quotesRun.merge(orderId, 1, Integer::sum);
        return shop.quote(orderId, carrier);
    }

    @Override
    public Charge pay(Payment payment) throws IOException, InterruptedException {
        note(payment, "run");
        return shop.pay(payment);
    }

    @Override
    public Optional<Charge> settle(Payment payment) throws IOException, InterruptedException {
        Optional<Charge> charge = shop.settle(payment);
        note(payment, charge.isPresent() ? "reconciled (had landed)" : "reconciled (never happened)");
        return charge;
    }

    void printTable(List<Charge> charges) {
        List<Charge> rows = charges.subList(0, Math.min(charges.size(), MAX_ROWS));
        int width = rows.stream().mapToInt(row -> row.orderId().length()).max().orElse(0);
        System.out.println();
        for (Charge charge : rows) {
            String id = charge.orderId();
            String padding = " ".repeat(width - id.length());
            System.out.printf("  %s%s %9s  %s%n", id, padding, BigDecimal.valueOf(charge.cents(), 2), describe(id));
        }
        if (charges.size() > rows.size()) {
            System.out.println("  and " + (charges.size() - rows.size()) + " more");
        }
        System.out.println();
    }

    private void note(Payment payment, String step) {
        paymentSteps.merge(payment.orderId(), step, (earlier, later) -> earlier + ", then " + later);
    }

    private String describe(String orderId) {
        String payment = paymentSteps.get(orderId);
        if (payment == null) {
            return "paid and recorded before the kill";
        }
        int run = quotesRun.getOrDefault(orderId, 0);
        return "quotes: " + (Checkout.CARRIERS.size() - run) + " replayed, " + run + " run; payment: " + payment;
    }
}
