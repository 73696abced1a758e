package dev.pawl.demo.stage;

import dev.pawl.demo.shop.ShopServer;
import java.io.IOException;
import java.net.URI;

/** Runs the shop in a process of its own, so that its ledger is out of the worker's reach. */
final class ShopProcess {
    private ShopProcess() {}

    /** Starts the process, and returns the shop's address once it listens. */
    static URI start(int expectedPayments) throws IOException {
        Process process = ChildJvm.builder(ShopProcess.class, expectedPayments).start();
        // The JVM may print notices of its own first.
        return process.inputReader()
                .lines()
                .filter(line -> line.startsWith("http://"))
                .findFirst()
                .map(URI::create)
                .orElseThrow(() -> new IOException("The shop did not start"));
    }

    public static void main(String[] args) throws IOException {
        ChildJvm.exitWithParent();
        System.out.println(ShopServer.start(Integer.parseInt(args[0])));
    }
}
