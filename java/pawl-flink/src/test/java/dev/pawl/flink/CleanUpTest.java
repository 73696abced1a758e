package dev.pawl.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.flink.kit.JobTest;
import dev.pawl.flink.kit.Order;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;

/** What a job leaves on the shared store. */
class CleanUpTest extends JobTest {
    @Test
    void eachCheckpointEmptiesTheLogAndNothingPilesUp() throws Exception {
        start(running(payAndShip(), BY_ID));
        for (int round = 1; round <= 5; round++) {
            int count = round;
            orders.add(Order.of("a", "a" + round));
            job.await(() -> assertThat(results.records()).hasSize(count));
            assertThat(logFiles("segments")).isNotEmpty();
            job.checkpoint();
            job.await(() -> assertThat(logFiles("segments")).isEmpty());
        }

        job.await(() -> assertThat(logFiles("floors")).hasSize(1));
        assertThat(contentOf(job.savepoint())).doesNotContainPattern("\\d-(pay|ship)");
    }

    @Test
    void abortedCheckpointsAddNothingToTheLogAndTakeNothingFromTheNextOne() throws Exception {
        config.put("execution.checkpointing.tolerable-failed-checkpoints", "1000");
        allowRestarts(1);
        provider.hold("a1-ship");
        start(running(payAndShip(), BY_ID));
        orders.add(Order.of("a", "a1"));
        awaitEffects("a1-pay", "a1-ship");
        List<Path> segments = logFiles("segments");
        long journalBytes = job.metric("journalBytes");

        results.failSnapshots(true);
        for (int i = 0; i < 30; i++) {
            assertThatThrownBy(job::checkpoint).isInstanceOf(ExecutionException.class);
        }
        assertThat(logFiles("segments")).isEqualTo(segments);
        assertThat(job.metric("journalBytes")).isEqualTo(journalBytes);
        assertThat(job.restarts()).isZero();

        results.failSnapshots(false);
        job.checkpoint();
        job.await(() -> assertThat(logFiles("segments")).isEmpty());
        failOver();
        provider.releaseAll();
        finish();
        assertThat(results.records()).containsExactly("a1=1");
        assertThat(provider.effects()).containsExactly("a1-pay", "a1-ship");
    }
}
