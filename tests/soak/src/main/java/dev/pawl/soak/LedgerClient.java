package dev.pawl.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A worker's connections to the ledger. They stay open for as long as the worker lives. */
final class LedgerClient {
    private final int port;
    private final Queue<Connection> idle = new ConcurrentLinkedQueue<>();

    LedgerClient(int port) {
        this.port = port;
    }

    String ask(Request request, Object... arguments) throws IOException {
        StringBuilder line = new StringBuilder(request.name());
        for (Object argument : arguments) {
            line.append(' ').append(argument);
        }
        Connection pooled = idle.poll();
        Connection connection = pooled == null ? new Connection(port) : pooled;
        connection.socket.getOutputStream().write(line.append('\n').toString().getBytes(UTF_8));
        String reply = connection.in.readLine();
        if (reply == null) {
            throw new EOFException("The ledger hung up");
        }
        idle.add(connection);
        return reply;
    }

    private static final class Connection {
        final Socket socket;
        final BufferedReader in;

        Connection(int port) throws IOException {
            socket = new Socket(InetAddress.getLoopbackAddress(), port);
            socket.setTcpNoDelay(true);
            in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        }
    }
}
