package dev.pawl.demo.shop;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** The service, on loopback. One thread handles every request, so settling a payment cannot race with charging it. */
public final class ShopServer {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int MAX_CONNECTIONS = 1024;

    private final Ledger ledger = new Ledger();
    private final Outage outage;

    private ShopServer(Outage outage) {
        this.outage = outage;
    }

    /** Starts a service that has an {@link Outage} halfway through this many payments, and returns its address. */
    public static URI start(int expectedPayments) throws IOException {
        // By default each reply would wait for a delayed ACK, and connections that a client still pools would be
        // closed.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        System.setProperty("sun.net.httpserver.maxIdleConnections", String.valueOf(MAX_CONNECTIONS));

        ShopServer shop = new ShopServer(new Outage(expectedPayments));
        InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        HttpServer server = HttpServer.create(new InetSocketAddress(loopback, 0), MAX_CONNECTIONS);
        server.createContext("/quote", shop::quote);
        server.createContext("/pay", shop::pay);
        server.createContext("/settle", shop::settle);
        server.createContext("/totals", exchange -> reply(exchange, shop.ledger.totals()));
        server.createContext("/outage/check", shop::checkOutage);
        server.createContext("/outage/end", shop::endOutage);
        server.start();
        return URI.create("http://" + loopback.getHostAddress() + ":"
                + server.getAddress().getPort());
    }

    /** Prices change from one request to the next, so only a replayed quote is the same after a crash. */
    private void quote(HttpExchange exchange) throws IOException {
        Quote.Request request = JSON.readValue(exchange.getRequestBody(), Quote.Request.class);
        reply(exchange, new Quote(request.carrier(), ThreadLocalRandom.current().nextLong(300, 900)));
    }

    private void pay(HttpExchange exchange) throws IOException {
        Payment payment = JSON.readValue(exchange.getRequestBody(), Payment.class);
        Outage.Fate fate = outage.fateOf(payment);
        if (fate == Outage.Fate.ANSWERED) {
            reply(exchange, ledger.charge(payment), HttpURLConnection.HTTP_CONFLICT);
        } else if (fate == Outage.Fate.REPLY_LOST) {
            ledger.charge(payment);
        }
    }

    private void settle(HttpExchange exchange) throws IOException {
        Payment payment = JSON.readValue(exchange.getRequestBody(), Payment.class);
        Optional<Charge> charge = ledger.settle(payment);
        // A delayed payment turns up at the worst time: just after the ledger was found to be without it.
        outage.release(payment.key()).ifPresent(ledger::charge);
        reply(exchange, charge, HttpURLConnection.HTTP_NO_CONTENT);
    }

    private void checkOutage(HttpExchange exchange) throws IOException {
        reply(exchange, outage.lostReplyAtWorstMoment(), HttpURLConnection.HTTP_NO_CONTENT);
    }

    private void endOutage(HttpExchange exchange) throws IOException {
        outage.end();
        replyEmpty(exchange, HttpURLConnection.HTTP_NO_CONTENT);
    }

    private static void reply(HttpExchange exchange, Optional<?> body, int statusIfNone) throws IOException {
        if (body.isPresent()) {
            reply(exchange, body.get());
        } else {
            replyEmpty(exchange, statusIfNone);
        }
    }

    private static void reply(HttpExchange exchange, Object body) throws IOException {
        try (exchange) {
            byte[] json = JSON.writeValueAsBytes(body);
            exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, json.length);
            exchange.getResponseBody().write(json);
        }
    }

    private static void replyEmpty(HttpExchange exchange, int status) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(status, -1);
        }
    }
}
