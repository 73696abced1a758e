package dev.pawl.soak;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The outside world: a service that applies every effect that reaches it, and the client that owns the orders.
 *
 * <p>Effects are counted by order and call, not by idempotency key, so one that is repeated under a new key shows too.
 */
final class Ledger {
    static final String NOTHING = "nothing";
    static final String UNKNOWN = "unknown";

    /** The orders without a result, and whether Pawl has acknowledged each. */
    private final Map<Long, Boolean> open = new TreeMap<>();

    private final Map<String, List<String>> receiptsByEffect = new HashMap<>();
    private final Map<String, String> receiptByKey = new HashMap<>();
    /** The last attempt of each key that a reconciler was told had never happened. */
    private final Map<String, Integer> fences = new HashMap<>();

    private long orders;
    private long effects;
    private long found;
    private long refused;
    private long duplicates;
    private long wrongResults;

    synchronized long newOrder() {
        open.put(++orders, false);
        return orders;
    }

    synchronized List<Long> openOrders(boolean acknowledged) {
        return open.keySet().stream()
                .filter(order -> isAcknowledged(order) == acknowledged)
                .collect(Collectors.toList());
    }

    synchronized void acknowledge(long order) {
        open.replace(order, true);
    }

    synchronized boolean isAcknowledged(long order) {
        return open.getOrDefault(order, false);
    }

    /** Returns a receipt, or {@link #NOTHING} to an attempt that has been declared never to have happened. */
    synchronized String apply(long order, String call, String key, int attempt) {
        if (attempt <= fences.getOrDefault(key, 0)) {
            refused++;
            return NOTHING;
        }
        String receipt = Long.toString(++effects);
        List<String> receipts = receiptsByEffect.computeIfAbsent(order + " " + call, effect -> new ArrayList<>(1));
        duplicates += receipts.isEmpty() ? 0 : 1;
        receipts.add(receipt);
        receiptByKey.put(key, receipt);
        return receipt;
    }

    synchronized String lookUp(String key, int attempt) {
        String receipt = receiptByKey.get(key);
        if (receipt == null) {
            fences.merge(key, attempt, Math::max);
            return NOTHING;
        }
        found++;
        return receipt;
    }

    /** Takes an order's result: for each call, the receipt that the action saw. */
    synchronized void finish(long order, List<String> receipts) {
        if (open.remove(order) == null) {
            return;
        }
        boolean matches = receipts.size() == Fulfilment.CALLS.size();
        for (int i = 0; matches && i < receipts.size(); i++) {
            String call = Fulfilment.CALLS.get(i);
            matches =
                    receiptsByEffect.getOrDefault(order + " " + call, List.of()).contains(receipts.get(i))
                            || (call.equals(Fulfilment.AT_MOST_ONCE)
                                    && receipts.get(i).equals(UNKNOWN));
        }
        wrongResults += matches ? 0 : 1;
    }

    synchronized long duplicates() {
        return duplicates;
    }

    /** Counts the acknowledged orders that have not finished, and the results that do not match the effects. */
    synchronized long lost() {
        return openOrders(true).size() + wrongResults;
    }

    synchronized String summary() {
        return "orders=" + orders + " finished=" + (orders - open.size()) + " effects=" + effects
                + " found_by_reconciler=" + found + " never_happened=" + fences.size() + " late_attempts_refused="
                + refused;
    }
}
