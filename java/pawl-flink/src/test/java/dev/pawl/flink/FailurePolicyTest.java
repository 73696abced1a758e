package dev.pawl.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.DurableCallable;
import dev.pawl.flink.kit.JobTest;
import dev.pawl.flink.kit.Order;
import dev.pawl.flink.kit.Results;
import java.io.IOException;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.Test;

/** What a failed action does to the job, and the ways out of a restart loop. */
class FailurePolicyTest extends JobTest {
    private static final OutputTag<String> DEAD = new OutputTag<>("dead", Types.STRING);

    private final Results letters = new Results("letters");
    private volatile boolean broken = true;

    @Test
    void aFailureFailsTheJobOnEveryRestartUntilItIsSkipped() throws Exception {
        allowRestarts(2);
        start(running(charge(), BY_ID));
        String checkpoint = job.checkpoint();
        orders.add(Order.of("a", "bad"));
        orders.add(Order.of("a", "good"));
        assertThat(job.awaitFailure()).contains("\"pay\"", "\"bad\"", "pawl.on-failure", "card declined");
        assertThat(job.restarts()).isEqualTo(2);

        config.put("pawl.on-failure", "SKIP");
        restore(checkpoint, running(charge(), BY_ID));
        finish();

        assertThat(results.records()).containsExactly("good");
        assertThat(provider.effects()).containsExactly("reserve bad", "charge bad", "reserve good", "charge good");
        assertThat(job.metric("failed")).isEqualTo(1);
    }

    @Test
    void codeThatHandlesTheFailureEndsTheLoop() throws Exception {
        start(running(charge(), BY_ID));
        String checkpoint = job.checkpoint();
        orders.add(Order.of("a", "bad"));
        job.awaitFailure();

        KeyedAction<String, Order, String> failing = charge();
        restore(
                checkpoint,
                running(
                        action((ctx, order) -> {
                            try {
                                failing.run(ctx, order);
                            } catch (IllegalStateException e) {
                                ctx.emit(ctx.durableExecute(provider.call("undo after " + e.getMessage())));
                            }
                        }),
                        BY_ID));
        finish();

        assertThat(provider.effects()).containsExactly("reserve bad", "charge bad", "undo after card declined");
    }

    @Test
    void retryGivesOnlyTheFailedCallANewAttemptAtEachRestart() throws Exception {
        config.put("pawl.on-failure", "RETRY");
        allowRestarts(1);
        start(running(charge(), BY_ID));
        String checkpoint = job.checkpoint();
        orders.add(Order.of("a", "bad"));
        job.awaitFailure();

        broken = false;
        restore(checkpoint, running(charge(), BY_ID));
        finish();

        assertThat(results.records()).containsExactly("bad");
        assertThat(provider.effects()).containsExactly("reserve bad", "charge bad", "charge bad", "charge bad");
    }

    @Test
    void aDeadLetterIsFinalAndComesOnceAcrossAFailover() throws Exception {
        config.put("pawl.on-failure", "RETRY");
        allowRestarts(1);
        start(this::addWithDeadLetters);
        orders.add(Order.of("a", "bad", 5), 7);
        orders.add(Order.of("a", "good"));
        awaitResults("good");

        broken = false;
        failOver();
        finish();

        assertThat(letters.trace()).containsExactly("5 [bad] card declined@7", "end");
        assertThat(results.records()).containsExactly("good");
        assertThat(provider.effects()).doesNotHaveDuplicates();
    }

    @Test
    void recordsWithoutAnIdOrOverTheSizeLimitBecomeDeadLetters() throws Exception {
        config.put("pawl.max-value-size", "1 kb");
        start(this::addWithDeadLetters);
        orders.add(Order.of("a", null, 1));
        orders.add(Order.of("a".repeat(2_000), "large", 2));
        orders.add(Order.of("a", "good"));
        finish();

        assertThat(letters.records())
                .satisfiesExactly(
                        letter -> assertThat(letter).startsWith("1 [] ").contains("request id"),
                        letter -> assertThat(letter).startsWith("2 [").contains("1024"));
        assertThat(results.records()).containsExactly("good");
    }

    @Test
    void aMisuseFailsTheJobWhateverThePolicyAndCorrectedCodeResumes() throws Exception {
        config.put("pawl.on-failure", "SKIP");
        start(running(
                action((ctx, order) -> {
                    ctx.durableExecute(provider.call("a1-pay"));
                    ctx.durableExecute(provider.call("a1-pay"));
                }),
                BY_ID));
        String checkpoint = job.checkpoint();
        orders.add(Order.of("a", "a1"));
        assertThat(job.awaitFailure()).contains("MisuseException", "\"a1-pay\"", "Deploy corrected code");

        restore(checkpoint, running(payAndShip(), BY_ID));
        finish();

        assertThat(results.records()).containsExactly("a1=1");
        assertThat(provider.effects()).containsExactly("a1-pay", "a1-ship");
    }

    @Test
    void anErrorInACallFailsTheJob() throws Exception {
        start(running(
                action((ctx, order) -> ctx.durableExecute(DurableCallable.ofVoid("link", () -> {
                    throw new LinkageError("no such client");
                }))),
                BY_ID));
        orders.add(Order.of("a", "a1"));

        assertThat(job.awaitFailure()).contains("LinkageError: no such client");
    }

    @Test
    void aFailureDownstreamIsNotTakenForTheActions() throws Exception {
        config.put("pawl.on-failure", "SKIP");
        allowRestarts(1);
        start(env ->
                results.collect(DurableStreams.process(keyed(env), pay(), BY_ID).map(result -> {
                    if (broken) {
                        broken = false;
                        throw new IOException("the sink is down");
                    }
                    return result;
                })));
        orders.add(Order.of("a", "a1"));
        finish();

        assertThat(job.restarts()).isEqualTo(1);
        assertThat(results.records()).containsExactly("a1");
        assertThat(provider.effects()).containsExactly("a1");
    }

    private KeyedAction<String, Order, String> charge() {
        return action((ctx, order) -> {
            ctx.durableExecute(provider.call("reserve " + order.id));
            ctx.durableExecute(DurableCallable.ofVoid("charge", () -> {
                provider.perform("charge " + order.id);
                if (broken && order.id.equals("bad")) {
                    throw new IllegalStateException("card declined");
                }
            }));
            ctx.emit(order.id);
        });
    }

    private void addWithDeadLetters(StreamExecutionEnvironment env) {
        SingleOutputStreamOperator<String> out = DurableStreams.builder(keyed(env), charge(), BY_ID)
                .deadLetters(DEAD, (order, id, failure) -> order.amount + " [" + id + "] " + failure.getMessage())
                .build();
        results.collect(out);
        letters.collect(out.getSideOutput(DEAD));
    }
}
