package dev.pawl.agent.stage;

import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/**
 * Chooses when to kill the worker: when each ticket has ended or waits for a server, and at most one waits for the model.
 *
 * <p>A reply that has arrived but is not yet in the journal is lost in a crash, and is rightly asked for again. At this
 * moment there is none, since a ticket's next request and its answer both wait for the journal. So any repeat is a fault.
 */
final class KillMoment {
    private final int tickets;
    private final CompletableFuture<Void> due = new CompletableFuture<>();
    private final Set<String> endedTickets = new HashSet<>();
    private final Set<Future<?>> openCompletions = Collections.newSetFromMap(new IdentityHashMap<>());
    private String withheldKey = "";
    private boolean past;

    KillMoment(int tickets) {
        this.tickets = tickets;
    }

    CompletableFuture<Void> due() {
        return due;
    }

    synchronized boolean isPast() {
        return past;
    }

    synchronized void ticketEnded(String id) {
        endedTickets.add(id);
        check();
    }

    synchronized void modelAsked(Future<?> reply) {
        openCompletions.add(reply);
        check();
    }

    /** Tells whether the worker may have the model's reply, which it may not once its death is decided. */
    @SuppressWarnings("CollectionUndefinedEquality") // The set goes by identity.
    synchronized boolean mayDeliver(Future<?> reply) {
        return (past || !due.isDone()) && openCompletions.remove(reply);
    }

    /** Tells whether to keep a paid refund's receipt from the worker, so that it dies with that call in doubt. */
    synchronized boolean withholds(String key) {
        if (due.isDone() || !withheldKey.isEmpty()) {
            return false;
        }
        withheldKey = key;
        check();
        return true;
    }

    /** With a slow model, the refund's timeout comes before the kill, and its ticket goes on. */
    synchronized void settled(String key) {
        if (withheldKey.equals(key)) {
            withheldKey = "";
        }
    }

    /** Hangs up on the model, as the dead worker did on the relay. Returns how many completions that cuts off. */
    synchronized int workerKilled() {
        int cutOff = openCompletions.size();
        openCompletions.forEach(reply -> reply.cancel(true));
        openCompletions.clear();
        past = true;
        return cutOff;
    }

    private void check() {
        int waiting = openCompletions.size() + (withheldKey.isEmpty() ? 0 : 1);
        if (waiting > 0 && openCompletions.size() <= 1 && endedTickets.size() + waiting == tickets) {
            due.complete(null);
        }
    }
}
