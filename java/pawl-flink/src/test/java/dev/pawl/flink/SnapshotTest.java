package dev.pawl.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.flink.kit.JobTest;
import dev.pawl.flink.kit.Order;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checkpoints and savepoints that are taken while actions are suspended. */
class SnapshotTest extends JobTest {
    @ParameterizedTest
    @CsvSource({"hashmap, true", "rocksdb, true", "rocksdb, false"})
    void aCheckpointHoldsSuspendedActionsAndTheirQueues(String backend, String unaligned) throws Exception {
        config.put("state.backend.type", backend);
        config.put("execution.checkpointing.incremental", "true");
        config.put("execution.checkpointing.unaligned.enabled", unaligned);
        startWithASuspendedAction();
        String checkpoint = checkpointAfter(orders);
        job.cancel();

        restoreAndFinish(checkpoint);
        assertThat(provider.lookups()).containsExactly("a1-ship");
    }

    @Test
    void aSavepointNeedsNeitherTheLogNorTheSameBackend() throws Exception {
        startWithASuspendedAction();
        checkpointAfter(orders);
        String savepoint = job.savepoint();
        job.cancel();
        deleteLog();

        config.put("state.backend.type", "rocksdb");
        restoreAndFinish(savepoint);
        assertThat(provider.lookups()).containsExactly("a1-ship");
    }

    @Tag("core")
    @Test
    void stoppingLetsARunningCallFinishAndStartsNoOther() throws Exception {
        startWithASuspendedAction();
        checkpointAfter(orders);
        int barriers = results.barriers();
        CompletableFuture<String> stopping = job.beginStop(false);
        job.await(() -> assertThat(results.barriers()).isGreaterThan(barriers));
        provider.releaseAll();
        String savepoint = job.awaitStop(stopping);

        assertThat(results.records()).as("what follows the barrier").isEmpty();
        assertThat(provider.effects()).containsExactly("a1-pay", "a1-ship");
        deleteLog();
        restoreAndFinish(savepoint);
        assertThat(provider.lookups()).isEmpty();
    }

    @Test
    void aCallThatOutlastsTheGracePeriodIsReconciledAfterTheRestore() throws Exception {
        config.put("pawl.stop-grace", "10 ms");
        startWithASuspendedAction();

        restoreAndFinish(job.stop());
        assertThat(provider.lookups()).containsExactly("a1-ship");
    }

    @Test
    void stoppingWithDrainFinishesEveryAction() throws Exception {
        startWithASuspendedAction();
        checkpointAfter(orders);
        CompletableFuture<String> stopping = job.beginStop(true);
        provider.releaseAll();
        String savepoint = job.awaitStop(stopping);

        assertThat(results.trace()).containsExactly("a1=1", "a2=2", "end");
        assertThat(contentOf(savepoint)).doesNotContain("a1-pay", "a2-pay");
    }

    @Test
    void aJobWhoseStopFailsGoesOnAndLosesNothing() throws Exception {
        allowRestarts(2);
        config.put("pawl.stop-grace", "10 ms");
        startWithASuspendedAction();
        results.failSnapshots(true);
        CompletableFuture<String> stopping = job.beginStop(false);
        job.await(() -> assertThat(stopping).isCompletedExceptionally());
        results.failSnapshots(false);

        provider.releaseAll();
        awaitResults("a1=1", "a2=2");
        assertThat(provider.effects()).containsExactly("a1-pay", "a1-ship", "a2-pay", "a2-ship");
    }

    @Test
    void aCheckpointTouchesOnlyTheKeysThatHaveChanged() throws Exception {
        config.put("state.backend.type", "rocksdb");
        KeyedAction<CountedKey, Order, String> nap = KeyedAction.of(
                "nap", Order.class, String.class, (ctx, order) -> ctx.await(ctx.sleep("nap", Duration.ofDays(1))));
        start(env -> results.collect(DurableStreams.process(orders.in(env).keyBy(CountedKey::of), nap, BY_ID)));
        IntStream.range(0, 50).forEach(i -> orders.add(Order.of("key" + i, "order")));
        job.awaitMetric("waiting", 50);

        int before = CountedKey.MADE.get();
        job.checkpoint();
        int afterTheFirst = CountedKey.MADE.get();
        job.checkpoint();

        assertThat(afterTheFirst).isGreaterThanOrEqualTo(before + 50);
        assertThat(CountedKey.MADE).hasValue(afterTheFirst);
    }

    private void startWithASuspendedAction() throws Exception {
        provider.hold("a1-ship");
        start(running(payAndShip(), Identity.byContent()));
        orders.add(Order.of("a", "a1"));
        orders.add(Order.of("a", "a2"));
        awaitEffects("a1-pay", "a1-ship");
    }

    private void restoreAndFinish(String snapshot) throws Exception {
        provider.releaseAll();
        restore(snapshot, running(payAndShip(), Identity.byContent()));
        finish();
        assertThat(results.records()).containsExactly("a1=1", "a2=2");
        assertThat(provider.effects()).containsExactly("a1-pay", "a1-ship", "a2-pay", "a2-ship");
    }

    private void deleteLog() throws IOException {
        FileUtils.deleteDirectory(directory.resolve("checkpoints/pawl").toFile());
    }

    /** A key that counts how often it is made, which reading it from RocksDB or the journal does. */
    public static final class CountedKey {
        static final AtomicInteger MADE = new AtomicInteger();

        public String name;

        public CountedKey() {
            MADE.incrementAndGet();
        }

        static CountedKey of(Order order) {
            CountedKey key = new CountedKey();
            key.name = order.key;
            return key;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof CountedKey && name.equals(((CountedKey) other).name);
        }

        @Override
        public int hashCode() {
            return name.hashCode();
        }
    }
}
