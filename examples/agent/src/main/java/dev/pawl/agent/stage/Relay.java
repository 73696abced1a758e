package dev.pawl.agent.stage;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.pawl.agent.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Passes the worker's requests to the model, and counts them, since a provider does not show its own books. */
final class Relay implements HttpHandler {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI endpoint;
    private final KillMoment kill;
    private final Audit audit;

    Relay(URI baseUrl, KillMoment kill, Audit audit) {
        this.endpoint = URI.create(baseUrl.toString().replaceFirst("/*$", "/chat/completions"));
        this.kill = kill;
        this.audit = audit;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        String body = Loopback.read(exchange);
        String name = Prompt.parse(body).name();
        audit.requested(name);

        HttpRequest.Builder request = HttpRequest.newBuilder(endpoint)
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString(body));
        Optional.ofNullable(exchange.getRequestHeaders().getFirst("Authorization"))
                .ifPresent(value -> request.header("Authorization", value));
        CompletableFuture<HttpResponse<String>> reply = http.sendAsync(request.build(), BodyHandlers.ofString());
        kill.modelAsked(reply);
        Throwable failure = reply.handle((response, error) -> error).join();

        if (!kill.mayDeliver(reply)) {
            Terminal.say("  " + name + ": cut off");
            exchange.close();
        } else if (failure != null) {
            Terminal.say("  " + name + ": no reply from " + endpoint + " (" + failure.getMessage() + ")");
            Loopback.reply(exchange, 502, "{\"error\": {\"message\": \"No reply from the endpoint\"}}");
        } else {
            deliver(exchange, name, reply.join());
        }
    }

    private void deliver(HttpExchange exchange, String name, HttpResponse<String> response) throws IOException {
        JsonNode message = Json.parseOrMissing(response.body()).at("/choices/0/message");
        Optional<String> retryAfter = response.headers().firstValue("Retry-After");
        if (response.statusCode() == 200 && message.isObject()) {
            audit.finished(name);
            Terminal.say("  " + name + ": " + describe(message));
        } else {
            // Not the body, which may quote the key.
            Terminal.say("  " + name + ": no completion, status " + response.statusCode()
                    + retryAfter.map(value -> ", Retry-After " + value).orElse(""));
        }
        retryAfter.ifPresent(value -> exchange.getResponseHeaders().set("Retry-After", value));
        Loopback.reply(exchange, response.statusCode(), response.body());
    }

    private static String describe(JsonNode message) {
        List<String> calls = new ArrayList<>();
        for (JsonNode call : message.path("tool_calls")) {
            calls.add(call.at("/function/name").asText() + " "
                    + call.at("/function/arguments").asText());
        }
        return calls.isEmpty() ? "answers" : "calls " + String.join(" and ", calls);
    }
}
