package dev.pawl.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.CallTimeoutException;
import dev.pawl.flink.kit.JobTest;
import dev.pawl.flink.kit.Order;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Signals from a second stream, and records that an action emits before it ends. */
class SignalTest extends JobTest {
    @Tag("core")
    @Test
    void anEarlyRecordCarriesTheReplyAddressAndComesOnceAcrossFailovers() throws Exception {
        allowRestarts(2);
        start(withApprovals(
                action((ctx, order) -> {
                    ctx.durableExecute(provider.call("quote"));
                    ctx.emitNow("ask", ctx.requestId());
                    ctx.emit("approved " + ctx.await(ctx.signal("approval", Long.class)));
                }),
                Identity.byContent()));
        orders.add(Order.of("a", "a1"));
        job.await(() -> assertThat(results.records()).hasSize(1));
        String address = results.records().get(0);

        failOver();
        awaitTrace(address);
        job.checkpoint();
        failOver();
        approvals.add(Order.of("a", address, 5));
        finish();

        assertThat(results.records()).containsExactly(address, "approved 5");
        assertThat(provider.effects()).containsExactly("quote");
    }

    @Test
    void eachSignalReachesItsOwnActionWhateverTheOrder() throws Exception {
        start(withApprovals(approval(), BY_ID));
        orders.add(Order.of("a", "first"));
        orders.add(Order.of("a", "second"));
        orders.add(Order.of("b", "first"));
        job.awaitMetric("waiting", 2);

        approvals.add(Order.of("a", "second", 2));
        approvals.add(Order.of("b", "first", 3));
        awaitResults("b first 3");
        approvals.add(Order.of("a", "first", 1));
        finish();

        assertThat(results.records()).containsExactly("b first 3", "a first 1", "a second 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hashmap", "rocksdb"})
    void aSignalBeforeItsRecordIsKeptAcrossAFailover(String backend) throws Exception {
        config.put("state.backend.type", backend);
        allowRestarts(1);
        start(withApprovals(approval(), BY_ID));
        approvals.add(Order.of("a", "a1", 1));
        approvals.add(Order.of("a", "a1", 2));
        checkpointAfter(approvals);

        failOver();
        orders.add(Order.of("a", "a1"));
        finish();

        assertThat(results.records()).containsExactly("a a1 1");
        assertThat(job.metric("droppedSignals")).isEqualTo(1);
    }

    @Test
    void aSignalWhoseRecordDoesNotComeInTimeExpires() throws Exception {
        config.put("pawl.signal-ttl", "20 ms");
        start(withApprovals(approval(), BY_ID));
        approvals.add(Order.of("a", "a1", 1));
        checkpointAfter(approvals);
        awaitClock(System.currentTimeMillis() + 20);

        orders.add(Order.of("a", "a1"));
        job.awaitMetric("waiting", 1);
        approvals.add(Order.of("a", "a1", 2));

        awaitResults("a a1 2");
    }

    @Test
    void aSignalForAnActionThatWaitsInItsKeysQueueOutlivesTheTtl() throws Exception {
        config.put("pawl.signal-ttl", "20 ms");
        start(withApprovals(approval(), BY_ID));
        orders.add(Order.of("a", "a1"));
        orders.add(Order.of("a", "a2"));
        checkpointAfter(orders);
        approvals.add(Order.of("a", "a2", 2));
        checkpointAfter(approvals);
        awaitClock(System.currentTimeMillis() + 20);

        approvals.add(Order.of("a", "a1", 1));
        finish();

        assertThat(results.records()).containsExactly("a a1 1", "a a2 2");
    }

    @Test
    void aSignalThatCameFirstReachesARecordThatThenHasToQueue() throws Exception {
        start(withApprovals(approval(), BY_ID));
        approvals.add(Order.of("a", "a2", 2));
        checkpointAfter(approvals);
        orders.add(Order.of("a", "a1"));
        orders.add(Order.of("a", "a2"));
        checkpointAfter(orders);

        approvals.add(Order.of("a", "a1", 1));
        finish();

        assertThat(results.records()).containsExactly("a a1 1", "a a2 2");
    }

    @Test
    void aSignalSinceTheCheckpointIsNeitherLostNorAppliedTwice() throws Exception {
        allowRestarts(1);
        provider.hold("a1 for 1");
        start(withApprovals(approval(), BY_ID));
        orders.add(Order.of("a", "a1"));
        checkpointAfter(orders);
        approvals.add(Order.of("a", "a1", 1));
        awaitEffects("a1 for 1");

        approvals.pause();
        failOver();
        job.await(() -> assertThat(provider.lookups()).containsExactly("a1 for 1"));
        approvals.resume();
        job.awaitMetric("droppedSignals", 1);
        provider.releaseAll();
        finish();

        assertThat(results.records()).containsExactly("a a1 1");
        assertThat(provider.effects()).containsExactly("a1 for 1");
    }

    @Test
    void aSignalForAFinishedActionIsDroppedAndCounted() throws Exception {
        start(withApprovals(approval(), BY_ID));
        orders.add(Order.of("a", "a1"));
        approvals.add(Order.of("a", "a1", 1));
        awaitResults("a a1 1");

        approvals.add(Order.of("a", "a1", 2));
        job.awaitMetric("droppedSignals", 1);
    }

    @Test
    void aSignalThatCannotBeReadFailsTheJobUnlessItIsSkipped() throws Exception {
        orders.add(Order.of("a", "a1"));
        approvals.add(Order.of("a", "", 1));
        approvals.add(Order.of("a", "a1", 2));
        start(withApprovals(approval(), BY_ID));
        assertThat(job.awaitFailure()).contains("signal cannot be read", "pawl.on-failure");

        config.put("pawl.on-failure", "SKIP");
        start(withApprovals(approval(), BY_ID));
        finish();
        assertThat(results.records()).containsExactly("a a1 2");
        assertThat(job.metric("droppedSignals")).isEqualTo(1);
    }

    @Test
    void aWaitOutlivesTheRecordsAndFailsWithAMessageOnceTheSignalsEndToo() throws Exception {
        start(withApprovals(approval(), BY_ID));
        orders.add(Order.of("a", "answered"));
        orders.add(Order.of("b", "forgotten"));
        orders.end();
        job.awaitMetric("waiting", 2);
        approvals.add(Order.of("a", "answered", 1));
        awaitTrace("a answered 1");

        approvals.end();
        assertThat(job.awaitFailure()).contains("\"forgotten\"", "\"approval\"", "all inputs have ended");
    }

    @Test
    void aSignalsDeadlinePassesWhileTheJobRuns() throws Exception {
        start(withApprovals(
                action((ctx, order) -> {
                    try {
                        ctx.await(ctx.signal("approval", Long.class, Duration.ofMillis(20)));
                    } catch (CallTimeoutException e) {
                        ctx.emit("timed out");
                    }
                }),
                BY_ID));
        orders.add(Order.of("a", "a1"));

        awaitResults("timed out");
        job.awaitMetric("waiting", 0);
    }

    private KeyedAction<String, Order, String> approval() {
        return action((ctx, order) -> {
            long amount = ctx.await(ctx.signal("approval", Long.class));
            ctx.durableExecute(provider.call(order.id + " for " + amount));
            ctx.emit(order.key + " " + order.id + " " + amount);
        });
    }
}
