package dev.pawl.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.flink.kit.Order;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every version of Pawl must go on from what each format stored. */
class FixtureTest extends FixtureJob {
    @ParameterizedTest
    @CsvSource({"1, hashmap", "1, rocksdb", "2, hashmap", "2, rocksdb"})
    void aStoredSavepointIsRestored(int format, String backend) throws Exception {
        config.put("state.backend.type", backend);
        config.put("parallelism.default", "1");
        copy(fixtures(format).resolve("savepoint"), directory.resolve("savepoint"));
        restore(directory.resolve("savepoint").toUri().toString(), topology());

        goOn();
    }

    @ParameterizedTest
    @CsvSource({"1, log", "2, log", "2, log-without-series"})
    void aStoredLogIsTakenOver(int format, String log) throws Exception {
        config.put("parallelism.default", "3");
        copy(fixtures(format).resolve(log), directory.resolve("checkpoints/pawl"));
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
