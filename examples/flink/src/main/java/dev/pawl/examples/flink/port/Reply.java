package dev.pawl.examples.flink.port;

/** A model's view of a review, and its draft of an answer. */
public record Reply(String reviewId, String mood, String draft) {}
