package dev.pawl.examples.flink.port;

import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;

/** The client of a model that charges for each prompt. The port leaves it as it is. */
final class Model {
    private final HttpClient http = HttpClient.newHttpClient();
    private final URI address;

    Model(URI address) {
        this.address = address;
    }

    CompletableFuture<String> ask(String prompt) {
        HttpRequest request = HttpRequest.newBuilder(address)
                .POST(HttpRequest.BodyPublishers.ofString(prompt))
                .build();
        return http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).thenApply(response -> {
            if (response.statusCode() != HttpURLConnection.HTTP_OK) {
                throw new IllegalStateException("The model answered " + response.statusCode());
            }
            return response.body();
        });
    }
}
