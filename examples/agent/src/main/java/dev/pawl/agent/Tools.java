package dev.pawl.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pawl.CallInfo;
import dev.pawl.DurableCallable;
import dev.pawl.RetryPolicy;
import dev.pawl.Verdict;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns the tool calls of one conversation into durable calls. */
final class Tools {
    private static final String LOOK_UP = "look_up_order";
    private static final String REFUND = "refund_order";
    private static final Map<String, Object> TAKES_AN_ORDER = Map.of(
            "type", "object",
            "properties", Map.of("order_id", Map.of("type", "string")),
            "required", List.of("order_id"));

    static final List<Tool> OFFERED = List.of(
            new Tool(LOOK_UP, "Tells where an order is and what state it is in.", TAKES_AN_ORDER),
            new Tool(REFUND, "Pays the price of an order back to the customer.", TAKES_AN_ORDER));

    private static final Duration TIMEOUT = Duration.ofMinutes(1);
    private static final RetryPolicy THRICE = RetryPolicy.attempts(3);

    private final Shop shop;
    private final String customer;
    private final Set<String> refunded = new HashSet<>();

    /** The customer comes from the ticket, so the model cannot be talked into another's orders. */
    Tools(Shop shop, String customer) {
        this.shop = shop;
        this.customer = customer;
    }

    /** Returns a call whose result is text for the model. A mistake gets a text too, so that the model can mend it. */
    DurableCallable<String> prepare(String id, ToolCall call) {
        if (OFFERED.stream().noneMatch(tool -> tool.name().equals(call.name()))) {
            return mistake(id, "there is no tool " + call.name() + ". Use " + LOOK_UP + " or " + REFUND + ".");
        }
        JsonNode argument = Json.parseOrMissing(call.arguments()).path("order_id");
        if (!argument.isTextual()) {
            return mistake(id, "the arguments must be like {\"order_id\": \"X-1\"}, but were " + call.arguments());
        }
        String order = argument.textValue();
        if (call.name().equals(LOOK_UP)) {
            return lookUp(id, order);
        }
        // To Pawl, a model that asks twice makes two calls. Only this code knows that they are one refund.
        return refunded.add(order) ? refund(id, order) : mistake(id, "you have already asked to refund " + order + ".");
    }

    private DurableCallable<String> lookUp(String id, String order) {
        return DurableCallable.of(id, String.class, () -> shop.lookUp(customer, order))
                .withTimeout(TIMEOUT)
                .withRetryPolicy(THRICE);
    }

    /** The shop pays as often as it is asked to, so an attempt whose reply is missing is looked up first. */
    private DurableCallable<String> refund(String id, String order) {
        return DurableCallable.of(id, String.class, () -> shop.refund(customer, order, CallInfo.current()))
                .withReconciler(() -> shop.settle(CallInfo.current()).orElseThrow(Verdict::neverHappened))
                .withTimeout(TIMEOUT)
                .withRetryPolicy(THRICE);
    }

    private static DurableCallable<String> mistake(String id, String text) {
        return DurableCallable.of(id, String.class, () -> "Error: " + text);
    }
}
