package dev.pawl.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.RuntimeListener;
import dev.pawl.flink.kit.JobTest;
import dev.pawl.flink.kit.Order;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

/** The metrics that no test of a behaviour reads. */
class MetricsTest extends JobTest {
    private static final Queue<String> HEARD = new ConcurrentLinkedQueue<>();

    @Test
    void usersListenerHearsWhatTheMetricsCount() throws Exception {
        start(env -> results.collect(DurableStreams.builder(keyed(env), payAndShip(), BY_ID)
                .listener(CallLog::new)
                .build()));
        orders.add(Order.of("a", "a1"));
        awaitResults("a1=1");

        job.awaitMetric("started", 2);
        assertThat(HEARD).containsExactly("a1 a1-pay", "a1 a1-ship");
    }

    @Test
    void metricsFollowARunAndItsRecovery() throws Exception {
        allowRestarts(1);
        provider.hold("a1-ship");
        start(running(payAndShip(), BY_ID));
        orders.add(Order.of("a", "a1"));
        orders.add(Order.of("a", "a2"));
        awaitEffects("a1-pay", "a1-ship");

        job.awaitMetric("inFlight", 2);
        job.awaitMetric("callsInFlight", 1);
        job.awaitMetric("started", 2);
        job.awaitMetric("replayed", 0);
        job.awaitMetric("orphaned", 0);
        assertThat(job.metric("commits")).isGreaterThanOrEqualTo(2);
        assertThat(job.metric("commitLatencyMicros")).isGreaterThanOrEqualTo(2);
        assertThat(job.metric("journalBytes")).isPositive();

        failOver();
        provider.releaseAll();
        awaitResults("a1=1", "a2=2");

        job.awaitMetric("replayed", 1);
        job.awaitMetric("reconciled", 1);
        job.awaitMetric("started", 2);
        job.awaitMetric("inFlight", 0);
        job.awaitMetric("callsInFlight", 0);
    }

    private static final class CallLog implements RuntimeListener {
        @Override
        public void attemptEnded(Attempt attempt, Throwable failure) {
            HEARD.add(attempt.run().requestId() + " " + attempt.callId());
        }
    }
}
