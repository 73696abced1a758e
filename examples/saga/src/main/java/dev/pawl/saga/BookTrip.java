package dev.pawl.saga;

import dev.pawl.Action;
import dev.pawl.ActionCancelledException;
import dev.pawl.DurableCallable;
import dev.pawl.RetryPolicy;
import dev.pawl.RunnerContext;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Books the parts of a trip and waits for the traveller's confirmation. If that fails, it releases them in reverse. */
public final class BookTrip {
    public static final List<String> PARTS = List.of("flight", "hotel", "car");
    public static final String CONFIRMATION = "confirmation";

    private static final RetryPolicy ON_NETWORK_FAILURE =
            RetryPolicy.attempts(10).withRetryIf(IOException.class::isInstance);

    private BookTrip() {}

    /** Returns the action, which takes a city. A saga needs no API of its own: it is a try and a catch. */
    public static Action<String, String> action(Agency agency) {
        return Action.of("book-trip", String.class, String.class, (ctx, city) -> {
            String trip = ctx.requestId();
            Deque<String> attempted = new ArrayDeque<>();
            try {
                for (String part : PARTS) {
                    // Noted first, because a call that fails or is cancelled may still have had its effect.
                    attempted.push(part);
                    ctx.durableExecute(call("book-" + part, () -> agency.book(trip, part, city)));
                }
                String traveller = ctx.await(ctx.signal(CONFIRMATION, String.class, Duration.ofDays(2)));
                return traveller + " goes to " + city;
            } catch (Exception failure) {
                // Not a finally block: closing the runtime unwinds an action with an Error, and that is no failure.
                for (String part : attempted) {
                    compensate(ctx, "release-" + part, () -> agency.release(trip, part));
                }
                throw failure;
            }
        });
    }

    private static void compensate(RunnerContext ctx, String id, DurableCallable.VoidBody undo) throws Exception {
        try {
            ctx.durableExecute(call(id, undo));
        } catch (ActionCancelledException lateCancellation) {
            // An action is cancelled only once, so this one is not interrupted.
            ctx.durableExecute(call(id + "-again", undo));
        }
    }

    private static DurableCallable<Void> call(String id, DurableCallable.VoidBody body) {
        return DurableCallable.ofVoid(id, body).withRetryPolicy(ON_NETWORK_FAILURE);
    }
}
