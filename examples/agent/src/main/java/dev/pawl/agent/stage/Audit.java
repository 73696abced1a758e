package dev.pawl.agent.stage;

import dev.pawl.agent.Answer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the servers and the job's sink have seen. It takes no figure from Pawl, not even an idempotency key. */
final class Audit {
    private final int tickets;
    private final Set<String> completions = new HashSet<>();
    private final List<String> refundedOrders = new ArrayList<>();
    private final Map<String, Answer> answers = new HashMap<>();
    private int repeated;
    private boolean answerChanged;

    Audit(int tickets) {
        this.tickets = tickets;
    }

    synchronized void requested(String completion) {
        if (completions.contains(completion)) {
            repeated++;
        }
    }

    synchronized void finished(String completion) {
        completions.add(completion);
    }

    /** Returns the refund's number. */
    synchronized int refunded(String order) {
        refundedOrders.add(order);
        return refundedOrders.size();
    }

    /** Tells whether this is news: after a restart, Flink emits again what no checkpoint had covered. */
    synchronized boolean answered(Answer answer) {
        Answer earlier = answers.put(answer.ticketId(), answer);
        answerChanged |= earlier != null && !earlier.equals(answer);
        return !answer.equals(earlier);
    }

    /** Returns what went wrong, if anything did. */
    synchronized List<String> faults() {
        List<String> faults = new ArrayList<>();
        if (handled() < tickets) {
            faults.add("A ticket failed, or did not end.");
        }
        if (answerChanged) {
            faults.add("A ticket got two different answers.");
        }
        if (repeated > 0) {
            faults.add("A finished completion was requested again.");
        }
        if (duplicated() > 0) {
            faults.add("An order was refunded twice.");
        }
        return faults;
    }

    synchronized String summary(int cutOff) {
        return "tickets=%s completions=%s cut_off=%s repeated=%s refunds=%s duplicated=%s"
                .formatted(handled(), completions.size(), cutOff, repeated, refundedOrders.size(), duplicated());
    }

    private long handled() {
        return answers.values().stream()
                .filter(answer -> answer.status() != Answer.Status.FAILED)
                .count();
    }

    private int duplicated() {
        return refundedOrders.size() - Set.copyOf(refundedOrders).size();
    }
}
