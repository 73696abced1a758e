package dev.pawl.flink.kit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.Action;
import dev.pawl.flink.DurableStreams;
import dev.pawl.flink.Identity;
import dev.pawl.flink.KeyedAction;
import dev.pawl.flink.KeyedContext;
import dev.pawl.flink.Signal;
import dev.pawl.flink.StateSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A test of jobs that read {@link #orders}, call {@link #provider} and write {@link #results}. */
@ExtendWith(Cluster.class)
public abstract class JobTest extends Shared {
    protected static final Identity<Order> BY_ID = Identity.byRequestId(order -> order.id);
    protected static final StateSpec<Long> COUNT = StateSpec.of("count", Long.class);

    protected final Feed<Order> orders = new Feed<>("orders", Order.class);
    /** Each is the signal "approval", for the request id in its id, with its amount as the value. */
    protected final Feed<Order> approvals = new Feed<>("approvals", Order.class);

    protected final Provider provider = new Provider();
    protected final Results results = new Results("results");
    /** The configuration of the next job. Checkpoints are on, but none is due unless the test takes it. */
    protected final Map<String, String> config = new HashMap<>(Map.of(
            "execution.checkpointing.interval", "10000 d",
            "execution.checkpointing.min-pause", "10000 d",
            "execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION",
            "execution.buffer-timeout.interval", "0 ms",
            "restart-strategy.type", "fixed-delay",
            "restart-strategy.fixed-delay.attempts", "0",
            "restart-strategy.fixed-delay.delay", "0 ms",
            "pipeline.closure-cleaner-level", "NONE",
            "parallelism.default", "1",
            "pipeline.max-parallelism", "12"));

    @TempDir
    protected Path directory;

    /** The job that was started last. */
    protected Job job;

    private final List<Job> jobs = new ArrayList<>();

    @AfterEach
    final void cancelJobs() throws Exception {
        provider.releaseAll();
        for (Job started : jobs) {
            started.cancel();
        }
    }

    protected final void allowRestarts(int count) {
        config.put("restart-strategy.fixed-delay.attempts", String.valueOf(count));
    }

    protected final KeyedStream<Order, String> keyed(StreamExecutionEnvironment env) {
        return orders.in(env).keyBy(order -> order.key);
    }

    /** Returns an action that makes one call, named by the order's id, and returns that id. */
    protected final Action<Order, String> pay() {
        return Action.of("pay", Order.class, String.class, (ctx, order) -> ctx.durableExecute(provider.call(order.id)));
    }

    /** Returns an action that counts its key's orders, makes the calls "ID-pay" and "ID-ship", and emits "ID=COUNT". */
    protected final KeyedAction<String, Order, String> payAndShip() {
        return action((ctx, order) -> {
            increment(ctx);
            ctx.durableExecute(provider.call(order.id + "-pay"));
            ctx.durableExecute(provider.call(order.id + "-ship"));
            ctx.emit(order.id + "=" + ctx.get(COUNT));
        });
    }

    protected static long increment(KeyedContext<?, ?> ctx) {
        Long before = ctx.get(COUNT);
        long count = before == null ? 1 : before + 1;
        ctx.set(COUNT, count);
        return count;
    }

    protected static Identity<Order> identity(String kind) {
        return kind.equals("content") ? Identity.byContent() : BY_ID;
    }

    protected static KeyedAction<String, Order, String> action(KeyedAction.Body<String, Order, String> body) {
        return KeyedAction.of("pay", Order.class, String.class, body);
    }

    protected final Topology running(Action<Order, String> action, Identity<Order> identity) {
        return env -> results.collect(DurableStreams.process(keyed(env), action, identity));
    }

    protected final Topology running(KeyedAction<String, Order, String> action, Identity<Order> identity) {
        return env -> results.collect(DurableStreams.process(keyed(env), action, identity));
    }

    protected final Topology withApprovals(KeyedAction<String, Order, String> action, Identity<Order> identity) {
        return env -> results.collect(DurableStreams.builder(keyed(env), action, identity)
                .signals(
                        approvals.in(env).keyBy(order -> order.key),
                        order -> Signal.of(order.id, "approval", order.amount))
                .build());
    }

    protected final void start(Topology topology) throws Exception {
        submit(graph(topology));
    }

    /** Starts a job with a new id from a checkpoint or savepoint. */
    protected final void restore(String snapshot, Topology topology) throws Exception {
        JobGraph graph = graph(topology);
        graph.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(snapshot, false));
        submit(graph);
    }

    protected final JobGraph graph(Topology topology) {
        Configuration configuration = new Configuration();
        configuration.setString(
                "execution.checkpointing.dir",
                directory.resolve("checkpoints").toUri().toString());
        config.forEach((key, value) -> {
            if (value == null) {
                configuration.removeKey(key);
            } else {
                configuration.setString(key, value);
            }
        });
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(configuration);
        topology.accept(env);
        return env.getStreamGraph().getJobGraph();
    }

    protected final void submit(JobGraph graph) throws Exception {
        job = new Job(graph, directory.resolve("savepoints"));
        jobs.add(job);
    }

    /** Fails the job, and waits until it runs again. The test must have allowed the restart. */
    protected final void failOver() throws Exception {
        job.awaitRunning();
        int before = job.restarts();
        orders.crash();
        job.awaitAttempt(before + 1);
    }

    protected final void awaitEffects(String... inAnyOrder) throws Exception {
        job.await(() -> assertThat(provider.effects()).as("effects").containsExactlyInAnyOrder(inAnyOrder));
    }

    protected final void awaitResults(String... inAnyOrder) throws Exception {
        job.await(() -> assertThat(results.records()).as("results").containsExactlyInAnyOrder(inAnyOrder));
    }

    protected final void awaitTrace(String... inOrder) throws Exception {
        job.await(() -> assertThat(results.trace()).as("trace").containsExactly(inOrder));
    }

    /** Waits until the operator has taken in all that the feed holds, and returns a checkpoint of that. */
    protected final String checkpointAfter(Feed<?> feed) throws Exception {
        job.await(() -> assertThat(feed.isRead()).as("the feed is read").isTrue());
        return job.checkpoint();
    }

    /** For what expires: Flink and the engine both go by the wall clock. */
    protected final void awaitClock(long millis) throws Exception {
        job.await(() -> assertThat(System.currentTimeMillis()).isGreaterThan(millis));
    }

    /** Ends the input and waits for the job, after which nothing more can happen. */
    protected final void finish() throws Exception {
        orders.end();
        approvals.end();
        job.awaitFinish();
    }

    /** Returns the bytes of a small savepoint as text. Its state is all in this one file, and not compressed. */
    protected static String contentOf(String savepoint) throws IOException {
        return Files.readString(Path.of(URI.create(savepoint)).resolve("_metadata"), ISO_8859_1);
    }

    /** Returns the files of one kind, such as "segments", in all shared logs under the checkpoint directory. */
    protected final List<Path> logFiles(String kind) throws IOException {
        Path logs = directory.resolve("checkpoints/pawl");
        try (Stream<Path> files = Files.walk(logs)) {
            return files.filter(Files::isRegularFile)
                    .filter(file -> logs.relativize(file).getName(2).toString().equals(kind))
                    .sorted()
                    .collect(Collectors.toList());
        } catch (UncheckedIOException deletedMeanwhile) {
            return logFiles(kind);
        }
    }

    protected static void copy(Path from, Path to) throws IOException {
        Files.createDirectories(to.getParent());
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.collect(Collectors.toList())) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }

    /** Adds a job's operators. */
    protected interface Topology extends Consumer<StreamExecutionEnvironment> {}
}
