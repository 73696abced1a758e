package dev.pawl.examples.flink;

/** What became of a refund, and how much its customer has been refunded in all. */
public record Decision(String refundId, boolean paid, long totalCents) {}
