package dev.pawl.consumer;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;

/** An HTTP server on loopback, which answers one request at a time. */
final class Server implements AutoCloseable {
    private static final String HOST = "127.0.0.1";

    private final HttpServer server;

    @SuppressWarnings("AddressSelection") // A literal has one address.
    Server(HttpHandler handler) throws IOException {
        server = HttpServer.create(new InetSocketAddress(HOST, 0), 0);
        server.createContext("/", handler);
        server.start();
    }

    String address() {
        return "http://" + HOST + ":" + server.getAddress().getPort();
    }

    /** Also ends the connection, which spares each later request a delayed acknowledgement. */
    static void reply(HttpExchange exchange, int status, byte[] body) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
