package dev.pawl.demo.stage;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pawl.Action;
import dev.pawl.DurableRuntime;
import dev.pawl.RuntimeStats;
import dev.pawl.demo.Checkout;
import dev.pawl.demo.Order;
import dev.pawl.demo.shop.Charge;
import dev.pawl.demo.shop.ShopClient;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The process that is killed. It has no code for recovery: its second run is the same as its first. */
final class Worker {
    private static final ObjectMapper JSON = new ObjectMapper();

    private Worker() {}

    static Process start(Path directory, URI shop, List<Order> orders) throws IOException {
        Path ordersFile = Files.write(directory.resolve("orders.json"), JSON.writeValueAsBytes(orders));
        return ChildJvm.builder(Worker.class, directory.resolve("journal"), shop, ordersFile)
                .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    public static void main(String[] args) throws IOException {
        ChildJvm.exitWithParent();
        Path journal = Path.of(args[0]);
        TracedShop shop = new TracedShop(new ShopClient(URI.create(args[1])));
        Order[] orders = JSON.readValue(Path.of(args[2]).toFile(), Order[].class);

        Action<Order, Charge> checkout = Checkout.action(shop);
        try (DurableRuntime runtime = DurableRuntime.open(journal, checkout)) {
            List<CompletableFuture<Charge>> charges = new ArrayList<>();
            for (Order order : orders) {
                // An id that the journal already has joins that request, finished or not.
                charges.add(runtime.submit(checkout, order.id(), order));
            }
            shop.printTable(charges.stream().map(CompletableFuture::join).toList());

            RuntimeStats calls = runtime.stats();
            System.out.printf(
                    "Calls: replayed=%s reconciled=%s run=%s%n", calls.replayed(), calls.reconciled(), calls.started());
        }
    }
}
