package dev.pawl.contract;

import dev.pawl.Outcome;
import dev.pawl.RetryPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Small helpers for the code of actions under test. */
final class Calls {
    private Calls() {}

    /** Unlike AssertJ's catchers, this lets the {@code Error} that unwinds an action pass. */
    static Exception thrownBy(Callable<?> code) {
        Object value;
        try {
            value = code.call();
        } catch (Exception e) {
            return e;
        }
        throw new AssertionError("Expected an exception, but got " + value);
    }

    /** Returns each value, or the simple name of each failure's class. */
    static List<Object> describe(List<? extends Outcome<?>> outcomes) {
        List<Object> described = new ArrayList<>();
        for (Outcome<?> outcome : outcomes) {
            described.add(
                    outcome.isSuccess()
                            ? outcome.getValue()
                            : outcome.getError().getClass().getSimpleName());
        }
        return described;
    }

    static RetryPolicy quickRetries(int attempts) {
        return RetryPolicy.attempts(attempts).withBackoff(Duration.ofMillis(1), 1, Duration.ofMillis(1));
    }
}
