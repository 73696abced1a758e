package dev.pawl.demo.shop;

import java.io.IOException;
import java.util.Optional;

/** What the service offers. */
public interface Shop {
    /** Returns a carrier's price. */
    Quote quote(String orderId, String carrier) throws IOException, InterruptedException;

    /** Takes the money, each time that it is called. */
    Charge pay(Payment payment) throws IOException, InterruptedException;

    /** Returns the charge under a payment's key. If there is none, attempts up to this one are refused for good. */
    Optional<Charge> settle(Payment payment) throws IOException, InterruptedException;
}
