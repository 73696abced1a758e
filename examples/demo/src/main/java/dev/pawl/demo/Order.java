package dev.pawl.demo;

/** An order, with the price of its goods before shipping. */
public record Order(String id, long cents) {}
