package dev.pawl.contract;

import static dev.pawl.contract.Waiting.get;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Holds threads until the test lets them go. */
final class Gate {
    private final CompletableFuture<Void> opened = new CompletableFuture<>();

    void open() {
        opened.complete(null);
    }

    void pass() throws Exception {
        get(opened);
    }

    /** Waits as a client that ignores interrupts does. */
    void passDespiteInterrupts() {
        opened.copy()
                .orTimeout(Waiting.PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
