package dev.pawl.approval;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The paid service, on loopback. It ignores idempotency keys, so that any repeated call shows on the bill. */
final class ModelServer implements AutoCloseable {
    private final HttpServer server;
    private final AtomicInteger paidCalls = new AtomicInteger();
    private final Set<String> items = ConcurrentHashMap.newKeySet();

    ModelServer() throws IOException {
        // By default each reply would wait for a delayed ACK.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.createContext("/review", this::review);
        server.start();
    }

    static Review.Model client(URI address) {
        HttpClient http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build();
        return (item, key) -> {
            HttpRequest request = HttpRequest.newBuilder(address)
                    .header("Idempotency-Key", key)
                    .POST(HttpRequest.BodyPublishers.ofString(String.valueOf(item)))
                    .build();
            HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
            if (response.statusCode() != HttpURLConnection.HTTP_OK) {
                throw new IOException("The model answered with status " + response.statusCode());
            }
            return response.body();
        };
    }

    URI address() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/review");
    }

    int paidCalls() {
        return paidCalls.get();
    }

    int items() {
        return items.size();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void review(HttpExchange exchange) throws IOException {
        try (exchange) {
            String item = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            items.add(item);
            paidCalls.incrementAndGet();
            byte[] review = ("Item " + item + " is fine").getBytes(UTF_8);
            exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, review.length);
            exchange.getResponseBody().write(review);
        }
    }
}
