package dev.pawl.agent.stage;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.pawl.agent.Json;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** The service behind {@link dev.pawl.agent.Shop}. It outlives the worker, and does not deduplicate. */
final class ShopServer implements HttpHandler {
    private static final Map<String, Map<String, String>> ORDERS_BY_CUSTOMER = Map.of(
            "ann", Map.of("A-1", "is on its way, and arrives on Friday"),
            "bob", Map.of("B-1", "was delivered in good condition", "B-2", "was delivered damaged"),
            "cat", Map.of("C-1", "was lost in the post"),
            "dan", Map.of("D-1", "is still being packed"));

    private final Map<String, String> receiptByKey = new HashMap<>();
    private final Map<String, Integer> refusedUpToAttempt = new HashMap<>();
    private final KillMoment kill;
    private final Audit audit;

    ShopServer(KillMoment kill, Audit audit) {
        this.kill = kill;
        this.audit = audit;
    }

    /** One request at a time, so that settling a refund cannot race with paying it. */
    @Override
    public synchronized void handle(HttpExchange exchange) throws IOException {
        JsonNode request = Json.parseOrMissing(Loopback.read(exchange));
        String path = exchange.getRequestURI().getPath();
        String key = request.path("key").asText();
        int attempt = request.path("attempt").asInt();
        String order = request.path("order").asText();
        String state = ORDERS_BY_CUSTOMER
                .getOrDefault(request.path("customer").asText(), Map.of())
                .get(order);

        if (path.equals("/settle")) {
            Loopback.reply(exchange, 200, settle(key, attempt));
        } else if (state == null) {
            Loopback.reply(exchange, 200, "Error: this customer has no order " + order + ".");
        } else if (path.equals("/refund")) {
            refund(exchange, order, key, attempt);
        } else {
            Loopback.reply(exchange, 200, "Order " + order + " " + state + ".");
        }
    }

    private void refund(HttpExchange exchange, String order, String key, int attempt) throws IOException {
        if (attempt <= refusedUpToAttempt.getOrDefault(key, 0)) {
            Loopback.reply(exchange, 409, "This attempt was declared not to have happened.");
            return;
        }
        String receipt = "Order " + order + " is refunded, with receipt R-" + audit.refunded(order) + ".";
        receiptByKey.putIfAbsent(key, receipt);
        if (kill.withholds(key)) {
            Terminal.say("  shop: pays for " + order + ", and its reply is lost");
        } else {
            Terminal.say("  shop: pays for " + order);
            Loopback.reply(exchange, 200, receipt);
        }
    }

    /** Returns the receipt, or an empty text. */
    private String settle(String key, int attempt) {
        kill.settled(key);
        String receipt = receiptByKey.getOrDefault(key, "");
        if (receipt.isEmpty()) {
            refusedUpToAttempt.merge(key, attempt, Math::max);
        }
        Terminal.say("  shop: tells a reconciler: " + (receipt.isEmpty() ? "Nothing was paid." : receipt));
        return receipt;
    }
}
