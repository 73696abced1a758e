package dev.pawl.demo.shop;

/** A carrier's price for shipping an order. */
public record Quote(String carrier, long cents) {
    record Request(String orderId, String carrier) {}
}
