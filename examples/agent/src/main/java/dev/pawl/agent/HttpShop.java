package dev.pawl.agent;

import dev.pawl.CallInfo;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Map;
import java.util.Optional;

/** The shop's client. */
public final class HttpShop implements Shop {
    private final HttpClient http = HttpClient.newHttpClient();
    private final URI address;

    public HttpShop(URI address) {
        this.address = address;
    }

    @Override
    public String lookUp(String customer, String order) throws IOException, InterruptedException {
        return post("/look-up", Map.of("customer", customer, "order", order));
    }

    @Override
    public String refund(String customer, String order, CallInfo call) throws IOException, InterruptedException {
        return post(
                "/refund",
                Map.of("customer", customer, "order", order, "key", call.idempotencyKey(), "attempt", call.attempt()));
    }

    @Override
    public Optional<String> settle(CallInfo call) throws IOException, InterruptedException {
        String receipt = post("/settle", Map.of("key", call.idempotencyKey(), "attempt", call.attempt()));
        return receipt.isEmpty() ? Optional.empty() : Optional.of(receipt);
    }

    /** A bad status is an IOException, which goes to the reconciler: a gateway's 504 may hide a paid refund. */
    private String post(String path, Map<String, Object> body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(address.resolve(path))
                .POST(BodyPublishers.ofByteArray(Json.MAPPER.writeValueAsBytes(body)))
                .build();
        HttpResponse<String> response = http.send(request, BodyHandlers.ofString());
        if (response.statusCode() != HttpURLConnection.HTTP_OK) {
            throw new IOException("The shop answered " + path + " with status " + response.statusCode());
        }
        return response.body();
    }
}
