package dev.pawl.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.Action;
import dev.pawl.Codec;
import dev.pawl.DurableFuture;
import dev.pawl.RunnerContext;
import dev.pawl.flink.kit.Cluster;
import dev.pawl.flink.kit.Feed;
import dev.pawl.flink.kit.JobTest;
import dev.pawl.flink.kit.Order;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Options, and the configurations that are refused. */
class ConfigurationTest extends JobTest {
    private final AtomicInteger opened = new AtomicInteger();
    private final AtomicInteger closed = new AtomicInteger();

    @ParameterizedTest
    @CsvSource({
        "execution.checkpointing.interval,",
        "execution.checkpointing.dir,",
        "execution.checkpointing.mode, AT_LEAST_ONCE",
        "pawl.log.dir, relative/path",
        "pawl.journal-id, ../elsewhere",
        "pawl.capacity, 0",
        "pawl.retention, 0 s",
        "pawl.on-failure, IGNORE"
    })
    void aConfigurationThatCannotWorkIsRefusedWithItsSetting(String key, String value) throws Exception {
        config.put(key, value);
        config.put("execution.checkpointing.externalized-checkpoint-retention", null);
        orders.add(Order.of("a", "a1"));
        start(running(pay(), BY_ID));

        assertThat(job.awaitFailure()).contains(key);
        assertThat(provider.effects()).isEmpty();
    }

    @Test
    void batchModeIsRefusedEvenWithoutTheLog() throws Exception {
        config.put("execution.runtime-mode", "AUTOMATIC");
        config.put("pawl.log.enabled", "false");
        orders.add(Order.of("a", "a1"));
        orders.bound();
        start(running(pay(), BY_ID));

        assertThat(job.awaitFailure()).contains("execution.runtime-mode");
        assertThat(provider.effects()).isEmpty();
    }

    @Test
    void checkpointsCanBeEnabledInCodeAndTheLogKeptElsewhere() throws Exception {
        config.put("execution.checkpointing.interval", null);
        config.put("pawl.log.dir", directory.resolve("elsewhere").toUri().toString());
        config.put("pawl.log.linger", "5 ms");
        config.put("pawl.journal-id", "payments");
        orders.add(Order.of("a", "a1"));
        start(env -> running(pay(), BY_ID).accept(env.enableCheckpointing(60_000)));
        finish();

        assertThat(results.records()).containsExactly("a1");
        assertThat(directory.resolve("elsewhere/payments")).isNotEmptyDirectory();
        assertThat(directory.resolve("checkpoints/pawl")).doesNotExist();
    }

    @Test
    void withoutTheLogOnlyCallsSinceTheCheckpointRunAgain() throws Exception {
        config.put("pawl.log.enabled", "false");
        allowRestarts(1);
        provider.hold("a1-ship");
        start(running(payAndShip(), BY_ID));
        orders.add(Order.of("a", "a1"));
        awaitEffects("a1-pay", "a1-ship");
        job.checkpoint();
        provider.releaseAll();
        orders.add(Order.of("a", "a2"));
        awaitResults("a1=1", "a2=2");

        failOver();
        finish();

        assertThat(results.records()).containsExactly("a1=1", "a2=2");
        assertThat(provider.effects()).containsExactly("a1-pay", "a1-ship", "a2-pay", "a2-ship", "a2-pay", "a2-ship");
        assertThat(directory.resolve("checkpoints/pawl")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({",, " + Cluster.MAX_CALLS_PER_ACTION, "7,, 7", "7, 3, 3"})
    void theBuilderWinsOverTheJobAndTheJobOverTheCluster(String inJob, Integer inBuilder, int limit) throws Exception {
        config.put("pawl.max-calls-per-action", inJob);
        KeyedAction<String, Order, String> greedy = action((ctx, order) -> {
            for (int i = 0; i <= Cluster.MAX_CALLS_PER_ACTION; i++) {
                DurableFuture<Void> unused = ctx.sleep("sleep" + i, Duration.ZERO);
            }
        });
        orders.add(Order.of("a", "a1"));
        start(env -> {
            DurableStreams.Builder<String, Order, String> builder = DurableStreams.builder(keyed(env), greedy, BY_ID);
            if (inBuilder != null) {
                builder.option(PawlOptions.MAX_CALLS_PER_ACTION, inBuilder);
            }
            results.collect(builder.build());
        });

        assertThat(job.awaitFailure()).containsPattern("MisuseException: .* " + limit + " ");
    }

    @Test
    void aCodecCarriesInputsResultsAndState() throws Exception {
        Feed<String> words = new Feed<>("words", String.class);
        StateSpec<String> last = StateSpec.of("last", String.class);
        KeyedAction<String, String, String> echo = KeyedAction.of("echo", String.class, String.class, (ctx, word) -> {
            ctx.set(last, "state");
            ctx.emit(word + " " + ctx.durableExecute(provider.call("result")) + " " + ctx.get(last));
        });
        words.add("input");
        start(env ->
                results.collect(DurableStreams.builder(words.in(env).keyBy(word -> word), echo, Identity.byContent())
                        .codec(Shouting::new)
                        .build()));

        awaitResults("INPUT RESULT STATE");
    }

    @Test
    void anActionIsOpenedAndClosedOnceOnEachSubtask() throws Exception {
        config.put("parallelism.default", "2");
        start(running(
                new Action<>("client", Order.class, String.class) {
                    @Override
                    public void open() {
                        opened.incrementAndGet();
                    }

                    @Override
                    public String run(RunnerContext ctx, Order order) {
                        return "closed " + closed;
                    }

                    @Override
                    public void close() {
                        closed.incrementAndGet();
                    }
                },
                BY_ID));
        orders.add(Order.of("a", "a1"));
        finish();

        assertThat(results.records()).containsExactly("closed 0");
        assertThat(opened).hasValue(2);
        assertThat(closed).hasValue(2);
    }

    private static final class Shouting implements Codec {
        @Override
        public byte[] encode(Object value, Type type) {
            return value.toString().toUpperCase(Locale.ROOT).getBytes(UTF_8);
        }

        @Override
        public Object decode(byte[] bytes, Type type) {
            return new String(bytes, UTF_8);
        }
    }
}
