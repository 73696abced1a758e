package dev.pawl.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** Runs the application in JVMs of its own, and plays the services that it calls. */
final class Shop {
    static final String RECEIPT = "Quote[price=10.50, until=2024-07-01T10:15+02:00[Europe/Paris], "
            + "note=Optional[offer done]]; decline done for 3 days; settle done";

    private static final int KILLED = 128 + 9;

    private final List<Effect> effects = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Process> victim = new CompletableFuture<>();

    private Shop() {}

    static List<String> onClassPath(String classPath, String... options) {
        return Command.join(java(Build.JAVA, options), List.of("-cp", classPath, "shop.Main"));
    }

    static List<String> onModulePath(String java, String modulePath, String... options) {
        return Command.join(java(java, options), List.of("-p", modulePath, "-m", "shop/shop.Main"));
    }

    private static List<String> java(String java, String... options) {
        // Without its file of counters, a killed JVM leaves nothing behind.
        return Command.join(
                List.of(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"), List.of(options));
    }

    /** Runs an application that must fail before it calls anything, and returns what it printed. */
    static String refusal(Path directory, List<String> command) throws Exception {
        Shop shop = new Shop();
        try (Server server = new Server(shop::answer)) {
            shop.victim.cancel(false);
            String printed = Command.fail(directory, System.getenv(), arguments(command, server));
            assertThat(shop.effects).isEmpty();
            return printed;
        }
    }

    /** Kills {@code first} once it has paid, has {@code second} finish the order, and returns what that printed. */
    static String assertRecovers(Path parent, List<String> first, List<String> second) throws Exception {
        Path directory = Files.createTempDirectory(parent, "shop");
        Shop shop = new Shop();
        try (Server server = new Server(shop::answer);
                Command doomed = new Command(directory, System.getenv(), arguments(first, server))) {
            shop.victim.complete(doomed.process());
            doomed.expectExit(KILLED);
            assertThat(shop.effects).extracting(Effect::operation).containsExactlyInAnyOrder("offer", "decline", "pay");

            String printed = Command.run(directory, System.getenv(), arguments(second, server));

            assertThat(printed).contains(RECEIPT);
            assertThat(shop.effects.subList(3, shop.effects.size()))
                    .extracting(Effect::operation)
                    .containsExactly("settle", "mail");
            assertThat(shop.effects.get(3).key()).isEqualTo(shop.effects.get(2).key());
            return printed;
        }
    }

    private static List<String> arguments(List<String> command, Server server) {
        return Command.join(command, List.of("journal", server.address()));
    }

    private void answer(HttpExchange exchange) throws IOException {
        String operation = exchange.getRequestURI().getPath().substring(1);
        effects.add(new Effect(operation, exchange.getRequestURI().getQuery()));
        if (operation.equals("pay")) {
            victim.join().destroyForcibly().onExit().join();
        }
        Server.reply(exchange, 200, (operation + " done").getBytes(UTF_8));
    }

    private record Effect(String operation, String key) {}
}
