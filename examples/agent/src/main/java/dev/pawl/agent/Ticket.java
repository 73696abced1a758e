package dev.pawl.agent;

/** A message from a customer who has signed in. */
public record Ticket(String id, String customer, String text) {}
