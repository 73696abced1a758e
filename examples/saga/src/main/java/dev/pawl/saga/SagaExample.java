package dev.pawl.saga;

import dev.pawl.Action;
import dev.pawl.DurableRuntime;
import dev.pawl.demo.stage.Scratch;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;

/** Books a trip that is confirmed, one that is sold out and one that is cancelled, and audits the agency. */
public final class SagaExample {
    private final DurableRuntime runtime;
    private final Action<String, String> action;

    private SagaExample(DurableRuntime runtime, Action<String, String> action) {
        this.runtime = runtime;
        this.action = action;
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        if (args.length > 0) {
            System.err.println("Usage: ./dev example saga");
            System.exit(2);
        }
        PrintingAgency agency = new PrintingAgency();
        Action<String, String> action = BookTrip.action(agency);
        try (DurableRuntime runtime = DurableRuntime.open(Scratch.directory("pawl-saga"), action)) {
            SagaExample example = new SagaExample(runtime, action);
            Consumer<String> confirm = trip -> runtime.signal(action, trip, BookTrip.CONFIRMATION, "Ada");
            example.book("confirmed", "Lisbon", confirm);
            example.book("sold-out", PrintingAgency.CITY_WITHOUT_CARS, confirm);
            example.book("cancelled", "Oslo", trip -> runtime.cancel(action, trip));
        }
        long confirmed = agency.heldFor("confirmed");
        long soldOut = agency.heldFor("sold-out");
        long cancelled = agency.heldFor("cancelled");
        System.out.println("Bookings that the agency still holds:");
        System.out.printf("confirmed=%s sold_out=%s cancelled=%s%n", confirmed, soldOut, cancelled);
        System.exit(confirmed == BookTrip.PARTS.size() && soldOut == 0 && cancelled == 0 ? 0 : 1);
    }

    /** Runs one trip to its end. If it gets as far as asking the traveller, {@code answer} is given its id. */
    private void book(String trip, String city, Consumer<String> answer) throws InterruptedException {
        System.out.println("Trip \"" + trip + "\" to " + city + ":");
        CompletableFuture<String> result = runtime.submit(action, trip, city);
        while (!result.isDone() && !awaitsConfirmation(trip)) {
            Thread.sleep(10);
        }
        if (!result.isDone()) {
            answer.accept(trip);
        }
        try {
            System.out.println("  result: " + result.get());
        } catch (ExecutionException e) {
            System.out.println("  failure: " + e.getCause());
        }
    }

    private boolean awaitsConfirmation(String trip) {
        return runtime.status(action, trip)
                .filter(status -> status.waitingOn().contains(BookTrip.CONFIRMATION))
                .isPresent();
    }
}
