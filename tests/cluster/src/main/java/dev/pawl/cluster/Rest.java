package dev.pawl.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pawl.cluster.process.Await;
import dev.pawl.cluster.process.Loopback;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;

/** A JobManager's REST API. */
final class Rest {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient http = Loopback.httpClient();
    private final URI address;

    Rest(URI address) {
        this.address = address;
    }

    JsonNode get(String path) throws IOException, InterruptedException {
        return send("GET", path, HttpRequest.BodyPublishers.noBody());
    }

    JsonNode send(String method, String path, Map<String, ?> body) throws IOException, InterruptedException {
        return send(method, path, HttpRequest.BodyPublishers.ofByteArray(JSON.writeValueAsBytes(body)));
    }

    /** Waits for an operation that an earlier request began, and returns its result. */
    JsonNode result(String path) throws Exception {
        Await.until(
                path + " is complete", () -> get(path).at("/status/id").asText().equals("COMPLETED"));
        return get(path).path("operation");
    }

    private JsonNode send(String method, String path, HttpRequest.BodyPublisher body)
            throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(address.resolve(path))
                .method(method, body)
                .header("Content-Type", "application/json")
                .timeout(Await.PATIENCE)
                .build();
        HttpResponse<String> reply = http.send(request, HttpResponse.BodyHandlers.ofString());
        if (reply.statusCode() / 100 != 2) {
            throw new IOException(method + " " + path + " answered " + reply.statusCode() + ": " + reply.body());
        }
        return JSON.readTree(reply.body());
    }
}
