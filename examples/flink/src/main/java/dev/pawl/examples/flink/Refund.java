package dev.pawl.examples.flink;

/** A customer's request for money back. */
public record Refund(String id, String customer, long cents) {}
