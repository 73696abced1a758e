package dev.pawl.cluster.job;

/** An output: the order's place among its customer's, from keyed state, and the service's ids for its effects. */
public record Receipt(long order, String customer, long place, String effects) {}
