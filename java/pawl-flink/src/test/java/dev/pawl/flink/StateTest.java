package dev.pawl.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.TypeRef;
import dev.pawl.flink.kit.JobTest;
import dev.pawl.flink.kit.Order;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The keyed state of actions. */
class StateTest extends JobTest {
    @Test
    void stateAndOutputsTakeEffectOnlyIfTheActionReturns() throws Exception {
        config.put("pawl.on-failure", "SKIP");
        provider.hold("a1");
        start(running(
                action((ctx, order) -> {
                    ctx.emit(order.id + "=" + increment(ctx));
                    ctx.durableExecute(provider.call(order.id));
                    if (order.amount < 0) {
                        throw new IllegalArgumentException("negative");
                    }
                }),
                BY_ID));
        orders.add(Order.of("a", "a1"));
        orders.add(Order.of("a", "a2", -1));
        orders.add(Order.of("a", "a3"));
        orders.add(Order.of("b", "b1"));
        awaitResults("b1=1");

        provider.releaseAll();
        finish();
        assertThat(results.records()).containsExactly("b1=1", "a1=1", "a3=2");
    }

    @Test
    void genericStateIsACopyAndCanBeCleared() throws Exception {
        start(running(basketAction(), BY_ID));
        orders.add(Order.of("a", "a1", 1));
        orders.add(Order.of("a", "a2", 1));
        orders.add(Order.of("a", "clear", 0));
        orders.add(Order.of("a", "a3", 1));
        finish();

        assertThat(results.records()).containsExactly("1 from a1", "2 from a1", "3 from a1", "1 from a3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hashmap", "rocksdb"})
    void replayReadsAValueThatHasExpiredSinceTheFirstRun(String backend) throws Exception {
        config.put("state.backend.type", backend);
        allowRestarts(1);
        Duration ttl = Duration.ofMillis(1_500);
        StateSpec<String> coupon = StateSpec.of("coupon", String.class).withTtl(ttl);
        provider.hold("use valid");
        orders.add(Order.of("a", "grant"));
        orders.add(Order.of("a", "use"));
        start(running(
                action((ctx, order) -> {
                    if (order.id.equals("grant")) {
                        ctx.set(coupon, "valid");
                    } else {
                        ctx.emit(ctx.durableExecute(provider.call(order.id + " " + ctx.get(coupon))));
                    }
                }),
                BY_ID));
        awaitEffects("use valid");
        long expired = System.currentTimeMillis() + ttl.toMillis();
        // One backend restores the value from a checkpoint, and the other makes it again from the log.
        if (backend.equals("rocksdb")) {
            job.checkpoint();
        }
        awaitClock(expired);

        failOver();
        orders.add(Order.of("a", "reuse"));
        provider.releaseAll();
        finish();

        assertThat(provider.effects()).containsExactly("use valid", "reuse null");
        assertThat(results.records()).containsExactly("use valid", "reuse null");
    }

    @Test
    void anExpiredValueLeavesTheState() throws Exception {
        StateSpec<String> passing = StateSpec.of("expiring", String.class).withTtl(Duration.ofMillis(1));
        StateSpec<String> kept = StateSpec.of("lasting", String.class);
        start(running(
                action((ctx, order) -> {
                    ctx.set(passing, "short-lived");
                    ctx.set(kept, "long-lived");
                    ctx.emit(order.id);
                }),
                BY_ID));
        orders.add(Order.of("a", "a1"));
        awaitResults("a1");

        job.await(() ->
                assertThat(contentOf(job.savepoint())).contains("long-lived").doesNotContain("short-lived"));
    }

    private static KeyedAction<String, Order, String> basketAction() {
        StateSpec<List<Order>> basket = StateSpec.of("basket", new TypeRef<List<Order>>() {});
        return action((ctx, order) -> {
            List<Order> items = Objects.requireNonNullElseGet(ctx.get(basket), ArrayList::new);
            items.add(order);
            ctx.set(basket, order.amount == 0 ? null : items);
            ctx.emit(items.size() + " from " + items.get(0).id);
            items.clear();
        });
    }
}
