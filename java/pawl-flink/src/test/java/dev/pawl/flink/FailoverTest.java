package dev.pawl.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.flink.kit.JobTest;
import dev.pawl.flink.kit.Order;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job fails and restarts by itself, with a new local journal. */
class FailoverTest extends JobTest {
    private static final StateSpec<Long> COUNT = StateSpec.of("count", Long.class);

    @BeforeEach
    void allowFailovers() {
        allowRestarts(3);
    }

    @Tag("core")
    @ParameterizedTest
    @ValueSource(strings = {"hashmap", "rocksdb"})
    void recordedCallsReplayAndCutOffCallsReconcile(String backend) throws Exception {
        config.put("state.backend.type", backend);
        config.put("parallelism.default", "2");
        provider.hold("b1-ship", "c1-ship");
        start(running(countingOrders(), BY_ID));
        orders.add(Order.of("a", "a1"));
        orders.add(Order.of("b", "b1"));
        orders.add(Order.of("b", "b2"));
        awaitEffects("a1-pay", "a1-ship", "b1-pay", "b1-ship");
        awaitResults("a1=1");
        job.checkpoint();
        orders.add(Order.of("a", "a2"));
        orders.add(Order.of("c", "c1"));
        awaitResults("a1=1", "a2=2");
        job.await(() -> assertThat(provider.effects()).contains("c1-ship"));

        failOver();
        provider.releaseAll();
        finish();

        assertThat(results.records()).containsExactlyInAnyOrder("a1=1", "a2=2", "b1=1", "b2=2", "c1=1");
        assertThat(provider.effects()).hasSize(10).doesNotHaveDuplicates();
        assertThat(provider.lookups()).containsExactlyInAnyOrder("b1-ship", "c1-ship");
    }

    private KeyedAction<String, Order, String> countingOrders() {
        return action((ctx, order) -> {
            Long before = ctx.get(COUNT);
            ctx.set(COUNT, before == null ? 1 : before + 1);
            ctx.durableExecute(provider.call(order.id + "-pay"));
            ctx.durableExecute(provider.call(order.id + "-ship"));
            ctx.emit(order.id + "=" + ctx.get(COUNT));
        });
    }
}
