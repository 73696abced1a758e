package dev.pawl.flink.kit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.Action;
import dev.pawl.flink.DurableStreams;
import dev.pawl.flink.Identity;
import dev.pawl.flink.KeyedAction;
import java.io.IOException;
import java.io.UncheckedIOException;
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

    protected final Feed<Order> orders = new Feed<>("orders", Order.class);
    protected final Provider provider = new Provider();
    protected final Results results = new Results("results");
    /** The configuration of the next job. Checkpoints are on, but none is due unless the test takes it. */
    protected final Map<String, String> config = new HashMap<>(Map.of(
            "execution.checkpointing.interval", "10000 d",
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

    protected static KeyedAction<String, Order, String> action(KeyedAction.Body<String, Order, String> body) {
        return KeyedAction.of("pay", Order.class, String.class, body);
    }

    protected final Topology running(Action<Order, String> action, Identity<Order> identity) {
        return env -> results.collect(DurableStreams.process(keyed(env), action, identity));
    }

    protected final Topology running(KeyedAction<String, Order, String> action, Identity<Order> identity) {
        return env -> results.collect(DurableStreams.process(keyed(env), action, identity));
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
        configuration.setString("execution.checkpointing.dir", directory.resolve("checkpoints").toUri().toString());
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

    /** Ends the input and waits for the job, after which nothing more can happen. */
    protected final void finish() throws Exception {
        orders.end();
        job.awaitFinish();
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

    /** Adds a job's operators. */
    protected interface Topology extends Consumer<StreamExecutionEnvironment> {}
}
