package shop;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.Action;
import dev.pawl.DurableRuntime;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;

/** Takes a journal directory and the services' address, finishes one order, and prints its receipt. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws Exception {
        Action<String, Checkout.Receipt> checkout = Checkout.action((operation, key) -> {
            URI request = URI.create(args[1] + "/" + operation + "?" + key);
            try (InputStream reply =
                    request.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
                return new String(reply.readAllBytes(), UTF_8);
            }
        });
        try (DurableRuntime runtime = DurableRuntime.open(Path.of(args[0]), checkout)) {
            System.out.println(runtime.submit(checkout, "order-17", "tea").get());
        }
    }
}
