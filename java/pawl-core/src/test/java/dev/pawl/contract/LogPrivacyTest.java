package dev.pawl.contract;

import static dev.pawl.contract.Calls.thrownBy;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import dev.pawl.DurableCallable;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Pawl's log names actions and calls, and never quotes a value or an exception's message, at any level. */
class LogPrivacyTest extends RuntimeFixture {
    private static final String SECRET = "4111-1111";

    private final Warnings log = new Warnings(Level.TRACE);

    @AfterEach
    void nothingWasQuoted() {
        log.close();
        assertThat(log.all()).isNotEmpty().noneMatch(line -> line.contains(SECRET));
    }

    @Test
    void valueThatNoLongerDecodes() throws Exception {
        runAndHold(ctx -> ctx.durableExecute(DurableCallable.of("card", String.class, () -> SECRET)));

        Throwable failure = start(ctx -> ctx.durableExecute(DurableCallable.of("card", Long.class, () -> 1L)))
                .failure();

        assertThat(failure).hasStackTraceContaining(SECRET);
    }

    @Test
    void errorThatStopsAnAction() throws Exception {
        start(ctx -> {
                    throw new AssertionError(SECRET);
                })
                .failure();
    }

    @Test
    void reconcilerThatCannotTell() throws Exception {
        run(ctx -> thrownBy(() -> ctx.durableExecute(
                effects.failing("pay", new IOException(SECRET)).withReconciler(() -> {
                    throw new IOException(SECRET);
                }))));
    }

    @Test
    void stageThatCannotBeCancelled() throws Exception {
        CompletableFuture<String> stage = new CompletableFuture<>() {
            @Override
            public boolean cancel(boolean interrupt) {
                throw new UnsupportedOperationException(SECRET);
            }
        };

        run(ctx -> thrownBy(() -> ctx.durableExecute(
                DurableCallable.ofAsync("ask", String.class, () -> stage).withTimeout(BRIEF))));

        log.await("cannot be cancelled");
    }
}
