package dev.pawl.demo.shop;

/** One attempt to pay for an order. The attempts of one payment share a key. */
public record Payment(String orderId, long cents, String key, int attempt) {}
