package dev.pawl.agent.stage;

import dev.pawl.agent.Ticket;
import java.util.List;

/** The job's input. Each ticket has its own customer, so all of them run at once. */
final class Tickets {
    static final List<Ticket> ALL = List.of(
            new Ticket("ticket-1", "ann", "Where is my order A-1?"),
            new Ticket("ticket-2", "bob", "Look up my orders B-1 and B-2, and refund the one that is damaged."),
            new Ticket("ticket-3", "cat", "Please refund my order C-1."),
            new Ticket("ticket-4", "dan", "Has my order D-1 been sent yet?"));

    private Tickets() {}
}
