package dev.pawl.demo.shop;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The service's books. They do not deduplicate: a payment that arrives twice is charged twice. Not thread-safe. */
final class Ledger {
    private final Map<String, Charge> firstChargeByKey = new HashMap<>();
    private final Map<String, Integer> lastRefusedAttemptByKey = new HashMap<>();
    private final Set<String> chargedOrders = new HashSet<>();
    private int charges;
    private int refused;

    /** Charges a payment, unless {@link #settle} has said that this attempt never happened. */
    Optional<Charge> charge(Payment payment) {
        if (payment.attempt() <= lastRefusedAttemptByKey.getOrDefault(payment.key(), 0)) {
            refused++;
            return Optional.empty();
        }
        Charge charge = new Charge(++charges, payment.orderId(), payment.cents());
        firstChargeByKey.putIfAbsent(payment.key(), charge);
        chargedOrders.add(payment.orderId());
        return Optional.of(charge);
    }

    /** See {@link Shop#settle}. */
    Optional<Charge> settle(Payment payment) {
        Charge charge = firstChargeByKey.get(payment.key());
        if (charge == null) {
            lastRefusedAttemptByKey.merge(payment.key(), payment.attempt(), Math::max);
        }
        return Optional.ofNullable(charge);
    }

    Totals totals() {
        return new Totals(chargedOrders.size(), charges, refused);
    }
}
