package dev.pawl.soak;

import dev.pawl.Action;
import dev.pawl.DurableRuntime;
import dev.pawl.RetryPolicy;
import dev.pawl.Submission;
import dev.pawl.internal.jni.NativeLibrary;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;

/** The JVM that is killed. It takes up the open orders, and then keeps a fixed number in flight. */
public final class Worker {
    private static final int CONCURRENT_ORDERS = 32;
    /** Enough that RocksDB has tables to write and compact when a kill comes. */
    private static final int BALLAST_BYTES = 3_000;

    private final LedgerClient ledger;
    private final Action<String, String> action;
    private final DurableRuntime runtime;
    private final Semaphore places = new Semaphore(CONCURRENT_ORDERS);

    private Worker(LedgerClient ledger, Action<String, String> action, DurableRuntime runtime) {
        this.ledger = ledger;
        this.action = action;
        this.runtime = runtime;
    }

    /** Takes the journal, the ledger's port, whether to reconcile, and how many new orders to make. */
    public static void main(String[] arguments) throws Exception {
        Thread watcher = new Thread(Worker::haltAtEndOfInput, "parent-watcher");
        watcher.setDaemon(true);
        watcher.start();
        LedgerClient ledger = new LedgerClient(Integer.parseInt(arguments[1]));
        Action<String, String> action = new Fulfilment(ledger, Boolean.parseBoolean(arguments[2])).action();
        // Loaded first, so that a kill that aims at opening falls in the journal's recovery.
        NativeLibrary.load();
        ledger.ask(Request.OPENING);
        // A run of early kills could use up the default budgets, and giving up is not what is being tested.
        try (DurableRuntime runtime = DurableRuntime.builder(Path.of(arguments[0]))
                .codec(new TextCodec())
                .maxAttemptsAfterCrashes(1_000)
                .reconcilerPolicy(RetryPolicy.attempts(1_000))
                .open(action)) {
            new Worker(ledger, action, runtime).work(Long.parseLong(arguments[3]));
        }
    }

    private void work(long newOrders) throws IOException, InterruptedException {
        // What was acknowledged is never submitted again: that would hide its loss.
        List<String> acknowledged = words(ledger.ask(Request.ACKNOWLEDGED_ORDERS));
        List<String> unacknowledged = words(ledger.ask(Request.UNACKNOWLEDGED_ORDERS));
        for (String order : acknowledged) {
            places.acquire();
            follow(order, runtime.result(action, order));
        }
        for (String order : unacknowledged) {
            places.acquire();
            submit(order);
        }
        for (long made = 0; made < newOrders; made++) {
            places.acquire();
            submit(ledger.ask(Request.NEW_ORDER));
        }
        places.acquire(CONCURRENT_ORDERS);
    }

    private void submit(String order) {
        byte[] ballast = new byte[BALLAST_BYTES];
        new Random(Long.parseLong(order)).nextBytes(ballast);
        Submission<String> submission =
                runtime.submit(action, order, Base64.getEncoder().encodeToString(ballast));
        follow(order, submission.accepted().thenCompose(accepted -> {
            tell(Request.ACKNOWLEDGE, order);
            return submission;
        }));
    }

    /** An order that fails stays open in the ledger, which counts it as lost. */
    private void follow(String order, CompletableFuture<String> result) {
        CompletableFuture<Void> unused = result.thenAccept(receipts -> tell(Request.FINISH, order, receipts))
                .whenComplete((done, failure) -> {
                    if (failure != null) {
                        System.err.println("Order " + order + " did not finish: " + failure.getCause());
                    }
                    places.release();
                });
    }

    private void tell(Request request, Object... arguments) {
        try {
            ledger.ask(request, arguments);
        } catch (IOException e) {
            throw new CompletionException(e);
        }
    }

    private static List<String> words(String line) {
        return line.isEmpty() ? List.of() : List.of(line.split(" "));
    }

    /** Standard input ends however the parent dies. */
    private static void haltAtEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            System.err.println("Lost touch with the parent process: " + e);
        }
        Runtime.getRuntime().halt(1);
    }
}
