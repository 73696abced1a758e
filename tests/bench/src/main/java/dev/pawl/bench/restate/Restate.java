package dev.pawl.bench.restate;

import dev.pawl.bench.probe.Checks;
import dev.pawl.bench.probe.Load;
import dev.pawl.bench.probe.Payloads;
import dev.pawl.bench.probe.Probe;
import dev.pawl.bench.probe.Reading;
import dev.pawl.bench.probe.Round;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;

/** The client of the server and the service that {@code with-restate} has started. A call is a {@code ctx.run}. */
public final class Restate implements Probe {
    private static final String ADMIN = "http://127.0.0.1:9070";
    private static final String HANDLERS = "http://127.0.0.1:8080/bench";
    private static final String SERVICE = "http://127.0.0.1:9080";

    // Without a pool, the client takes less of the cores that it shares with the server.
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .executor(Runnable::run)
            .build();
    private final Load load = new Load(Payloads.USUAL_BYTES, this::invoke);

    private Restate() throws InterruptedException {
        succeed("register the service", ADMIN + "/deployments", "{\"uri\":\"" + SERVICE + "\"}");
        succeed("reach the service", HANDLERS + "/count", "null");
    }

    /** Each request is a {@link Round}. */
    public static void main(String[] args) {
        Probe.serve(Restate::new);
    }

    @Override
    public Reading measure(String request) throws Exception {
        Reading reading = load.run(Round.parse(request));
        Checks.expect(
                "calls",
                load.calls(),
                Long.parseLong(post(HANDLERS + "/count", "null").get()));
        return reading;
    }

    /** The request id is not sent as an idempotency key, which would give Restate more to record. */
    private CompletableFuture<Integer> invoke(String unusedRequestId) {
        return post(HANDLERS + "/run", Integer.toString(Load.CALLS_PER_ACTION)).thenApply(Integer::valueOf);
    }

    /** The server refuses requests while it starts. */
    private void succeed(String what, String address, String json) throws InterruptedException {
        for (int attemptsLeft = 300; ; attemptsLeft--) {
            Throwable failure =
                    post(address, json).handle((body, error) -> error).join();
            if (failure == null) {
                return;
            }
            if (attemptsLeft == 0) {
                throw new IllegalStateException("Could not " + what, failure);
            }
            Thread.sleep(100);
        }
    }

    private CompletableFuture<String> post(String address, String json) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(address))
                .header("content-type", "application/json")
                .timeout(Checks.PATIENCE)
                .POST(HttpRequest.BodyPublishers.ofString(json))
                .build();
        return http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).thenApply(response -> {
            if (response.statusCode() >= 300) {
                throw new IllegalStateException(address + " gave " + response.statusCode() + ": " + response.body());
            }
            return response.body();
        });
    }
}
