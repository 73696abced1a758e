package dev.pawl.cluster.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.pawl.cluster.process.Loopback;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.URLDecoder;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Delays each write to an S3 server and notes every request. It passes bytes on unchanged, because they are signed. */
final class SlowProxy implements AutoCloseable {
    private static final int WRITE_DELAY_MILLIS = 50;
    private static final Pattern CONTENT_LENGTH = Pattern.compile("\r\ncontent-length: *(\\d+)");

    private final ServerSocket listener = Loopback.listen();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private final int serverPort;

    SlowProxy(int serverPort) throws IOException {
        this.serverPort = serverPort;
        inBackground(() -> {
            while (!listener.isClosed()) {
                Socket client = listener.accept();
                inBackground(() -> relay(client));
            }
        });
    }

    URI address() {
        return Loopback.http(listener.getLocalPort());
    }

    /** Returns the requests whose path or query has this text. */
    List<Request> requestsFor(String text) {
        return requests.stream()
                .filter(request -> request.target.contains(text))
                .toList();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }

    private void relay(Socket client) throws IOException, InterruptedException {
        try (client;
                Socket server = new Socket(Loopback.address(), serverPort)) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            inBackground(() -> {
                try (client) {
                    server.getInputStream().transferTo(client.getOutputStream());
                }
            });
            InputStream in = new BufferedInputStream(client.getInputStream());
            while (!listener.isClosed()) {
                forwardRequest(in, server.getOutputStream());
            }
        }
    }

    private void forwardRequest(InputStream in, OutputStream out) throws IOException, InterruptedException {
        String head = readHead(in);
        String headers = head.toLowerCase(Locale.ROOT);
        if (headers.contains("\r\ntransfer-encoding:")) {
            throw new IllegalStateException("This proxy needs a Content-Length: " + head);
        }
        String[] words = head.split(" ", 3);
        Matcher header = CONTENT_LENGTH.matcher(headers);
        int length = header.find() ? Integer.parseInt(header.group(1)) : 0;
        Request request = new Request(
                words[0], URLDecoder.decode(words[1], ISO_8859_1), length, headers.contains("x-amz-copy-source"));
        requests.add(request);
        if (request.isWrite()) {
            Thread.sleep(WRITE_DELAY_MILLIS);
        }
        out.write(head.getBytes(ISO_8859_1));
        out.write(in.readNBytes(length));
    }

    private static String readHead(InputStream in) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
            int next = in.read();
            if (next < 0) {
                throw new EOFException();
            }
            head.append((char) next);
        }
        return head.toString();
    }

    private void inBackground(SocketWork work) {
        threads.execute(() -> {
            try {
                work.run();
            } catch (IOException | InterruptedException closed) {
                // This is how every connection ends, and the other side sees it as its own socket's end.
            }
        });
    }

    /** A copy is how an S3 file system imitates a rename. */
    record Request(String method, String target, int length, boolean isCopy) {
        boolean isWrite() {
            return !method.equals("GET") && !method.equals("HEAD");
        }
    }

    private interface SocketWork {
        void run() throws IOException, InterruptedException;
    }
}
