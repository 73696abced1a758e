package dev.pawl.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.flink.kit.JobTest;
import dev.pawl.flink.kit.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Event time. A fast record of another key shows that the operator has seen what came before that record. */
class WatermarkTest extends JobTest {
    @Tag("core")
    @Test
    void aWatermarkWaitsForEveryRecordBeforeItAndNoOther() throws Exception {
        provider.hold("slow", "queued", "later");
        start(running(pay(), BY_ID));
        orders.watermark(1);
        orders.add(Order.of("a", "slow"), 5);
        orders.add(Order.of("a", "queued"), 6);
        orders.watermark(10);
        orders.add(Order.of("b", "later"), 15);
        orders.watermark(20);
        orders.add(Order.of("c", "fast"), 25);
        awaitTrace("watermark 1", "fast@25");

        provider.release("slow");
        awaitTrace("watermark 1", "fast@25", "slow@5");
        provider.release("queued");
        awaitTrace("watermark 1", "fast@25", "slow@5", "queued@6", "watermark 10");
        provider.release("later");
        finish();
        assertThat(results.trace()).endsWith("watermark 10", "later@15", "watermark 20", "end");
    }

    @Test
    void goingIdleWaitsForTheRecordsBeforeIt() throws Exception {
        provider.hold("slow");
        start(running(pay(), BY_ID));
        orders.add(Order.of("a", "slow"), 5);
        orders.idle();
        checkpointAfter(orders);
        assertThat(results.trace()).isEmpty();

        provider.releaseAll();
        awaitTrace("slow@5", "idle");
        orders.active();
        orders.add(Order.of("a", "next"), 6);
        awaitTrace("slow@5", "idle", "active", "next@6");
    }

    @Test
    void aRestoredActionHoldsTheWatermarkBackToo() throws Exception {
        allowRestarts(1);
        provider.hold("slow");
        start(running(pay(), BY_ID));
        orders.add(Order.of("a", "slow"), 5);
        checkpointAfter(orders);

        failOver();
        orders.watermark(10);
        orders.add(Order.of("b", "fast"), 15);
        awaitTrace("fast@15");
        provider.releaseAll();
        awaitTrace("fast@15", "slow@5", "watermark 10");
    }

    @Test
    void signalsNeitherHoldNorAdvanceEventTime() throws Exception {
        start(withApprovals(payAndShip(), BY_ID));
        orders.watermark(10);
        awaitTrace("watermark 10");
        approvals.idle();
        approvals.active();
        approvals.watermark(99);
        checkpointAfter(approvals);

        orders.idle();
        awaitTrace("watermark 10", "idle");
    }
}
