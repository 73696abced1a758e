package dev.pawl.demo.shop;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A staged network failure, which makes the kill come at the worst moment on every run. Halfway through the payments,
 * one is charged and its reply is lost. Those after it are delayed on their way in. Not thread-safe.
 */
final class Outage {
    enum Fate {
        ANSWERED,
        REPLY_LOST,
        DELAYED
    }

    private final int lostReplyAt;
    private final int worstAt;
    private final Map<String, Payment> delayedByKey = new HashMap<>();
    private @Nullable Payment lostReply;
    private int arrivals;
    private boolean over;

    Outage(int expectedPayments) {
        lostReplyAt = (expectedPayments + 1) / 2;
        worstAt = Math.min(lostReplyAt + 1, expectedPayments);
    }

    /** Decides what becomes of a payment that has just been sent. */
    Fate fateOf(Payment payment) {
        arrivals++;
        if (over || arrivals < lostReplyAt) {
            return Fate.ANSWERED;
        }
        if (arrivals == lostReplyAt) {
            lostReply = payment;
            return Fate.REPLY_LOST;
        }
        delayedByKey.put(payment.key(), payment);
        return Fate.DELAYED;
    }

    /** Returns the payment whose reply was lost, once another is delayed too or no other is expected. */
    Optional<Payment> lostReplyAtWorstMoment() {
        return arrivals >= worstAt ? Optional.ofNullable(lostReply) : Optional.empty();
    }

    /** Returns the delayed payment with this key, if there is one, for delivery. */
    Optional<Payment> release(String key) {
        return Optional.ofNullable(delayedByKey.remove(key));
    }

    void end() {
        over = true;
    }
}
