package dev.pawl.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** Serves a ledger on loopback, and tells when a worker has reached a moment. */
final class LedgerServer implements AutoCloseable {
    /** Longer than a restart, so that an attempt can arrive after the next worker's reconciler has asked about it. */
    private static final int SLOW_MILLIS = 2_000;

    private static final int SLOW_ONE_IN = 100;
    private static final int ORDERS_UNTIL_LOADED = 50;

    private final Ledger ledger;
    private final ServerSocket listener = new ServerSocket(0, 1_024, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile Watch watch = new Watch(Moment.OPENING);

    LedgerServer(Ledger ledger) throws IOException {
        this.ledger = ledger;
        threads.execute(this::accept);
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Returns a future that completes when a worker that connects from now on reaches the moment. */
    CompletableFuture<Void> watchFor(Moment moment) {
        Watch next = new Watch(moment);
        watch = next;
        return next.reached;
    }

    void stopWatching() {
        watch = new Watch(Moment.OPENING);
    }

    /** Returns once the slow attempts have landed, so that the ledger is final. The workers must be gone. */
    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdown();
        try {
            if (!threads.awaitTermination(1, TimeUnit.MINUTES)) {
                throw new IOException("The ledger still has connections");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void accept() {
        try {
            while (true) {
                Socket socket = listener.accept();
                Watch current = watch;
                threads.execute(() -> serve(socket, current));
            }
        } catch (IOException e) {
            if (!listener.isClosed()) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private void serve(Socket socket, Watch watching) {
        try (socket) {
            socket.setTcpNoDelay(true);
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                List<String> words = List.of(line.split(" "));
                Request request = Request.valueOf(words.get(0));
                List<String> arguments = words.subList(1, words.size());
                String reply = answer(request, arguments, watching);
                if (!(canWithhold(request, arguments, reply) && watching.reach(Moment.REPLY_WITHHELD))) {
                    socket.getOutputStream().write((reply + "\n").getBytes(UTF_8));
                }
            }
        } catch (IOException expected) {
            // The worker was killed.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private String answer(Request request, List<String> arguments, Watch watching) throws InterruptedException {
        switch (request) {
            case OPENING:
                watching.reach(Moment.OPENING);
                break;
            case ACKNOWLEDGED_ORDERS:
                watching.reach(Moment.RECOVERING);
                return joined(ledger.openOrders(true));
            case UNACKNOWLEDGED_ORDERS:
                return joined(ledger.openOrders(false));
            case NEW_ORDER:
                return Long.toString(ledger.newOrder());
            case ACKNOWLEDGE:
                ledger.acknowledge(order(arguments));
                break;
            case APPLY:
                return apply(arguments);
            case LOOK_UP:
                return ledger.lookUp(arguments.get(0), Integer.parseInt(arguments.get(1)));
            case FINISH:
                ledger.finish(order(arguments), arguments.subList(1, arguments.size()));
                if (watching.finished.incrementAndGet() == ORDERS_UNTIL_LOADED) {
                    watching.reach(Moment.LOADED);
                }
                break;
        }
        return "";
    }

    /** Takes time on both sides of the effect, so that kills fall on both. */
    private String apply(List<String> arguments) throws InterruptedException {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        Thread.sleep(random.nextInt(random.nextInt(SLOW_ONE_IN) == 0 ? SLOW_MILLIS : 4));
        String receipt =
                ledger.apply(order(arguments), arguments.get(1), arguments.get(2), Integer.parseInt(arguments.get(3)));
        Thread.sleep(random.nextInt(4));
        return receipt;
    }

    /** Only where a worker that forgets the call, or its order, is sure to be found out. */
    private boolean canWithhold(Request request, List<String> arguments, String reply) {
        return request == Request.APPLY
                && !reply.equals(Ledger.NOTHING)
                && !arguments.get(1).equals(Fulfilment.AT_MOST_ONCE)
                && ledger.isAcknowledged(order(arguments));
    }

    private static long order(List<String> arguments) {
        return Long.parseLong(arguments.get(0));
    }

    private static String joined(List<Long> orders) {
        return orders.stream().map(String::valueOf).collect(Collectors.joining(" "));
    }

    private static final class Watch {
        final Moment moment;
        final AtomicInteger finished = new AtomicInteger();
        final CompletableFuture<Void> reached = new CompletableFuture<>();

        Watch(Moment moment) {
            this.moment = moment;
        }

        /** Returns whether this is what was waited for, and for the first time. */
        boolean reach(Moment now) {
            return now == moment && reached.complete(null);
        }
    }
}
