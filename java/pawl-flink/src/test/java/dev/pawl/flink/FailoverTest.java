package dev.pawl.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.CallInfo;
import dev.pawl.DurableCallable;
import dev.pawl.UnknownOutcomeException;
import dev.pawl.flink.kit.Feed;
import dev.pawl.flink.kit.JobTest;
import dev.pawl.flink.kit.Order;
import dev.pawl.flink.kit.Provider;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job fails and restarts by itself, with a new local journal. */
class FailoverTest extends JobTest {
    private final AtomicLong clock = new AtomicLong();

    @BeforeEach
    void allowFailovers() {
        allowRestarts(10);
    }

    @Tag("core")
    @ParameterizedTest
    @ValueSource(strings = {"hashmap", "rocksdb"})
    void recordedCallsReplayAndCutOffCallsReconcile(String backend) throws Exception {
        config.put("state.backend.type", backend);
        config.put("parallelism.default", "2");
        provider.hold("b1-ship", "c1-ship");
        start(running(payAndShip(), BY_ID));
        orders.add(Order.of("a", "a1"));
        orders.add(Order.of("b", "b1"));
        orders.add(Order.of("b", "b2"));
        awaitEffects("a1-pay", "a1-ship", "b1-pay", "b1-ship");
        awaitResults("a1=1");
        checkpointAfter(orders);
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

    @Test
    void eachLoggedRecordDropsOneReplayAfterAFailureBeforeTheFirstCheckpoint() throws Exception {
        start(running(pay(), Identity.byContent()));
        orders.add(Order.of("a", "same"));
        orders.add(Order.of("a", "same"));
        awaitResults("same", "same");

        failOver();
        orders.add(Order.of("a", "same"));
        finish();

        assertThat(results.records()).hasSize(3);
        assertThat(provider.effects()).hasSize(3);
        assertThat(job.metric("droppedReplays")).isEqualTo(2);
    }

    @Test
    void actionsThatFinishAfterACheckpointMakeNoCallAgainAndChangeStateOnce() throws Exception {
        provider.hold("a1-pay");
        start(running(payAndShip(), Identity.byContent()));
        orders.add(Order.of("a", "a1"));
        orders.add(Order.of("a", "a2"));
        awaitEffects("a1-pay");
        checkpointAfter(orders);
        provider.releaseAll();
        awaitResults("a1=1", "a2=2");

        failOver();
        orders.add(Order.of("a", "a3"));
        finish();

        assertThat(results.records()).containsExactly("a1=1", "a2=2", "a3=3");
        assertThat(provider.effects()).hasSize(6).doesNotHaveDuplicates();
        assertThat(provider.lookups()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "content"})
    void ofTwoRefundsOnlyTheFirstIsPaidThoughTheOtherArrivesFirstAfterTheFailover(String identity) throws Exception {
        Feed<Order> otherChannel = new Feed<>("other", Order.class);
        StateSpec<Long> refunded = StateSpec.of("refunded", Long.class);
        KeyedAction<String, Order, String> refund = action((ctx, order) -> {
            long total = Objects.requireNonNullElse(ctx.get(refunded), 0L) + order.amount;
            if (total <= 100) {
                ctx.durableExecute(provider.call(order.id));
                ctx.set(refunded, total);
            }
            ctx.emit(order.id + (total <= 100 ? " paid" : " refused"));
        });
        start(env -> results.collect(DurableStreams.process(
                orders.in(env).union(otherChannel.in(env)).keyBy(order -> order.key), refund, identity(identity))));
        job.checkpoint();
        orders.add(Order.of("account", "first", 80));
        awaitResults("first paid");

        orders.pause();
        failOver();
        otherChannel.add(Order.of("account", "second", 80));
        awaitResults("first paid", "second refused");
        orders.resume();
        otherChannel.end();
        finish();

        assertThat(results.records()).containsExactly("first paid", "second refused");
        assertThat(provider.effects()).containsExactly("first");
    }

    @Test
    void aRequestIdIdentifiesARecordThatIsStampedAnewOnReplay() throws Exception {
        start(stampedUpstream(BY_ID));
        orders.add(Order.of("a", "a1"));
        awaitResults("a1 stamped 1");

        failOver();
        finish();

        assertThat(results.records()).containsExactly("a1 stamped 1");
        assertThat(provider.effects()).containsExactly("a1");
    }

    @Test
    void replaysThatNeverMatchExpireAndAreCounted() throws Exception {
        config.put("pawl.replay-window", "50 ms");
        start(stampedUpstream(Identity.byContent()));
        orders.add(Order.of("a", "a1"));
        awaitResults("a1 stamped 1");

        failOver();
        job.awaitMetric("unmatchedReplays", 1);
        orders.add(Order.of("a", "a1", 1));
        finish();

        assertThat(results.records())
                .as("a new record that equals the expired one runs")
                .containsExactly("a1 stamped 1", "a1 stamped 2", "a1 stamped 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hashmap", "rocksdb"})
    void replaysAreDroppedThoughACheckpointCompletesBeforeTheSourceHasCaughtUp(String backend) throws Exception {
        config.put("state.backend.type", backend);
        start(running(pay(), Identity.byContent()));
        orders.add(Order.of("a", "a1"));
        awaitResults("a1");

        orders.pause();
        failOver();
        awaitResults("a1");
        job.checkpoint();
        failOver();
        orders.resume();
        finish();

        assertThat(results.records()).containsExactly("a1");
        assertThat(provider.effects()).containsExactly("a1");
    }

    @Test
    void aCutOffCallThatMustNotRepeatIsKnownToBeUnknown() throws Exception {
        provider.hold("a1");
        start(running(
                action((ctx, order) -> {
                    try {
                        ctx.emit(ctx.durableExecute(
                                provider.unreconciled(order.id).withAtMostOnce()));
                    } catch (UnknownOutcomeException e) {
                        ctx.emit("unknown");
                    }
                }),
                BY_ID));
        orders.add(Order.of("a", "a1"));
        awaitEffects("a1");

        failOver();

        awaitResults("unknown");
        job.awaitMetric("unknown", 1);
        assertThat(provider.effects()).containsExactly("a1");
    }

    @Test
    void aCutOffCallWithoutAReconcilerRunsAgainUnderItsIdempotencyKey() throws Exception {
        provider.hold("gate");
        Provider attempts = new Provider();
        start(running(
                action((ctx, order) -> ctx.emit(ctx.durableExecute(DurableCallable.of("call", String.class, () -> {
                    attempts.perform(CallInfo.current().idempotencyKey());
                    return provider.perform("gate");
                })))),
                Identity.byContent()));
        orders.add(Order.of("a", "a1"));
        awaitEffects("gate");

        failOver();
        provider.releaseAll();
        finish();

        assertThat(attempts.effects())
                .hasSize(2)
                .containsOnly(attempts.effects().get(0));
    }

    @ParameterizedTest
    @CsvSource({"content, hashmap, true", "id, rocksdb, false"})
    void failoversUnderLoadLoseAndRepeatNothing(String identity, String backend, String unaligned) throws Exception {
        config.put("state.backend.type", backend);
        config.put("parallelism.default", "2");
        config.put("execution.checkpointing.interval", "50 ms");
        config.put("execution.checkpointing.min-pause", "0 ms");
        config.put("execution.checkpointing.unaligned.enabled", unaligned);
        config.put("pawl.capacity", "8");
        start(running(payAndShip(), identity(identity)));
        Random random = new Random(7);
        Map<String, Integer> counts = new HashMap<>();
        List<String> expected = new ArrayList<>();
        for (int round = 0; round < 3; round++) {
            for (int i = 0; i < 100; i++) {
                String key = "key" + random.nextInt(6);
                String id = "order" + expected.size();
                orders.add(Order.of(key, id));
                expected.add(id + "=" + counts.merge(key, 1, Integer::sum));
            }
            int midway = 2 * expected.size() - 50 - random.nextInt(100);
            job.await(() -> assertThat(provider.effects()).hasSizeGreaterThan(midway));
            failOver();
        }
        finish();

        assertThat(results.records()).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(provider.effects()).doesNotHaveDuplicates().hasSize(2 * expected.size());
    }

    /** Stamps each order that has no amount with the next number, as a clock would. */
    private Topology stampedUpstream(Identity<Order> identity) {
        KeyedAction<String, Order, String> action = action(
                (ctx, order) -> ctx.emit(ctx.durableExecute(provider.call(order.id)) + " stamped " + order.amount));
        return env -> results.collect(DurableStreams.process(
                orders.in(env)
                        .map(order -> order.amount > 0 ? order : Order.of(order.key, order.id, clock.incrementAndGet()))
                        .keyBy(order -> order.key),
                action,
                identity));
    }
}
