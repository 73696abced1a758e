package dev.pawl.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.flink.kit.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every version of Pawl must go on from what format 1 stored. */
class FixtureTest extends FixtureJob {
    @ParameterizedTest
    @ValueSource(strings = {"hashmap", "rocksdb"})
    void aStoredSavepointIsRestored(String backend) throws Exception {
        config.put("state.backend.type", backend);
        config.put("parallelism.default", "1");
        copy(FIXTURES.resolve("savepoint"), directory.resolve("savepoint"));
        restore(directory.resolve("savepoint").toUri().toString(), topology());

        goOn();
    }

    @Test
    void aStoredLogIsTakenOver() throws Exception {
        config.put("parallelism.default", "3");
        copy(FIXTURES.resolve("log"), directory.resolve("checkpoints/pawl"));
        start(topology());

        goOn();
    }

    private void goOn() throws Exception {
        orders.add(Order.of("a", "finished"));
        orders.add(Order.of("c", "early", 1));
        approvals.add(Order.of("b", "waiting", 7));
        finish();

        assertThat(results.records())
                .containsExactlyInAnyOrder(
                        "finished=1 after null for 0",
                        "cut-off=2 after finished for 0",
                        "queued=3 after cut-off for 0",
                        "ask waiting",
                        "waiting=1 after null for 7",
                        "ask behind",
                        "behind=2 after waiting for 8",
                        "ask early",
                        "early=1 after null for 9");
        // This provider has not seen the call that was cut off, so its reconciler lets it run.
        assertThat(provider.lookups()).containsExactly("cut-off-ship");
        assertThat(provider.effects())
                .containsExactlyInAnyOrder(
                        "cut-off-ship",
                        "queued-pay",
                        "queued-ship",
                        "waiting-ship",
                        "behind-pay",
                        "behind-ship",
                        "early-pay",
                        "early-ship");
    }
}
