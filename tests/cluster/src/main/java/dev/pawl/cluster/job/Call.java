package dev.pawl.cluster.job;

/** One attempt at one step of an order, from the process with the id {@code caller}. */
public record Call(long order, Step step, String idempotencyKey, int attempt, long caller) {
    /** The first two run side by side, and the last after both. */
    public enum Step {
        RESERVE,
        INSURE,
        CHARGE
    }

    static Call fromThisProcess(Order order, Step step, String idempotencyKey, int attempt) {
        return new Call(
                order.number(),
                step,
                idempotencyKey,
                attempt,
                ProcessHandle.current().pid());
    }
}
