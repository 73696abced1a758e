package dev.pawl.cluster.job;

/** An input. {@code seenAt} differs when the source replays it, so only its number identifies it. */
public record Order(long number, long seenAt) {
    private static final int CUSTOMERS = 50;

    public String customer() {
        return "customer-" + number % CUSTOMERS;
    }
}
