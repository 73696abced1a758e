package dev.pawl.demo.shop;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** Talks to a {@link ShopServer}. */
public final class ShopClient implements Shop {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI address;

    public ShopClient(URI address) {
        this.address = address;
    }

    @Override
    public Quote quote(String orderId, String carrier) throws IOException, InterruptedException {
        return JSON.readValue(post("/quote", new Quote.Request(orderId, carrier)), Quote.class);
    }

    @Override
    public Charge pay(Payment payment) throws IOException, InterruptedException {
        return JSON.readValue(post("/pay", payment), Charge.class);
    }

    @Override
    public Optional<Charge> settle(Payment payment) throws IOException, InterruptedException {
        byte[] charge = post("/settle", payment);
        return charge.length == 0 ? Optional.empty() : Optional.of(JSON.readValue(charge, Charge.class));
    }

    /** Returns what the ledger holds. */
    public Totals totals() throws IOException, InterruptedException {
        return JSON.readValue(post("/totals", Map.of()), Totals.class);
    }

    /** Returns the payment whose reply was lost, if the {@link Outage} has reached its worst moment. */
    public Optional<Payment> outage() throws IOException, InterruptedException {
        byte[] payment = post("/outage/check", Map.of());
        return payment.length == 0 ? Optional.empty() : Optional.of(JSON.readValue(payment, Payment.class));
    }

    /** Has payments answered again. */
    public void endOutage() throws IOException, InterruptedException {
        post("/outage/end", Map.of());
    }

    private byte[] post(String path, Object body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(address.resolve(path))
                .timeout(TIMEOUT)
                .POST(HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body)))
                .build();
        HttpResponse<byte[]> response = http.send(request, HttpResponse.BodyHandlers.ofByteArray());
        if (response.statusCode() >= HttpURLConnection.HTTP_MULT_CHOICE) {
            throw new IOException(path + " answered with status " + response.statusCode());
        }
        return response.body();
    }
}
