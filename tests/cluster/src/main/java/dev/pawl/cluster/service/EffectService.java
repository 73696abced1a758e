package dev.pawl.cluster.service;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_NO_CONTENT;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.pawl.cluster.job.Call;
import dev.pawl.cluster.job.Receipt;
import dev.pawl.cluster.process.Loopback;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.OptionalLong;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;

/** A {@link Ledger} behind HTTP on loopback. */
public final class EffectService implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int MAX_CONNECTIONS = 4_096;
    private static final int MAX_LATENCY_MILLIS = 40;

    private final Ledger ledger = new Ledger();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private volatile Stall stall = Stall.none();

    public EffectService() throws IOException {
        // By default each reply would wait for a delayed ACK, and connections that a client pools would be closed.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxIdleConnections", String.valueOf(MAX_CONNECTIONS));
        System.setProperty("sun.net.httpserver.idleInterval", "3600");

        server = HttpServer.create(new InetSocketAddress(Loopback.address(), 0), MAX_CONNECTIONS);
        server.setExecutor(threads);
        server.createContext("/apply", this::apply);
        server.createContext("/settle", this::settle);
        server.createContext("/receipt", this::receive);
        server.start();
    }

    public URI address() {
        return Loopback.http(server.getAddress().getPort());
    }

    public Ledger ledger() {
        return ledger;
    }

    /** Starts to hold calls that come from the process with this id. */
    public Stall stall(long process) {
        stall = new Stall(process);
        return stall;
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void apply(HttpExchange exchange) throws IOException {
        Call call = JSON.readValue(exchange.getRequestBody(), Call.class);
        Stall.Held held = stall.admit(call);
        try {
            held.pass(Stall.Point.BEFORE_EFFECT);
            OptionalLong effect = ledger.apply(call);
            held.pass(Stall.Point.BEFORE_REPLY);
            // So that a fault also finds calls at points that nobody chose.
            Thread.sleep(ThreadLocalRandom.current().nextInt(MAX_LATENCY_MILLIS));
            reply(exchange, effect, HTTP_CONFLICT);
        } catch (InterruptedException closing) {
            exchange.close();
        }
    }

    private void settle(HttpExchange exchange) throws IOException {
        Call call = JSON.readValue(exchange.getRequestBody(), Call.class);
        OptionalLong effect = ledger.settle(call);
        stall.settled(call);
        reply(exchange, effect, HTTP_NO_CONTENT);
    }

    private void receive(HttpExchange exchange) throws IOException {
        long process = Long.parseLong(exchange.getRequestURI().getQuery());
        ledger.receive(JSON.readValue(exchange.getRequestBody(), Receipt.class), process);
        reply(exchange, OptionalLong.empty(), HTTP_OK);
    }

    private static void reply(HttpExchange exchange, OptionalLong effect, int statusWithout) throws IOException {
        try (exchange) {
            if (effect.isEmpty()) {
                exchange.sendResponseHeaders(statusWithout, -1);
                return;
            }
            byte[] body = Long.toString(effect.getAsLong()).getBytes(UTF_8);
            exchange.sendResponseHeaders(HTTP_OK, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
