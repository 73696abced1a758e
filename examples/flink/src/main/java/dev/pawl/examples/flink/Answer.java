package dev.pawl.examples.flink;

/** A person's answer. The customer and the refund's id are the address of the action that waits for it. */
public record Answer(String customer, String refundId, boolean approved) {}
