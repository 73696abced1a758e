package dev.pawl.demo.shop;

/** An entry in the ledger: money that was taken. */
public record Charge(int number, String orderId, long cents) {}
