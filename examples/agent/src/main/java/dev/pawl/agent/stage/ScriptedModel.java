package dev.pawl.agent.stage;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.pawl.agent.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Stands in for a model, with the bad habits of real ones. It speaks OpenAI's chat completions, and follows a script. */
final class ScriptedModel implements HttpHandler {
    private static final String RATE_LIMITED = "ticket-1 turn 1";
    private static final String SLOW = "ticket-3 turn 2";

    private final AtomicBoolean hasLimited = new AtomicBoolean();
    private final KillMoment kill;

    ScriptedModel(KillMoment kill) {
        this.kill = kill;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        Prompt prompt = Prompt.parse(Loopback.read(exchange));
        if (prompt.name().equals(SLOW) && !kill.isPast()) {
            return; // Still thinking when the worker is killed.
        }
        if (prompt.name().equals(RATE_LIMITED) && !hasLimited.getAndSet(true)) {
            exchange.getResponseHeaders().set("Retry-After", "1");
            Loopback.reply(exchange, 429, "{\"error\": {\"message\": \"Too many requests\"}}");
            return;
        }
        Map<String, Object> completion = Map.of("choices", List.of(Map.of("message", message(prompt))));
        Loopback.reply(exchange, 200, Json.MAPPER.writeValueAsString(completion));
    }

    private static Map<String, Object> message(Prompt prompt) {
        if (prompt.ticketId().equals("ticket-4")) {
            return calls(onOrder("look_up_order", "D-1")); // It never stops.
        }
        return switch (prompt.name()) {
            case RATE_LIMITED -> calls(onOrder("look_up_order", "A-1"));
            case "ticket-2 turn 1" -> calls(onOrder("look_up_order", "B-1"), onOrder("look_up_order", "B-2"));
            case "ticket-2 turn 2" -> calls(onOrder("refund_order", "B-2"));
            case "ticket-3 turn 1" -> calls(onOrder("cancel_order", "C-1"), new Call("refund_order", "{order: C-1"));
            case SLOW -> calls(onOrder("refund_order", "C-1"));
            default -> Map.of("role", "assistant", "content", "Hello.\n" + String.join(" ", prompt.results()));
        };
    }

    /** Every call has the same id, within a turn and across turns. */
    private static Map<String, Object> calls(Call... calls) {
        List<Map<String, Object>> toolCalls = Stream.of(calls)
                .map(call -> Map.<String, Object>of("id", "call_0", "type", "function", "function", call))
                .toList();
        return Map.of("role", "assistant", "tool_calls", toolCalls);
    }

    private static Call onOrder(String tool, String order) {
        return new Call(tool, "{\"order_id\": \"" + order + "\"}");
    }

    record Call(String name, String arguments) {}
}
