package dev.pawl.examples.flink.port;

/** What a customer wrote about a product. */
public record Review(String id, String product, String text) {}
