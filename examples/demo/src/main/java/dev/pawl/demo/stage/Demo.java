package dev.pawl.demo.stage;

import dev.pawl.demo.Order;
import dev.pawl.demo.shop.Payment;
import dev.pawl.demo.shop.ShopClient;
import dev.pawl.demo.shop.Totals;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Starts a shop and a worker, kills the worker in mid-flight, starts another, and audits the shop's ledger. */
public final class Demo {
    private static final String USAGE =
            "Usage: ./dev demo [ORDERS.jsonl]\nEach line of the file is an order, such as " + OrderFile.EXAMPLE;

    private static final int FAILED = 1;
    private static final int BAD_INPUT = 2;

    private Demo() {}

    public static void main(String[] args) throws InterruptedException {
        if (List.of(args).contains("--help") || List.of(args).contains("-h")) {
            System.out.println(USAGE);
            return;
        }
        if (args.length > 1) {
            exit(BAD_INPUT, USAGE);
        }
        try {
            List<Order> orders = args.length == 0 ? OrderFile.bundled() : OrderFile.read(Path.of(args[0]));
            System.exit(run(orders) ? 0 : FAILED);
        } catch (OrderFileException e) {
            exit(BAD_INPUT, String.valueOf(e.getMessage()));
        } catch (IOException e) {
            exit(FAILED, "The demo failed: " + e);
        }
    }

    /** Tells whether every order was charged once. */
    private static boolean run(List<Order> orders) throws IOException, InterruptedException {
        Path directory = Scratch.directory("pawl-demo");

        URI address = ShopProcess.start(orders.size());
        ShopClient shop = new ShopClient(address);
        System.out.println("The shop is at " + address + ". It charges a payment as often as it receives it.");

        Process first = Worker.start(directory, address, orders);
        System.out.println("Worker " + first.pid() + " starts on the orders: three quotes and a payment for each.");
        Payment lostReply = awaitOutage(shop, first);
        System.out.println("The shop has charged " + lostReply.orderId() + ", but its reply has not arrived.");

        ChildJvm.kill(first.toHandle());
        System.out.println("Killed worker " + first.pid() + " with SIGKILL (exit status " + first.waitFor() + ").");
        shop.endOutage();

        Process second = Worker.start(directory, address, orders);
        System.out.println("Worker " + second.pid() + " opens the same journal and submits every order again.");
        int status = second.waitFor();
        if (status != 0) {
            System.err.println("Worker " + second.pid() + " failed with exit status " + status + ".");
        }

        Totals ledger = shop.totals();
        System.out.println("Payments of the dead worker that arrived late and were refused: " + ledger.refused());
        System.out.println("The shop's ledger:");
        System.out.printf(
                "orders=%s charges=%s duplicates=%s%n", ledger.orders(), ledger.charges(), ledger.duplicates());
        return status == 0 && ledger.orders() == orders.size() && ledger.duplicates() == 0;
    }

    private static Payment awaitOutage(ShopClient shop, Process worker) throws IOException, InterruptedException {
        while (!worker.waitFor(20, TimeUnit.MILLISECONDS)) {
            Optional<Payment> lostReply = shop.outage();
            if (lostReply.isPresent()) {
                return lostReply.get();
            }
        }
        throw new IOException("The worker ended with exit status " + worker.exitValue() + " before it was killed");
    }

    private static void exit(int status, String message) {
        System.err.println(message);
        System.exit(status);
    }
}
